import { globSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeError, UserError } from '../lib/errors';
import { createPrivateDirectory, getEditsDirectory } from './paths';

const FILE_NAME = 'huddle.md';

/** Writes `text` to a file in a new directory of its own, and returns the file's path. */
export function createEditFile(text: string): string {
  const file = join(mkdtempSync(join(createPrivateDirectory(getEditsDirectory()), 'edit-')), FILE_NAME);
  writeFileSync(file, text);
  return file;
}

export function listEditFiles(): string[] {
  return globSync(`*/${FILE_NAME}`, { cwd: getEditsDirectory() }).map((file) =>
    join(getEditsDirectory(), file),
  );
}

export function formatEditLocation(file: string): string {
  return `Your text is kept in ${file}`;
}

/** Runs `save`, which stores `editedText` from the user's editor. If that throws, the text is kept in a file. */
export function withEditBackup<Result>(editedText: string, save: () => Result): Result {
  try {
    return save();
  } catch (error) {
    throw new UserError(`${describeError(error)} ${formatEditLocation(createEditFile(editedText))}`);
  }
}
