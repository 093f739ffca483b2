import getTextWidth from '../../terminal/model/text-width';
import type { ColorRole } from '../theme/resolved-theme';
import { truncateText } from './truncate';

/** A run of sanitized text in one style. */
export type TextSpan = {
  readonly text: string;
  readonly role?: ColorRole;
  readonly bold?: boolean;
};

/** A part of a row that is shortened or dropped when the row is too narrow. */
export type RowSegment<Span extends TextSpan = TextSpan> = {
  /** Segments shrink from the highest rank down. Rank 0 is never dropped. */
  readonly rank: number;
  readonly spans: readonly Span[];
  /** The short form. Without one, the segment is dropped. */
  readonly shortSpans?: readonly Span[];
};

export function measureSpans(spans: readonly TextSpan[]): number {
  return spans.reduce((width, { text }) => width + getTextWidth(text), 0);
}

export function truncateSpans<Span extends TextSpan>(spans: readonly Span[], width: number): Span[] {
  let remainingWidth = width;
  return spans.map((span) => {
    const text = truncateText(span.text, remainingWidth);
    remainingWidth = text === span.text ? remainingWidth - getTextWidth(text) : 0;
    return { ...span, text };
  });
}

/** Returns the spans that remain of each segment once they fit in `width` together. */
export function shrinkToFit<Span extends TextSpan>(
  segments: readonly RowSegment<Span>[],
  width: number,
): (readonly Span[])[] {
  const result = segments.map(({ spans }) => spans);
  const shrinkOrder = segments
    .map((segment, index) => ({ ...segment, index }))
    .sort((a, b) => b.rank - a.rank);
  for (const { index, shortSpans = [], rank } of shrinkOrder) {
    if (measureSpans(result.flat()) <= width) break;
    if (rank > 0 || shortSpans.length > 0) result[index] = shortSpans;
  }
  return result;
}

/** Shrinks the two ends of a row until they fit in `width`, and returns the gap left between them. */
export function justifySegments<Span extends TextSpan>(
  left: readonly RowSegment<Span>[],
  right: readonly RowSegment<Span>[],
  width: number,
): { leftSpans: Span[]; rightSpans: Span[]; gapWidth: number } {
  const shrunk = shrinkToFit([...left, ...right], width);
  const leftSpans = truncateSpans(shrunk.slice(0, left.length).flat(), width);
  const rightSpans = truncateSpans(shrunk.slice(left.length).flat(), width - measureSpans(leftSpans));
  return {
    leftSpans,
    rightSpans,
    gapWidth: Math.max(0, width - measureSpans([...leftSpans, ...rightSpans])),
  };
}
