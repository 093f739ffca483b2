import { existsSync, type FSWatcher, statSync, watch } from 'node:fs';
import { readJsonLines } from './json-lines';

/** Polling is used only until the file exists, since a missing file cannot be watched. */
const CREATION_POLL_INTERVAL_MS = 250;

/** Follows a JSON Lines file that an agent appends to. */
export class JsonLinesTail {
  #offset: number;
  #pendingRead = Promise.resolve();
  #isReadQueued = false;
  #watcher: FSWatcher | undefined;
  #pollTimer: NodeJS.Timeout | undefined;
  #isStopped = false;

  /** `onRecords` receives new records in batches. With `fromEnd`, the existing content is skipped. */
  constructor(
    readonly path: string,
    private readonly onRecords: (records: readonly unknown[]) => void,
    { fromEnd = false } = {},
  ) {
    this.#offset = (fromEnd && statSync(path, { throwIfNoEntry: false })?.size) || 0;
    void this.readToEnd();
  }

  /** Resolves once `onRecords` has received every record written so far. */
  readToEnd(): Promise<void> {
    if (!this.#isReadQueued) {
      this.#isReadQueued = true;
      const readBatches = (): Promise<void> => this.#readBatches();
      this.#pendingRead = this.#pendingRead.then(readBatches, readBatches);
    }
    return this.#pendingRead;
  }

  /** Reads the remaining records, then stops. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#pollTimer);
    this.#watcher?.close();
    await this.readToEnd();
  }

  async #readBatches(): Promise<void> {
    this.#isReadQueued = false;
    clearTimeout(this.#pollTimer);
    if (!existsSync(this.path)) {
      if (!this.#isStopped)
        this.#pollTimer = setTimeout(() => void this.readToEnd(), CREATION_POLL_INTERVAL_MS);
      return;
    }
    if (!this.#isStopped) this.#watcher ??= watch(this.path, () => void this.readToEnd());
    let batch: unknown[] = [];
    for await (const { value, endOffset } of readJsonLines(this.path, { startOffset: this.#offset })) {
      this.#offset = endOffset;
      if (batch.push(value) < 500) continue;
      this.onRecords(batch);
      batch = [];
    }
    if (batch.length > 0) this.onRecords(batch);
  }
}
