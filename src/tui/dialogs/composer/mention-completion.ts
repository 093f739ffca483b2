import { normalizeName } from '../../../workspace/pane-names';
import type { TextBuffer } from '../../text/text-buffer';

/** The mention at the caret: the text on each side of it, and the names that it can be completed to. */
export type MentionCompletion = {
  readonly prefix: string;
  readonly suffix: string;
  readonly candidates: readonly string[];
};

/** Longer than any pane name. */
const WORD_SCAN_LENGTH = 64;

/** A mention is a word at the caret that starts with `@`, or the message's first word. */
export function findMentionCompletion(
  { before, after }: TextBuffer,
  names: readonly string[],
): MentionCompletion | undefined {
  const word = /\S*$/.exec(before.slice(-WORD_SCAN_LENGTH))?.[0] ?? '';
  const prefix = before.slice(0, before.length - word.length);
  if (!word.startsWith('@') && prefix.trim() !== '') return undefined;
  const recipientKeys = (/^\s*(@\S+\s+)*$/.test(prefix) ? prefix.split(/[\s,:]+/) : []).map(normalizeName);
  const unusedNames = names.filter((name) => !recipientKeys.includes(normalizeName(name)));
  const prefixMatches = unusedNames.filter((name) => normalizeName(name).startsWith(normalizeName(word)));
  return {
    prefix,
    // Inside a mention, the whole name is replaced. Before other text, a name is inserted.
    suffix: word.startsWith('@') ? after.replace(/^[\p{L}\p{N}_-]+/u, '') : after,
    candidates:
      prefixMatches.length > 0
        ? prefixMatches
        : unusedNames.filter((name) => normalizeName(name).includes(normalizeName(word))),
  };
}

export function applyMentionCompletion({ prefix, suffix }: MentionCompletion, name: string): TextBuffer {
  return { before: `${prefix}@${name} `, after: suffix.replace(/^ /, '') };
}
