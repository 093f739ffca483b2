import { Text } from 'ink';
import type { ReactElement } from 'react';
import { useTheme } from '../hooks/ui-context';
import { encodeSpans } from '../text/encode-spans';
import { justifySegments, type RowSegment, type TextSpan } from '../text/spans';

/**
 * One row of styled text that was computed as data. It is a single text node, since Ink measures a nested `Text`
 * again at every render, whether or not it has changed.
 */
export function Spans({ spans }: { spans: readonly TextSpan[] }): ReactElement {
  const { colors } = useTheme();
  return <Text wrap="truncate">{encodeSpans(spans, colors)}</Text>;
}

type JustifiedRowProps = {
  readonly left: readonly RowSegment[];
  readonly right: readonly RowSegment[];
  readonly width: number;
  /** One cell, repeated between the two ends. */
  readonly filler?: TextSpan;
};

/** A row of exactly `width` cells whose segments shrink by rank, which flexbox cannot express. */
export function JustifiedRow({
  left,
  right,
  width,
  filler = { text: ' ' },
}: JustifiedRowProps): ReactElement {
  const { leftSpans, rightSpans, gapWidth } = justifySegments(left, right, width);
  return <Spans spans={[...leftSpans, { ...filler, text: filler.text.repeat(gapWidth) }, ...rightSpans]} />;
}
