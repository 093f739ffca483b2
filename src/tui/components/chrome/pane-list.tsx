import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { countUncachedTokens } from '../../../features/usage/usage-totals';
import { formatTokens } from '../../../lib/text/format';
import getTextWidth from '../../../terminal/model/text-width';
import { useSnapshot, useTheme } from '../../hooks/ui-context';
import { usePane } from '../../hooks/use-pane';
import type { RowSegment } from '../../text/spans';
import { GLYPHS } from '../../theme/glyphs';
import { createActivitySegment, getPaneStateLabel } from '../labels';
import { JustifiedRow } from '../spans';

type PaneListEntryProps = { readonly paneId: string; readonly nameWidth: number; readonly width: number };

function PaneListEntry({ paneId, nameWidth, width }: PaneListEntryProps): ReactElement | null {
  const { colors } = useTheme();
  const pane = usePane(paneId);
  if (!pane) return null;
  const { number, name, usage, waitingMessages } = pane;
  const label = getPaneStateLabel(pane);
  const left: RowSegment[] = [
    {
      rank: 0,
      spans: [
        { text: `${String(number).padStart(2)} `, role: 'muted' },
        { text: `${name}${' '.repeat(Math.max(0, nameWidth - getTextWidth(name)))} `, bold: true },
      ],
    },
    {
      rank: 3,
      spans: [{ ...label, text: `${label.text} ` }],
      shortSpans: [{ ...label, text: `${label.glyph} ` }],
    },
  ];
  const right: RowSegment[] = [
    createActivitySegment(pane, 4),
    {
      rank: 1,
      spans: waitingMessages > 0 ? [{ text: `${GLYPHS.mail} ${waitingMessages} `, role: 'attention' }] : [],
    },
    { rank: 2, spans: [{ text: `${formatTokens(countUncachedTokens(usage))} `, role: 'muted' }] },
  ];
  return (
    <Box width={width}>
      <Text wrap="truncate">
        <JustifiedRow left={left} right={right} width={width - 1} />
        <Text color={colors.border}>{GLYPHS.vertical}</Text>
      </Text>
    </Box>
  );
}

type PaneListProps = {
  readonly paneIds: readonly string[];
  readonly columnCount: number;
  readonly width: number;
  readonly height: number;
};

/** The panes that have no tile, in a grid that fills row by row. */
export function PaneList({ paneIds, columnCount, width, height }: PaneListProps): ReactElement {
  const entryWidth = Math.floor(width / columnCount);
  const maxNameWidth = useSnapshot(({ panes }) =>
    Math.max(0, ...panes.filter(({ id }) => paneIds.includes(id)).map(({ name }) => getTextWidth(name))),
  );
  const nameWidth = Math.min(Math.floor(entryWidth / 3), maxNameWidth);
  return (
    <Box width={width} height={height} flexWrap="wrap" alignContent="flex-start">
      {paneIds.slice(0, columnCount * height).map((paneId) => (
        <PaneListEntry key={paneId} paneId={paneId} nameWidth={nameWidth} width={entryWidth} />
      ))}
    </Box>
  );
}
