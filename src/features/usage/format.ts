import { formatAge, formatCost } from '../../lib/text/format';
import type { UsageTotals } from './usage-totals';

const DAY_MS = 86_400_000;

/** Prefixes `formattedCount` with `atLeastSign` if the totals are a lower bound. */
export function formatWithBound(
  formattedCount: string,
  { total, lowerBound }: UsageTotals,
  atLeastSign: string,
): string {
  return `${lowerBound !== null && total !== null ? atLeastSign : ''}${formattedCount}`;
}

/** Prefixes the cost with `~`, or with `atLeastSign` if a part of it is unknown. */
export function formatEstimatedCost(
  { costUsd, lowerBound, unpriced }: UsageTotals,
  atLeastSign: string,
): string {
  const cost = formatCost(costUsd);
  if (costUsd === null) return cost;
  if (lowerBound !== null || unpriced.length > 0)
    return `${atLeastSign}${cost.replace(/^<.*/, formatCost(0))}`;
  return cost.startsWith('<') ? cost : `~${cost}`;
}

/** Uses local time, and adds the weekday if `resetsAt` is a day or more after `now`. */
export function formatQuotaReset(resetsAt: number, now: number): string {
  const weekday = resetsAt - now >= DAY_MS ? 'short' : undefined;
  const time = new Date(resetsAt).toLocaleString('en-GB', { weekday, hour: '2-digit', minute: '2-digit' });
  return `resets ${time}, in ${formatAge(resetsAt - now)}`;
}

/** Returns the footnotes for a table of `rows`. */
export function listUsageFootnotes(rows: readonly (UsageTotals & { readonly name: string })[]): string[] {
  const unpriced = [...new Set(rows.flatMap((row) => row.unpriced))];
  return [
    ...rows.flatMap(({ name, lowerBound }) => (lowerBound ? `${name} is a lower bound: ${lowerBound}` : [])),
    ...rows.flatMap(({ name, thoughts }) =>
      thoughts ? `The total of ${name} also counts ${thoughts} tokens of thoughts.` : [],
    ),
    ...(unpriced.length > 0 ? [`No price is known for ${unpriced.join(', ')}: add it to the config.`] : []),
    'Costs are estimates at list prices, not a bill.',
  ];
}
