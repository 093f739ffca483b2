import { formatCost, formatTokens } from '../../lib/text/format';
import type { Budget } from '../../workspace/config/usage-settings';
import { countUncachedTokens, type UsageTotals } from './usage-totals';

/** The used fraction of a budget or quota at which the user is warned. */
export const WARNING_SHARE = 0.8;

/** The usage of a budget, measured against whichever of its token and cost limits is closer. */
export type BudgetUsage = {
  readonly scope: 'pane' | 'workspace';
  readonly share: number;
  /** Formatted for display, as in "$8.10" and "$10.00". */
  readonly spent: string;
  readonly limit: string;
};

/** `grantCount` multiplies the configured limits. */
export function computeBudgetUsage(
  scope: BudgetUsage['scope'],
  totals: UsageTotals,
  { tokens, usd }: Budget = {},
  grantCount = 1,
): BudgetUsage | undefined {
  const compareWithLimit = (
    spent: number | null,
    limit: number | undefined,
    formatAmount: typeof formatCost,
  ) =>
    limit === undefined
      ? undefined
      : {
          scope,
          share: (spent ?? 0) / (limit * grantCount),
          spent: formatAmount(spent),
          limit: formatAmount(limit * grantCount),
        };
  return findTightestBudget([
    compareWithLimit(countUncachedTokens(totals), tokens, (count) => `${formatTokens(count)} tok`),
    compareWithLimit(totals.costUsd, usd, formatCost),
  ]);
}

export function findTightestBudget(
  budgetUsages: readonly (BudgetUsage | undefined)[],
): BudgetUsage | undefined {
  return budgetUsages.filter((budgetUsage) => budgetUsage !== undefined).sort((a, b) => b.share - a.share)[0];
}

export function isBudgetExhausted({ share }: BudgetUsage): boolean {
  return share >= 1;
}

/** Rounds down, so that 100% always means exhausted. */
export function formatBudgetPercent({ share }: BudgetUsage): string {
  return `${Math.floor(share * 100 + 1e-9)}%`;
}
