import getTextWidth from '../../terminal/model/text-width';
import { SINGLE_WIDTH_TEXT } from '../text/truncate';
import type { DocumentSpan } from './text-document';

/** Offsets in UTF-16 code units. `end` is exclusive. */
export type TextRange = { readonly start: number; readonly end: number };

export type StyledRange = TextRange & { readonly style: Omit<DocumentSpan, 'text' | 'code'> };

/** `words` breaks at spaces and drops them. `cells` fills each row and keeps every character. */
type WrapMode = 'words' | 'cells';

const graphemeSegmenter = new Intl.Segmenter();

/** Returns the part of `spans` between the offsets `start` and `end` of their joined text. */
export function sliceSpans(spans: readonly DocumentSpan[], start: number, end: number): DocumentSpan[] {
  const slices: DocumentSpan[] = [];
  let spanStart = 0;
  for (const span of spans) {
    if (spanStart >= end) break;
    const offset = Math.max(0, start - spanStart);
    const text = span.text.slice(offset, end - spanStart);
    const code = span.code && { snippet: span.code.snippet, offset: span.code.offset + offset };
    if (text !== '') slices.push({ ...span, text, code });
    spanStart += span.text.length;
  }
  return slices;
}

/** Adds the style of each of `ranges`, which are sorted and disjoint, to that part of `spans`. */
export function styleRanges(spans: readonly DocumentSpan[], ranges: readonly StyledRange[]): DocumentSpan[] {
  let offset = 0;
  const styled = ranges.flatMap(({ start, end, style }) => {
    const before = sliceSpans(spans, offset, start);
    offset = end;
    return [...before, ...sliceSpans(spans, start, end).map((span) => ({ ...span, ...style }))];
  });
  return [...styled, ...sliceSpans(spans, offset, Infinity)];
}

/** Returns the end of the longest run from `start` that fits in `width` cells, and at least one grapheme. */
function findRowEnd(line: string, start: number, width: number): number {
  // One extra code unit shows whether a combining mark follows.
  if (SINGLE_WIDTH_TEXT.test(line.slice(start, start + width + 1)))
    return Math.min(line.length, start + width);
  let [end, usedWidth] = [start, 0];
  for (const { segment } of graphemeSegmenter.segment(line.slice(start))) {
    usedWidth += getTextWidth(segment);
    if (usedWidth > width && end > start) break;
    end += segment.length;
  }
  return end;
}

function findRowRanges(line: string, width: number, mode: WrapMode): TextRange[] {
  const ranges: TextRange[] = [];
  let start = 0;
  do {
    let end = findRowEnd(line, start, width);
    if (mode === 'words' && end < line.length) {
      const spaceOffset = line.slice(start, end + 1).lastIndexOf(' ');
      if (spaceOffset > 0) end = start + spaceOffset;
    }
    ranges.push({ start, end });
    start = end;
    while (mode === 'words' && line[start] === ' ') start++;
  } while (start < line.length);
  return ranges;
}

/** Breaks sanitized `spans` into rows of at most `width` cells, and at each line feed. */
export function wrapSpans(spans: readonly DocumentSpan[], width: number, mode: WrapMode): DocumentSpan[][] {
  let lineStart = 0;
  return spans
    .map(({ text }) => text)
    .join('')
    .split('\n')
    .flatMap((line) => {
      const offset = lineStart;
      lineStart += line.length + 1;
      return findRowRanges(line, Math.max(1, width), mode).map(({ start, end }) =>
        sliceSpans(spans, offset + start, offset + end),
      );
    });
}

/** Splits `text` into parts of about `maxLength` code units, never inside a surrogate pair. */
export function splitByLength(text: string, maxLength: number): string[] {
  const parts: string[] = [];
  let start = 0;
  do {
    const end = start + maxLength + Number((text.codePointAt(start + maxLength - 1) ?? 0) > 0xffff);
    parts.push(text.slice(start, end));
    start = end;
  } while (start < text.length);
  return parts;
}
