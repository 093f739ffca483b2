import { Box, Text } from 'ink';
import { memo, type ReactElement } from 'react';
import {
  countRowsBelow,
  createSearchPattern,
  DOCUMENT_START,
  type DocumentPosition,
  listPositions,
  movePosition,
} from '../document/document-position';
import { formatRow, type RowFormat } from '../document/format-row';
import type { CodeSnippet, DocumentRow, TextDocument } from '../document/text-document';
import { useTheme } from '../hooks/ui-context';
import { useBoxSize } from '../hooks/use-box-size';
import type { DocumentNavigation } from '../hooks/use-document-navigation';
import { type NavigationKeys, useNavigationKeys } from '../hooks/use-navigation-keys';
import { useSyntaxRanges } from '../hooks/use-syntax-ranges';
import { GLYPHS } from '../theme/glyphs';
import { formatRemainingLines } from './scroll-view';

/** The columns that `cursor` takes at the left, which the document's width must leave free. */
export const CURSOR_WIDTH = 2;

type DocumentViewProps = {
  readonly document: TextDocument;
  readonly navigation: DocumentNavigation;
  /** With `visible`, the position is a cursor that is kept near the middle. Otherwise it is the top row. */
  readonly cursor?: 'visible' | 'hidden';
  readonly navigationKeys?: NavigationKeys;
};

type RowViewProps = Pick<RowFormat, 'width' | 'syntaxRanges'> & {
  readonly row: DocumentRow;
  readonly isSelected: boolean;
  /** Undefined if the view has no cursor column. */
  readonly pointer: string | undefined;
  readonly searchQuery: string;
};

/** Memoized, so that scrolling formats and measures only the rows that enter the view. */
const RowView = memo(({ row, isSelected, pointer, searchQuery, ...format }: RowViewProps): ReactElement => {
  const { colors } = useTheme();
  const searchPattern = searchQuery === '' ? undefined : createSearchPattern(searchQuery);
  const spans =
    pointer === undefined
      ? row.spans
      : [{ text: pointer.padEnd(CURSOR_WIDTH), role: 'accent' as const }, ...row.spans];
  return (
    <Box height={1} flexShrink={0}>
      <Text wrap="truncate">
        {formatRow(
          { spans, tint: isSelected ? 'selection' : row.tint },
          { ...format, colors, searchPattern },
        )}
      </Text>
    </Box>
  );
});

function listSnippets({ spans }: DocumentRow): CodeSnippet[] {
  return spans.flatMap(({ code }) => code?.snippet ?? []);
}

/** Returns a page of positions from `start`, moved up as far as is needed to fill it. */
function getPage(document: TextDocument, start: DocumentPosition, height: number): DocumentPosition[] {
  const missingCount = height - listPositions(document, start, height).length;
  return listPositions(document, movePosition(document, start, -missingCount), height);
}

/** The height that shows all of `document`, up to `maxHeight`. */
export function measureDocument(document: TextDocument, maxHeight: number): number {
  return listPositions(document, DOCUMENT_START, maxHeight).length;
}

/** Fills the rest of its parent's height with the visible rows of `document`, and says how many are below. */
export function DocumentView({
  document,
  navigation,
  cursor,
  navigationKeys = 'all',
}: DocumentViewProps): ReactElement {
  const { position, searchQuery, setPosition } = navigation;
  const { colors } = useTheme();
  const { ref, width, height } = useBoxSize();
  const hasCursor = cursor === 'visible';
  const hasIndicator = height > 1 && measureDocument(document, height + 1) > height;
  const pageHeight = hasIndicator ? height - 1 : height;
  const start = movePosition(document, position, hasCursor ? -Math.floor(pageHeight / 2) : 0);
  const page = getPage(document, start, pageHeight);
  useNavigationKeys(navigationKeys, pageHeight - 1, (rowDelta) =>
    setPosition(movePosition(document, hasCursor ? position : (page[0] ?? position), rowDelta)),
  );

  const rows = page.map(({ blockIndex, rowIndex }) => ({
    key: `${blockIndex}:${rowIndex}`,
    row: document.getRows(blockIndex)[rowIndex] as DocumentRow,
    isSelected: hasCursor && blockIndex === position.blockIndex,
    pointer:
      cursor &&
      (hasCursor && blockIndex === position.blockIndex && rowIndex === position.rowIndex
        ? GLYPHS.pointer
        : ''),
  }));
  const syntaxRanges = useSyntaxRanges(rows.flatMap(({ row }) => listSnippets(row)));
  const lastPosition = page.at(-1);

  return (
    <Box ref={ref} flexDirection="column" height={0} flexGrow={1}>
      {rows.map(({ key, ...props }) => (
        <RowView
          key={key}
          {...props}
          width={width}
          searchQuery={searchQuery}
          syntaxRanges={
            listSnippets(props.row).every((snippet) => syntaxRanges.has(snippet)) ? syntaxRanges : undefined
          }
        />
      ))}
      {hasIndicator && lastPosition && (
        <Text color={colors.attention} wrap="truncate">
          {formatRemainingLines(countRowsBelow(document, lastPosition))}
        </Text>
      )}
    </Box>
  );
}
