import { formatBudgetPercent, isBudgetExhausted, WARNING_SHARE } from '../../../features/usage/budget';
import { formatEstimatedCost } from '../../../features/usage/format';
import { listCurrentQuotas } from '../../../features/usage/quotas';
import { countUncachedTokens, type UsageTotals } from '../../../features/usage/usage-totals';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { formatTokens } from '../../../lib/text/format';
import type { PaneSummary } from '../../store/snapshot';
import { formatSparkline } from '../../text/charts';
import type { RowSegment, TextSpan } from '../../text/spans';
import { GLYPHS } from '../../theme/glyphs';
import type { ColorRole } from '../../theme/resolved-theme';

/** Excludes cache reads. */
export function formatTokenCount(totals: UsageTotals): string {
  const tokenCount = countUncachedTokens(totals);
  const isLowerBound = totals.lowerBound !== null && tokenCount !== null;
  return `${isLowerBound ? GLYPHS.atLeast : ''}${formatTokens(tokenCount)} tok`;
}

function createLimitSegments({ usage: { budget }, metadata }: PaneSummary): RowSegment[] {
  const quotaSegments = listCurrentQuotas(metadata, Date.now())
    .filter(({ usedPercent }) => usedPercent >= 100 * WARNING_SHARE)
    .map(({ window, usedPercent }): RowSegment => {
      const text = `${GLYPHS.warning} ${formatSingleLine(window, 20)} quota ${Math.floor(usedPercent)}% `;
      return { rank: 2.5, spans: [{ text, role: 'attention' }] };
    });
  if (!budget || budget.share < WARNING_SHARE) return quotaSegments;
  const createSpans = (label: string): TextSpan[] => [
    {
      text: `${GLYPHS.warning} ${label} ${formatBudgetPercent(budget)} `,
      role: isBudgetExhausted(budget) ? 'failure' : 'attention',
    },
  ];
  const label = budget.scope === 'pane' ? 'budget' : 'workspace budget';
  return [{ rank: 2.5, spans: createSpans(label), shortSpans: createSpans('budget') }, ...quotaSegments];
}

/** The tokens, cost, context and limits on a frame's bottom edge. */
export function createUsageSegments(pane: PaneSummary): RowSegment[] {
  const { usage, metadata } = pane;
  const { separator, atLeast } = GLYPHS;
  const createSegment = (rank: number, text: string | false, role: ColorRole = 'muted'): RowSegment => ({
    rank,
    spans: text ? [{ text: `${text} `, role }] : [],
  });
  const contextFraction = metadata.context?.size ? metadata.context.used / metadata.context.size : undefined;
  return [
    createSegment(0, ` ${formatTokenCount(usage)}`),
    createSegment(5, Boolean(usage.cacheRead) && `+ ${formatTokens(usage.cacheRead)} cached`),
    createSegment(3, usage.total !== null && `${separator} ${formatEstimatedCost(usage, atLeast)}`),
    createSegment(
      4,
      contextFraction !== undefined && `${separator} context ${Math.round(100 * contextFraction)}%`,
      (contextFraction ?? 0) >= WARNING_SHARE ? 'attention' : 'muted',
    ),
    createSegment(6, formatSparkline(usage.tokenRates), 'busy'),
    ...createLimitSegments(pane),
  ];
}
