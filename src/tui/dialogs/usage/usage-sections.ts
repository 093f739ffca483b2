import type { ActionResult } from '../../../actions';
import { WARNING_SHARE } from '../../../features/usage/budget';
import { formatEstimatedCost, formatQuotaReset, formatWithBound } from '../../../features/usage/format';
import type { PaneUsage, ThreadUsageReport } from '../../../features/usage/usage-service';
import { countUncachedTokens, sumTotals, type UsageTotals } from '../../../features/usage/usage-totals';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { formatAge, formatTokens } from '../../../lib/text/format';
import type { SpanLine } from '../../components/span-lines';
import { formatBarChart, formatGauge } from '../../text/charts';
import type { TextSpan } from '../../text/spans';
import { fitText } from '../../text/truncate';
import { GLYPHS } from '../../theme/glyphs';
import type { ColorRole } from '../../theme/resolved-theme';

const FIGURE_WIDTH = 9;
const MIN_NAME_WIDTH = 9;
const GAUGE_WIDTH = 12;
const LIMIT_NAME_WIDTH = 24;
const MAX_THREAD_COUNT = 20;
export const AXIS_WIDTH = 7;

function createHeading(text: string, subtitle = ''): SpanLine {
  return [
    { text, role: 'accent', bold: true },
    { text: `  ${subtitle}`, role: 'muted' },
  ];
}

function createTableLine(
  name: string,
  figures: readonly string[],
  style: Omit<TextSpan, 'text'>,
  width: number,
): SpanLine {
  const columnCount = Math.max(1, Math.floor((width - MIN_NAME_WIDTH) / FIGURE_WIDTH));
  // The last figure is the cost, which is never dropped.
  const visibleFigures = figures.filter(
    (_, index) => index < columnCount - 1 || index === figures.length - 1,
  );
  const right = visibleFigures.map((figure) => figure.padStart(FIGURE_WIDTH)).join('');
  return [{ text: fitText(formatSingleLine(name), Math.max(1, width - right.length)) + right, ...style }];
}

export function layOutSpending(panes: readonly PaneUsage[], width: number): SpanLine[] {
  const { atLeast, separator, arrow } = GLYPHS;
  const createLine = (name: string, totals: UsageTotals, style: Omit<TextSpan, 'text'> = {}): SpanLine => {
    const { input, output, cacheRead, cacheWrite } = totals;
    const tokens = [input, output, cacheRead, cacheWrite].map((count) =>
      formatWithBound(formatTokens(count), totals, atLeast),
    );
    return createTableLine(name, [...tokens, formatEstimatedCost(totals, atLeast)], style, width);
  };
  return [
    createTableLine(
      'Pane and model',
      ['input', 'output', 'cache r', 'cache w', 'cost'],
      { role: 'accent', bold: true },
      width,
    ),
    ...panes.flatMap((pane) => {
      const name = `@${pane.name}${pane.closed ? ' (closed)' : ''}`;
      const [firstModel, ...otherModels] = pane.models;
      if (otherModels.length === 0)
        return [createLine(firstModel ? `${name} ${separator} ${firstModel.model}` : name, pane)];
      return [
        createLine(name, pane),
        ...pane.models.map((entry) => createLine(`${arrow} ${entry.model}`, entry, { role: 'muted' })),
      ];
    }),
    createLine('Total', sumTotals(panes), { bold: true }),
  ];
}

export function layOutChart({ stepMs, tokens }: ActionResult<'usage.chart'>, height: number): SpanLine[] {
  const maxTokenCount = Math.max(...tokens);
  const title = createHeading('Over time', `tokens without cache reads, ${formatAge(stepMs)} a bar`);
  if (maxTokenCount === 0) return [title, [{ text: 'Nothing was spent in this time.', role: 'muted' }]];
  const createAxisSpan = (label: string): TextSpan => ({
    text: `${label} ${GLYPHS.vertical}`.padStart(AXIS_WIDTH),
    role: 'muted',
  });
  const start = `${' '.repeat(AXIS_WIDTH)}${formatAge(stepMs * tokens.length)} ago`;
  return [
    title,
    ...formatBarChart(tokens, height).map(
      (text, index): SpanLine => [
        createAxisSpan(index === 0 ? formatTokens(maxTokenCount) : ''),
        { text, role: 'busy' },
      ],
    ),
    [{ text: `${start.padEnd(AXIS_WIDTH + tokens.length - 3)}now`, role: 'muted' }],
  ];
}

export function layOutLimits({ budgets, quotas }: ActionResult<'usage.limits'>, now: number): SpanLine[] {
  const createLine = (name: string, share: number, detail: string): SpanLine => {
    const role: ColorRole = share >= 1 ? 'failure' : share >= WARNING_SHARE ? 'attention' : 'good';
    const filled = formatGauge(share, GAUGE_WIDTH);
    return [
      { text: `${fitText(formatSingleLine(name), LIMIT_NAME_WIDTH)} ` },
      { text: filled, role },
      { text: GLYPHS.separator.repeat(GAUGE_WIDTH - filled.length), role: 'border' },
      { text: `${Math.floor(share * 100 + 1e-9)}%`.padStart(6), role },
      { text: `  ${detail}`, role: 'muted' },
    ];
  };
  const lines = [
    ...budgets.map(({ scope, name, share, spent, limit }) =>
      createLine(`${scope === 'pane' ? '@' : ''}${name} budget`, share, `${spent} of ${limit}`),
    ),
    ...quotas.map(({ agent, window, usedPercent, resetsAt }) =>
      createLine(
        `${agent} ${window} quota`,
        usedPercent / 100,
        resetsAt ? formatQuotaReset(resetsAt, now) : '',
      ),
    ),
  ];
  return lines.length > 0 ? [createHeading('Limits'), ...lines] : [];
}

export function layOutCoordinationCost(
  threads: readonly ThreadUsageReport[],
  total: UsageTotals,
  width: number,
): SpanLine[] {
  const { atLeast, arrow } = GLYPHS;
  const title = 'What coordination cost';
  if (threads.length === 0) return [createHeading(title, "nothing: no agent's message has started a turn")];
  const sum = sumTotals(threads);
  const share = Math.round((100 * (countUncachedTokens(sum) ?? 0)) / (countUncachedTokens(total) || 1));
  const createLine = (name: string, totals: UsageTotals, style: Omit<TextSpan, 'text'> = {}): SpanLine =>
    createTableLine(
      name,
      [formatTokens(countUncachedTokens(totals)), formatEstimatedCost(totals, atLeast)],
      style,
      width,
    );
  const remainingThreads = threads.slice(MAX_THREAD_COUNT);
  return [
    createTableLine(title, ['tokens', 'cost'], { role: 'accent', bold: true }, width),
    createLine(`Turns that agents' messages started: ${share}% of the tokens`, sum, { bold: true }),
    ...threads
      .slice(0, MAX_THREAD_COUNT)
      .map((entry) =>
        createLine(`${entry.thread} @${entry.from} ${arrow} @${entry.to}: ${entry.text}`, entry),
      ),
    ...(remainingThreads.length > 0
      ? [
          createLine(`${remainingThreads.length} more threads`, sumTotals(remainingThreads), {
            role: 'muted',
          }),
        ]
      : []),
  ];
}
