import { normalizeName } from '../../workspace/pane-names';
import type { TextBuffer } from './text-buffer';

function getWordBeforeCaret({ before }: TextBuffer): string {
  return /[^\s,@]*$/.exec(before.slice(-100))?.[0] ?? '';
}

/** Returns the `names` that start with the word before the caret. */
export function findMatchingNames(buffer: TextBuffer, names: readonly string[]): string[] {
  return names.filter((name) => normalizeName(name).startsWith(normalizeName(getWordBeforeCaret(buffer))));
}

/** Completes the word before the caret. A complete name is replaced with its neighbour in `direction`. */
export function completeName(buffer: TextBuffer, names: readonly string[], direction = 1): TextBuffer {
  const word = getWordBeforeCaret(buffer);
  const index = names.indexOf(word);
  const name =
    index < 0
      ? findMatchingNames(buffer, names).at(direction < 0 ? -1 : 0)
      : names.at((index + direction) % names.length);
  if (name === undefined) return buffer;
  return { ...buffer, before: buffer.before.slice(0, buffer.before.length - word.length) + name };
}
