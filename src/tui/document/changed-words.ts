import { diffWordsWithSpace } from 'diff';
import type { DiffLine } from './parse-diff';
import type { TextRange } from './span-layout';

/** These bound the time that one pair of lines takes. */
const MAX_LINE_LENGTH = 500;
const MAX_EDIT_LENGTH = 30;
const MAX_RUN_LENGTH = 200;
/** With less of the shorter line in common, a line was replaced rather than edited, and marking words would mark nearly all. */
const MIN_UNCHANGED_SHARE = 0.4;

function countRun(lines: readonly DiffLine[], start: number, step: number, kind: DiffLine['kind']): number {
  let count = 0;
  while (count < MAX_RUN_LENGTH && lines[start + count * step]?.kind === kind) count++;
  return count;
}

/** Pairs the n-th line of a run of removals with the n-th line of the additions that follow it. */
export function findPairedLine(lines: readonly DiffLine[], index: number): DiffLine | undefined {
  const kind = lines[index]?.kind;
  if (kind !== 'added' && kind !== 'removed') return undefined;
  const rank = countRun(lines, index - 1, -1, kind);
  if (kind === 'removed') {
    const firstAdded = index + countRun(lines, index, 1, 'removed');
    return rank < countRun(lines, firstAdded, 1, 'added') ? lines[firstAdded + rank] : undefined;
  }
  const removedCount = countRun(lines, index - rank - 1, -1, 'removed');
  return rank < removedCount ? lines[index - removedCount] : undefined;
}

/** Returns the ranges of the line on `side` that the other line lacks. */
export function findChangedWords(
  removedText: string,
  addedText: string,
  side: 'added' | 'removed',
): TextRange[] {
  const maxLength = Math.max(removedText.length, addedText.length);
  if (maxLength > MAX_LINE_LENGTH) return [];
  const changes = diffWordsWithSpace(removedText, addedText, { maxEditLength: MAX_EDIT_LENGTH }) ?? [];
  const ranges: { start: number; end: number }[] = [];
  let [offset, unchangedLength] = [0, 0];
  let isAdjacent = false;
  for (const change of changes) {
    const { value, added, removed } = change;
    if ((added || removed) && !change[side]) continue;
    const previous = isAdjacent ? ranges.at(-1) : undefined;
    if (!change[side]) unchangedLength += value.trim().length;
    else if (previous) previous.end = offset + value.length;
    else ranges.push({ start: offset, end: offset + value.length });
    // A single space between two changed words joins them.
    isAdjacent = change[side] || (isAdjacent && value === ' ');
    offset += value.length;
  }
  const contentLength = Math.min(removedText.trim().length, addedText.trim().length);
  return unchangedLength >= MIN_UNCHANGED_SHARE * contentLength ? ranges : [];
}
