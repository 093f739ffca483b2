import { join } from 'node:path';
import * as z from 'zod';
import { readJsonFile, writePrivateFile } from '../shared/files';

const STATE_FILE_NAME = 'codex.json';

const StoredState = z.object({
  /** One hash of thread id and briefing for each thread that has received its briefing. */
  briefed: z.array(z.string()).optional(),
  /** The reason that usage is a lower bound, or would be if the run ended now. */
  gap: z.string().optional(),
});
type StoredState = z.infer<typeof StoredState>;

/** State that persists between runs of a pane. The keys of `StoredState` are stored on disk. */
export class CodexPersistentState {
  values: StoredState;

  constructor(private readonly directory: string) {
    this.values = readJsonFile(join(directory, STATE_FILE_NAME), StoredState) ?? {};
  }

  update(changes: StoredState): void {
    const previousJson = JSON.stringify(this.values);
    this.values = { ...this.values, ...changes };
    const currentJson = JSON.stringify(this.values);
    if (currentJson !== previousJson) writePrivateFile(this.directory, STATE_FILE_NAME, currentJson);
  }
}
