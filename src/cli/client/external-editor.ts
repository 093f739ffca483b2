import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { spawnChild } from '../../lib/child-process';
import { buildEditorArgv, type FileLocation, getEditorCommand } from '../../lib/editor-command';
import { describeError, UserError } from '../../lib/errors';
import { decodeUtf8 } from '../../lib/text/decode-utf8';
import { createEditFile, formatEditLocation } from '../../workspace/edit-files';

/** The server stores a draft shortly after it receives the text. One that is still connected by then has done so. */
const CONFIRMATION_DELAY_MS = 3000;

async function runEditor(program: string, ...args: string[]): Promise<void> {
  const child = spawnChild(program, args, { stdio: ['inherit', 'inherit', 'inherit'] });
  const [status, signal] = await once(child, 'exit');
  if (status !== 0) throw new UserError(`The editor ended with ${signal ?? `status ${status}`}.`);
}

/** Opens an existing file in the user's editor. */
export function openInEditor(location: FileLocation): Promise<void> {
  return runEditor(...buildEditorArgv(location, process.env));
}

function hasOtherContent(file: string, originalText: string): boolean {
  try {
    return !readFileSync(file).equals(Buffer.from(originalText));
  } catch {
    return false; // The editor deleted it.
  }
}

/** Opens texts in the user's editor for one attachment. A file is deleted only once its text is safe in the server. */
export class ExternalEditor {
  readonly #unconfirmedFiles = new Set<string>();
  /** The unconfirmed files whose text has been returned to the server, each with its confirmation timer. */
  readonly #returnedFiles = new Map<string, NodeJS.Timeout>();
  #isConnected = true;

  /** Resolves to null if the editor fails, as on Vim's `:cq`. `onKept` is then told where any changes are. */
  async edit(text: string, onKept: (notice: string) => void): Promise<string | null> {
    const file = createEditFile(text);
    this.#unconfirmedFiles.add(file);
    try {
      // The variable may hold shell syntax, so a shell parses it. `file` stays an argument.
      await runEditor('/bin/sh', '-c', `${getEditorCommand(process.env)} "$1"`, 'sh', file);
      const editedText = decodeUtf8('The edited file', readFileSync(file));
      if (this.#isConnected)
        this.#returnedFiles.set(
          file,
          setTimeout(() => this.#deleteFile(file), CONFIRMATION_DELAY_MS).unref(),
        );
      return editedText;
    } catch (error) {
      if (hasOtherContent(file, text)) onKept(`${describeError(error)} ${formatEditLocation(file)}`);
      else if (this.#isConnected) this.#deleteFile(file);
      return null;
    }
  }

  /** Deletes the returned files. Call it only if the server keeps running, and so stores their texts. */
  confirmReturnedFiles(): void {
    for (const file of this.#returnedFiles.keys()) this.#deleteFile(file);
  }

  /** Once the connection has ended, no text can be assumed to reach the server. */
  stopConfirming(): void {
    this.#isConnected = false;
    for (const timer of this.#returnedFiles.values()) clearTimeout(timer);
  }

  /** Prints the path of each file that is left. */
  keepUnconfirmedFiles(): void {
    this.stopConfirming();
    for (const file of this.#unconfirmedFiles) console.error(`huddle: ${formatEditLocation(file)}`);
  }

  #deleteFile(file: string): void {
    clearTimeout(this.#returnedFiles.get(file));
    this.#returnedFiles.delete(file);
    this.#unconfirmedFiles.delete(file);
    rmSync(dirname(file), { recursive: true, force: true });
  }
}
