import type { Pane } from '../../panes/pane';
import type { BudgetUsage } from './budget';
import type { BudgetService } from './budget-service';
import type { PaneUsage, UsageService } from './usage-service';

export type UsageReport = PaneUsage & {
  /** The tokens, excluding cache reads, of each recent minute, oldest first. */
  readonly tokenRates: readonly number[];
  /** Of the budgets that apply to the pane, the one that is closest to its limit. */
  readonly budget: BudgetUsage | null;
};

export function getUsageReport(
  { usageService, budgetService }: { usageService: UsageService; budgetService: BudgetService },
  pane: Pane,
): UsageReport {
  const budget = budgetService.getTightestBudget(pane) ?? null;
  return { ...usageService.getPaneUsage(pane), tokenRates: usageService.getRecentTokenRates(pane), budget };
}
