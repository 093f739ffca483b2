import { EventEmitter } from 'node:events';
import { type FSWatcher, watch } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { throttle } from 'es-toolkit';
import { isDirectory } from '../../lib/files';
import { getCurrentSourceState } from './claim';
import type { VerificationService } from './verification-service';

/** An editor saves a file in several writes, which should produce one label. */
const REFRESH_DELAY_MS = 300;

function findNearestDirectory(path: string): string {
  return isDirectory(path) ? path : findNearestDirectory(dirname(path));
}

/**
 * Refreshes the job when a source or the final file changes. It watches directories, because a save often replaces
 * the file and a missing file may appear.
 */
export class SourceWatcher extends EventEmitter<{ failure: [error: unknown] }> {
  readonly #watchersByDirectory = new Map<string, FSWatcher>();
  readonly #scheduleRefresh = throttle(() => this.#refreshJob(), REFRESH_DELAY_MS, { edges: ['trailing'] });

  constructor(private readonly verification: VerificationService) {
    super();
  }

  start(): void {
    this.verification.on('change', () => this.#addMissingWatchers());
    if (this.verification.job) this.#refreshJob();
  }

  #refreshJob(): void {
    // A watcher stays with its inode, so every watcher is recreated in case its directory was replaced.
    for (const watcher of this.#watchersByDirectory.values()) watcher.close();
    this.#watchersByDirectory.clear();
    this.#addMissingWatchers();
    try {
      this.verification.refresh();
    } catch (error) {
      this.emit('failure', error);
    }
  }

  #addMissingWatchers(): void {
    const { record } = this.verification;
    const { root, sources, final } = record.job;
    const parentDirectories = new Set(Object.keys(getCurrentSourceState(record).files).map(dirname));
    for (const path of [...sources, final, ...parentDirectories]) {
      try {
        this.#watchersByDirectory.getOrInsertComputed(
          findNearestDirectory(resolve(root, path)),
          (directory) =>
            watch(directory, () => this.#scheduleRefresh()).on('error', (error) =>
              this.emit('failure', error),
            ),
        );
      } catch (error) {
        this.emit('failure', error);
      }
    }
  }
}
