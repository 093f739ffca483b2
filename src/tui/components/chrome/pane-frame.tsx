import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { formatAge } from '../../../lib/text/format';
import { useSnapshot, useTheme, useView } from '../../hooks/ui-context';
import { usePane } from '../../hooks/use-pane';
import { needsUser, type PaneSummary } from '../../store/snapshot';
import type { RowSegment, TextSpan } from '../../text/spans';
import { truncateText } from '../../text/truncate';
import { GLYPHS } from '../../theme/glyphs';
import type { ColorRole } from '../../theme/resolved-theme';
import { createActivitySegment, getPaneStateLabel } from '../labels';
import { JustifiedRow } from '../spans';
import { createUsageSegments } from './usage-segments';

const MAX_COMMAND_WIDTH = 28;
const MIN_SHOWN_WORK_DURATION_MS = 60_000;

/** The focused frame differs in weight as well as in colour. */
export function getFrameStyle(isFocused: boolean, needsAttention: boolean) {
  const role: ColorRole = isFocused ? 'accent' : needsAttention ? 'attention' : 'border';
  return {
    role,
    corners: isFocused ? GLYPHS.focusedCorners : GLYPHS.corners,
    horizontal: isFocused ? GLYPHS.focusedHorizontal : GLYPHS.horizontal,
    vertical: isFocused ? GLYPHS.focusedVertical : GLYPHS.vertical,
  };
}

function formatWorkDuration({ state, stateSince }: PaneSummary, now: number): string {
  return state === 'working' && now - stateSince >= MIN_SHOWN_WORK_DURATION_MS
    ? ` ${formatAge(now - stateSince)}`
    : '';
}

function createTitleSegments(pane: PaneSummary, isFocused: boolean, isZoomed: boolean): RowSegment[] {
  const { number, name, agent, capabilities, command, metadata, badges } = pane;
  const program = capabilities.usesModel
    ? agent
    : truncateText(formatSingleLine(command).replace(/^\S*\//, ''), MAX_COMMAND_WIDTH);
  const createDetail = (rank: number, text: string | undefined | false): RowSegment => ({
    rank,
    spans: text ? [{ text: `${GLYPHS.separator} ${formatSingleLine(text, 80)} `, role: 'muted' }] : [],
  });
  return [
    {
      rank: 0,
      spans: [
        { text: ` ${number} `, role: 'muted' },
        { text: `${name} `, role: isFocused ? 'accent' : 'text', bold: true },
      ],
    },
    createDetail(capabilities.isSimulated ? 2 : 6, program !== name && program),
    createDetail(4, metadata.mode),
    ...badges.map((badge) => createDetail(3, badge)),
    createDetail(5, metadata.subagents?.length ? `+${metadata.subagents.join(', ')}` : undefined),
    createDetail(2, isZoomed && 'zoomed'),
  ];
}

function createStateSegment(pane: PaneSummary, workDuration: string): RowSegment {
  const label = getPaneStateLabel(pane);
  return {
    rank: 1,
    spans: [{ ...label, text: ` ${label.text}${workDuration} ` }],
    shortSpans: [{ ...label, text: ` ${label.glyph} ` }],
  };
}

function createScrollSegment(scrollOffset: number): RowSegment {
  const createSpans = (text: string): TextSpan[] =>
    scrollOffset > 0 ? [{ text: ` ${GLYPHS.upDown[0]} ${text} `, role: 'attention', bold: true }] : [];
  return {
    rank: 0.5,
    spans: createSpans(`${scrollOffset} back`),
    shortSpans: createSpans(`${scrollOffset}`),
  };
}

function createNoticeSegments({ waitingMessages, metadata, state, exitInfo }: PaneSummary): RowSegment[] {
  const createSpans = (text: string): TextSpan[] => [{ text: ` ${text} `, role: 'attention' }];
  const createNotice = (rank: number, text: string | undefined | false, shortText: string): RowSegment[] =>
    text ? [{ rank, spans: createSpans(text), shortSpans: createSpans(shortText) }] : [];
  const warning = metadata.unavailable?.reason ?? metadata.warning;
  const restartHint = exitInfo ? `${exitInfo.summary}: Enter restarts` : 'Enter starts it';
  const queueLabel = `${GLYPHS.mail} ${waitingMessages}`;
  return [
    ...createNotice(2, warning && `${GLYPHS.warning} ${formatSingleLine(warning)}`, GLYPHS.warning),
    ...createNotice(2, state === 'exited' && restartHint, exitInfo?.summary ?? 'Enter'),
    ...createNotice(1, waitingMessages > 0 && `${queueLabel} wait`, queueLabel),
  ];
}

type PaneFrameProps = { readonly paneId: string; readonly width: number; readonly scrollOffset: number };

/** The top and bottom edges of a pane's frame. The compositor puts the pane's cells between them. */
export function PaneFrame({ paneId, width, scrollOffset }: PaneFrameProps): ReactElement | null {
  const { colors } = useTheme();
  const pane = usePane(paneId);
  const workDuration = useSnapshot(({ now }) => (pane ? formatWorkDuration(pane, now) : ''));
  const isFocused = useView(({ focus }) => focus === paneId);
  const isZoomed = useView(({ zoomed }) => zoomed);
  if (!pane) return null;

  const { role, corners, horizontal } = getFrameStyle(isFocused, needsUser(pane));
  const rowProps = { width: Math.max(0, width - 2), filler: { text: horizontal, role } };
  return (
    <Box flexDirection="column" width={width}>
      <Text color={colors[role]} wrap="truncate">
        {corners[0]}
        <JustifiedRow
          left={createTitleSegments(pane, isFocused, isZoomed)}
          right={[
            createScrollSegment(scrollOffset),
            createActivitySegment(pane, 1.5),
            createStateSegment(pane, workDuration),
          ]}
          {...rowProps}
        />
        {corners[1]}
      </Text>
      <Text color={colors[role]} wrap="truncate">
        {corners[2]}
        <JustifiedRow left={createUsageSegments(pane)} right={createNoticeSegments(pane)} {...rowProps} />
        {corners[3]}
      </Text>
    </Box>
  );
}
