import { type ReactElement, useMemo } from 'react';
import type { TaskReport, TaskState } from '../../../features/tasks/task';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { ScrollView } from '../../components/scroll-view';
import { createScrollLines, type SpanLine, wrapToSpanLines } from '../../components/span-lines';
import { Spans } from '../../components/spans';
import type { NavigationKeys } from '../../hooks/use-navigation-keys';
import { type TextSpan, truncateSpans } from '../../text/spans';
import { fitText } from '../../text/truncate';
import { GLYPHS } from '../../theme/glyphs';
import type { ColorRole } from '../../theme/resolved-theme';

const OWNER_WIDTH = 12;

const STATE_STYLES: Readonly<Record<TaskState, { glyph: string; role: ColorRole }>> = {
  open: { glyph: GLYPHS.idle, role: 'text' },
  claimed: { glyph: GLYPHS.working, role: 'busy' },
  blocked: { glyph: GLYPHS.deferred, role: 'attention' },
  orphaned: { glyph: GLYPHS.warning, role: 'failure' },
  done: { glyph: GLYPHS.delivered, role: 'good' },
};

export function formatTaskCounts(tasks: readonly TaskReport[]): string {
  const tasksByState = Map.groupBy(tasks, ({ state }): string => state);
  return Object.keys(STATE_STYLES)
    .filter((state) => tasksByState.has(state))
    .map((state) => `${tasksByState.get(state)?.length} ${state}`)
    .join(` ${GLYPHS.separator} `);
}

export function TaskRow({
  task,
  idWidth,
  width,
}: {
  task: TaskReport;
  idWidth: number;
  width: number;
}): ReactElement {
  const { id, state, owner, title, waitsFor, readOnly } = task;
  const { glyph, role } = STATE_STYLES[state];
  const note = readOnly ? 'read-only' : waitsFor.length > 0 && `waits for ${waitsFor.slice(0, 20).join(' ')}`;
  const spans: TextSpan[] = [
    { text: `${fitText(formatSingleLine(id), idWidth)} `, role: 'muted' },
    { text: `${glyph} ${state.padEnd(9)}`, role },
    { text: `${fitText(owner ? `@${formatSingleLine(owner)}` : '', OWNER_WIDTH)} `, role: 'accent' },
    { text: formatSingleLine(title, 200), role: state === 'done' ? 'muted' : 'text' },
    { text: note ? `  ${formatSingleLine(note)}` : '', role: 'muted' },
  ];
  return <Spans spans={truncateSpans(spans, width)} />;
}

function layOutTask(task: TaskReport, width: number): SpanLine[] {
  const { title, details, result, after, creator, writes, readOnly } = task;
  const attributes = readOnly
    ? [`From the own list of @${creator}, and changed only there`]
    : [`From @${creator}`, after.length > 0 && `after ${after.join(' ')}`, !writes && 'changes no files'];
  return [
    ...wrapToSpanLines(title, width, { bold: true }),
    ...wrapToSpanLines(attributes.filter(Boolean).join(', '), width, { role: 'muted' }),
    ...(details ? wrapToSpanLines(details, width) : []),
    ...(result ? wrapToSpanLines(`Result: ${result}`, width, { role: 'good' }) : []),
  ];
}

type TaskDetailProps = {
  readonly task: TaskReport;
  readonly width: number;
  readonly navigationKeys: NavigationKeys;
};

export function TaskDetail({ task, width, navigationKeys }: TaskDetailProps): ReactElement {
  const lines = useMemo(() => createScrollLines(layOutTask(task, width)), [task, width]);
  return <ScrollView lines={lines} navigationKeys={navigationKeys} />;
}
