import { Box, Text } from 'ink';
import { memo, type ReactElement, type ReactNode } from 'react';
import { clamp } from '../../lib/clamp';
import { useTheme } from '../hooks/ui-context';
import { useBoxSize } from '../hooks/use-box-size';
import { useClick } from '../hooks/use-input-events';
import { type NavigationKeys, useNavigationKeys } from '../hooks/use-navigation-keys';
import { GLYPHS } from '../theme/glyphs';
import { Paragraph } from './paragraph';

const POINTER_WIDTH = 2;

export type ListProps<Item> = {
  readonly items: readonly Item[];
  readonly selectedIndex: number;
  onSelect(index: number): void;
  /** Defaults to `onSelect`. */
  onClick?(index: number): unknown;
  /** Returns one row of at most `width` cells. While it keeps its identity, only changed rows render again. */
  renderItem(item: Item, row: { width: number; isSelected: boolean; index: number }): ReactNode;
  readonly emptyText?: string;
  /** Without a height, the list fills the rest of its parent's. */
  readonly height?: number;
  readonly navigationKeys?: NavigationKeys;
};

type ListRowProps = Pick<ListProps<unknown>, 'renderItem'> & {
  readonly item: unknown;
  readonly index: number;
  readonly width: number;
  readonly isSelected: boolean;
};

const ListRow = memo(function ListRow({ item, index, width, isSelected, renderItem }: ListRowProps) {
  const { colors } = useTheme();
  return (
    <Box
      height={1}
      flexShrink={0}
      paddingLeft={POINTER_WIDTH}
      backgroundColor={isSelected ? colors.selection : undefined}
    >
      {isSelected && (
        <Box position="absolute" left={0}>
          <Text color={colors.accent}>{GLYPHS.pointer}</Text>
        </Box>
      )}
      {renderItem(item, { width: Math.max(1, width - POINTER_WIDTH), isSelected, index })}
    </Box>
  );
});

/** A virtualized list with a controlled selection, which it keeps near the middle. */
export function List<Item>(props: ListProps<Item>): ReactElement {
  const {
    items,
    selectedIndex,
    onSelect,
    onClick = onSelect,
    renderItem,
    emptyText,
    navigationKeys = 'all',
  } = props;
  const { ref, width, height } = useBoxSize();
  const firstIndex = clamp(selectedIndex - Math.floor(height / 2), 0, items.length - height);
  useNavigationKeys(navigationKeys, height, (delta) => {
    if (items.length > 0) onSelect(clamp(selectedIndex + delta, 0, items.length - 1));
  });
  useClick(ref, ({ row }) => firstIndex + row < items.length && onClick(firstIndex + row));

  return (
    <Box
      ref={ref}
      flexDirection="column"
      height={props.height ?? 0}
      flexGrow={props.height === undefined ? 1 : 0}
      flexShrink={0}
    >
      {items.length === 0 && emptyText && <Paragraph color="muted">{emptyText}</Paragraph>}
      {items.slice(firstIndex, firstIndex + height).map((item, offset) => {
        const index = firstIndex + offset;
        return (
          <ListRow key={index} {...{ item, index, width, renderItem }} isSelected={index === selectedIndex} />
        );
      })}
    </Box>
  );
}
