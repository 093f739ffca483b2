import type { TextSpan } from '../text/spans';
import { wrapPlainText } from '../text/wrap';
import type { ScrollLines } from './scroll-view';
import { Spans } from './spans';

/** One row of a long body. */
export type SpanLine = readonly TextSpan[];

/** Sanitizes and wraps untrusted `text` into lines of one style. */
export function wrapToSpanLines(text: string, width: number, style: Omit<TextSpan, 'text'> = {}): SpanLine[] {
  return wrapPlainText(text, width).map((line) => [{ ...style, text: line }]);
}

/** Adapts `lines` for a `ScrollView`, which creates elements only for the visible ones. */
export function createScrollLines(lines: readonly SpanLine[]): ScrollLines {
  return {
    length: lines.length,
    slice: (start, end) => lines.slice(start, end).map((spans, index) => <Spans key={index} spans={spans} />),
  };
}
