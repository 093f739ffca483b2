import { hash } from 'node:crypto';
import { throttle } from 'es-toolkit';
import { createIdentityCodec } from '../../storage/codec';
import { type Collection, openCollection } from '../../storage/collection';
import type { Database } from '../../storage/database';

/** A crash loses at most this much typing, and no key waits for the disk. */
const AUTOSAVE_INTERVAL_MS = 500;
const MAX_HISTORY_LENGTH = 100;

/** Stores the unsent text of each text field, and the history of sent messages. */
export class DraftService {
  readonly #drafts: Collection<string>;
  readonly #history: Collection<string>;
  readonly #unsavedTexts = new Map<string, string>();
  readonly #scheduleFlush = throttle(() => this.flush(), AUTOSAVE_INTERVAL_MS, { edges: ['trailing'] });

  constructor(private readonly database: Database) {
    this.#drafts = openCollection(database, 'drafts', createIdentityCodec<string>());
    this.#history = openCollection(database, 'composed', createIdentityCodec<string>());
  }

  getDraft(key: string): string {
    return this.#unsavedTexts.get(key) ?? this.#drafts.get(key) ?? '';
  }

  /** An empty `text` deletes the draft at once, so that a crash cannot restore a text that was already sent. */
  saveDraft(key: string, text: string): void {
    this.#unsavedTexts.set(key, text);
    if (text === '') this.flush();
    else this.#scheduleFlush();
  }

  /** Writes the unsaved drafts. The server calls it before it closes the database. */
  flush(): void {
    if (this.#unsavedTexts.size === 0) return;
    this.database.transaction(() => {
      for (const [key, text] of this.#unsavedTexts) {
        if (text === '') this.#drafts.delete(key);
        else this.#drafts.put(key, text);
      }
    });
    this.#unsavedTexts.clear();
  }

  /** Oldest first. */
  listHistory(): string[] {
    return this.#history.all();
  }

  /** A `text` that is already in the history moves to its end. */
  addToHistory(text: string): void {
    this.database.transaction(() => {
      const evictedTexts = this.#history.all().slice(0, 1 - MAX_HISTORY_LENGTH);
      for (const oldText of [text, ...evictedTexts]) this.#history.delete(hash('sha256', oldText));
      this.#history.put(hash('sha256', text), text);
    });
  }
}
