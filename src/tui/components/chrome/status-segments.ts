import { formatEstimatedCost } from '../../../features/usage/format';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import type { Settings } from '../../../workspace/config/settings';
import { formatActionKeys } from '../../actions/bindings';
import { isBlockedInPane, type WorkspaceSnapshot } from '../../store/snapshot';
import { justifySegments, measureSpans, type RowSegment, shrinkToFit, type TextSpan } from '../../text/spans';
import { truncateText } from '../../text/truncate';
import { GLYPHS } from '../../theme/glyphs';
import { MESSAGE_STATE_COLORS } from '../labels';
import { formatTokenCount } from './usage-segments';

/** A reason is omitted rather than cut shorter than this. */
const MIN_REASON_WIDTH = 24;

/** `action` names the action that a click on the span runs. */
export type StatusSpan = TextSpan & { readonly action?: string };

type StatusSegment = RowSegment<StatusSpan>;

/** The part of a snapshot that the status bar shows, for a shallow comparison. */
export function selectStatus({ workspace, counts, problem, total, pending, panes }: WorkspaceSnapshot) {
  return {
    ...{ workspace, counts, problem, total },
    requestCount: pending.length,
    paneDialogCount: panes.filter(isBlockedInPane).length,
    hasPlan: pending.some(({ kind }) => kind === 'plan'),
  };
}

type StatusBarData = ReturnType<typeof selectStatus> & { readonly peerRequestCount: number };

/** A zero is dim, has no glyph, and gives up its word before anything that needs the user is shortened. */
function createCountSegments(counts: WorkspaceSnapshot['counts']): StatusSegment[] {
  const segments = (['undelivered', 'deferred', 'declined'] as const).map((state, index): StatusSegment => {
    const count = counts[state];
    const style = count > 0 ? { role: MESSAGE_STATE_COLORS[state], bold: true } : { role: 'border' as const };
    const createSpans = (text: string): StatusSpan[] => [
      { text: ` ${text} `, action: `inbox.${state}`, ...style },
    ];
    const glyphAndCount = `${GLYPHS[state]} ${count}`;
    return {
      rank: count > 0 ? 0 : 3.5 + index / 10,
      spans: createSpans(`${count > 0 ? glyphAndCount : count} ${state}`),
      shortSpans: createSpans(glyphAndCount),
    };
  });
  if (counts.unread === 0) return segments;
  const createSpans = (word: string): StatusSpan[] => [
    { text: ` ${GLYPHS.mail} ${counts.unread} ${word}`, action: 'inbox.unread', role: 'accent', bold: true },
  ];
  return [...segments, { rank: 3, spans: createSpans('unread '), shortSpans: createSpans('') }];
}

function createRightSegments(status: StatusBarData, settings: Settings): StatusSegment[] {
  const { workspace, total, requestCount, paneDialogCount, hasPlan, peerRequestCount } = status;
  const divider: StatusSpan = { text: `${GLYPHS.vertical} `, role: 'border' };
  const createKeySpans = (separator: StatusSpan, action: string, label: string): StatusSpan[] => {
    const text = formatActionKeys(settings, action);
    if (!text) return [];
    return [
      separator,
      { text, action, role: 'accent', bold: true },
      { text: ` ${label} `, action, role: 'muted' },
    ];
  };
  const createRequestSpans = (count: number, label: string, action: string): StatusSpan[] =>
    count > 0
      ? [divider, { text: `${GLYPHS.request} ${count} ${label} `, action, role: 'attention', bold: true }]
      : [];
  const usageText = `${formatTokenCount(total)} ${GLYPHS.separator} ${formatEstimatedCost(total, GLYPHS.atLeast)} `;
  return [
    {
      rank: 2,
      spans: createRequestSpans(requestCount, `needs you${hasPlan ? ': a plan' : ''}`, 'requests'),
      shortSpans: createRequestSpans(requestCount, 'needs you', 'requests'),
    },
    { rank: 3, spans: createRequestSpans(paneDialogCount, 'at a dialog', 'focus.needy') },
    {
      rank: 3.9,
      spans: createRequestSpans(peerRequestCount, 'in other workspaces', 'workspace.switch'),
      shortSpans: createRequestSpans(peerRequestCount, 'elsewhere', 'workspace.switch'),
    },
    { rank: 4, spans: total.total === null ? [] : [divider, { text: usageText, action: 'usage' }] },
    {
      rank: 7,
      spans: [
        divider,
        { text: `${formatSingleLine(workspace, 24)} `, action: 'workspace.switch', bold: true },
      ],
    },
    {
      rank: 1,
      spans:
        requestCount > 0
          ? createKeySpans(divider, 'requests', 'answer')
          : createKeySpans(divider, 'help', 'help'),
    },
    { rank: 5, spans: createKeySpans({ text: ' ' }, 'composer', 'message') },
    { rank: 6, spans: createKeySpans({ text: ' ' }, 'inbox', 'inbox') },
  ];
}

/** Returns spans of exactly `width` cells. The newest problem's reason takes the room that is left over. */
export function layOutStatusBar(status: StatusBarData, settings: Settings, width: number): StatusSpan[] {
  const { problem } = status;
  const [left, right] = [createCountSegments(status.counts), createRightSegments(status, settings)];
  const reasonWidth = width - measureSpans(shrinkToFit([...left, ...right], width).flat()) - 2;
  if (problem && reasonWidth >= MIN_REASON_WIDTH) {
    const text = truncateText(
      formatSingleLine(`${problem.id} to @${problem.to}: ${problem.reason}`),
      reasonWidth,
    );
    left.push({
      rank: 0,
      spans: [{ text: ` ${text} `, role: MESSAGE_STATE_COLORS[problem.state], action: 'inbox' }],
    });
  }
  const { leftSpans, rightSpans, gapWidth } = justifySegments(left, right, width);
  return [...leftSpans, { text: ' '.repeat(gapWidth) }, ...rightSpans];
}
