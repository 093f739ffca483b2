import type { SourceLineRange } from './claim';

/** A shorter quotation matches almost any text, so it is no evidence. */
export const MIN_QUOTATION_LENGTH = 4;

const QUOTE_MARKS = /["'`´‘’‚‛“”„‟«»‹›]/g;
const LINE_NUMBER = /^[ \t]*(?:L?\d+[ \t]*[:|→│\t]|\d+ {2,})/gim;

/** Normalizes `text` for comparison: removes white space and unifies quotation marks. */
export function normalizeQuotation(text: string): string {
  return text
    .normalize()
    .replace(QUOTE_MARKS, '"')
    .replace(/[\s\u00ad\u200b]+/g, '');
}

/** A text indexed for quotation lookup. `lineOffsets[n]` is the offset of line n + 1 in `normalizedText`. */
export type IndexedText = {
  readonly lines: readonly string[];
  readonly normalizedText: string;
  readonly lineOffsets: readonly number[];
};

export function indexText(text: string): IndexedText {
  const lines = text.split(/\r\n?|\n/);
  const normalizedLines = lines.map(normalizeQuotation);
  let offset = 0;
  const lineOffsets = normalizedLines.map(({ length }) => {
    offset += length;
    return offset - length;
  });
  return { lines, normalizedText: normalizedLines.join(''), lineOffsets };
}

function getLineNumber({ lineOffsets }: IndexedText, offset: number): number {
  let [low, high] = [0, lineOffsets.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lineOffsets[middle] ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

function findOccurrences(source: IndexedText, needle: string): SourceLineRange[] {
  const ranges: SourceLineRange[] = [];
  if (needle.length < MIN_QUOTATION_LENGTH) return ranges;
  for (
    let offset = source.normalizedText.indexOf(needle);
    offset >= 0;
    offset = source.normalizedText.indexOf(needle, offset + needle.length)
  ) {
    const lines = {
      first: getLineNumber(source, offset),
      last: getLineNumber(source, offset + needle.length - 1),
    };
    if (ranges.at(-1)?.first !== lines.first) ranges.push(lines);
  }
  return ranges;
}

/**
 * Returns every occurrence of `quotation`. The verbatim form is tried first, because "10:30" looks like a
 * line-number prefix.
 */
export function locateQuotation(source: IndexedText, quotation: string): SourceLineRange[] {
  const unquoted = quotation.trim().replace(/^["'‘“„«»‚]([\s\S]*)["'’”“«»‘]$/, '$1');
  for (const variant of new Set([
    quotation,
    unquoted,
    quotation.replace(LINE_NUMBER, ''),
    unquoted.replace(LINE_NUMBER, ''),
  ])) {
    const ranges = findOccurrences(source, normalizeQuotation(variant));
    if (ranges.length > 0) return ranges;
  }
  return [];
}

/** Parses a place such as "12", "line 12", "L12-14" or "Zeilen 3 bis 4". Returns undefined for a section or a page. */
export function parseLineRange(place: string): SourceLineRange | undefined {
  const match = /^(?:lines?|zeilen?|ll?\.?|z\.?)?\s*(\d+)(?:\s*(?:[-–]|to|bis)\s*L?(\d+))?$/i.exec(
    place.trim(),
  );
  return match ? { first: Number(match[1]), last: Number(match[2] ?? match[1]) } : undefined;
}
