import { Box, Text } from 'ink';
import { type ReactElement, type ReactNode, useState } from 'react';
import { clamp } from '../../lib/clamp';
import { useTheme } from '../hooks/ui-context';
import { useBoxSize } from '../hooks/use-box-size';
import { type NavigationKeys, useNavigationKeys } from '../hooks/use-navigation-keys';

/**
 * An array, or an object that renders a range on demand. Each line is one row: an element, or a
 * sanitized string that may contain SGR sequences.
 */
export type ScrollLines = {
  readonly length: number;
  slice(start: number, end: number): readonly ReactNode[];
};

type ScrollViewProps = {
  readonly lines: ScrollLines;
  /** The index of the first visible line, if the parent controls it. It is clamped. */
  readonly scrollTop?: number;
  onScroll?(scrollTop: number): void;
  readonly navigationKeys?: NavigationKeys;
};

export function formatRemainingLines(lineCount: number): string {
  return lineCount > 0 ? `${lineCount} more ${lineCount === 1 ? 'line' : 'lines'} below` : '(end)';
}

/** Fills the rest of its parent's height with the visible part of `lines`, and says how many are below. */
export function ScrollView({
  lines,
  scrollTop,
  onScroll,
  navigationKeys = 'all',
}: ScrollViewProps): ReactElement {
  const { colors } = useTheme();
  const { ref, height } = useBoxSize();
  const [ownScrollTop, setOwnScrollTop] = useState(0);
  const hasIndicator = lines.length > height && height > 1;
  const pageHeight = hasIndicator ? height - 1 : height;
  const maxScrollTop = Math.max(0, lines.length - pageHeight);
  const firstIndex = clamp(scrollTop ?? ownScrollTop, 0, maxScrollTop);
  useNavigationKeys(navigationKeys, pageHeight - 1, (delta) => {
    const next = clamp(firstIndex + delta, 0, maxScrollTop);
    setOwnScrollTop(next);
    onScroll?.(next);
  });

  return (
    <Box ref={ref} flexDirection="column" height={0} flexGrow={1}>
      {lines.slice(firstIndex, Math.min(lines.length, firstIndex + pageHeight)).map((line, offset) => (
        <Box key={firstIndex + offset} height={1} flexShrink={0}>
          {typeof line === 'string' ? <Text wrap="truncate">{line}</Text> : line}
        </Box>
      ))}
      {hasIndicator && (
        <Text color={colors.attention} wrap="truncate">
          {formatRemainingLines(maxScrollTop - firstIndex)}
        </Text>
      )}
    </Box>
  );
}
