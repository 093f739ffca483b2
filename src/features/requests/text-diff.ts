import { structuredPatch } from 'diff';

export type TextDiff = { readonly added: number; readonly removed: number; readonly diff: string };

/** The diff's cost is quadratic in this value, and a longer diff is of no use to a reader. */
const MAX_CHANGED_LINES = 1000;

/** Returns a diff with two lines of context, or undefined if more than `MAX_CHANGED_LINES` lines differ. */
export function diffTexts(oldText: string, newText: string): TextDiff | undefined {
  const [normalizedOldText, normalizedNewText] = [`${oldText.trimEnd()}\n`, `${newText.trimEnd()}\n`];
  const options = { context: 2, maxEditLength: MAX_CHANGED_LINES };
  const hunks = structuredPatch(
    '',
    '',
    normalizedOldText,
    normalizedNewText,
    undefined,
    undefined,
    options,
  )?.hunks;
  if (!hunks) return undefined;
  const lines = hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart} @@`, ...lines]);
  const countLines = (prefix: string): number => lines.filter((line) => line.startsWith(prefix)).length;
  return { added: countLines('+'), removed: countLines('-'), diff: lines.join('\n') };
}
