import { formatBudgetPercent } from '../../features/usage/budget';
import type { BudgetService, BudgetWarning } from '../../features/usage/budget-service';
import { showToast, type ViewStore } from '../store/view';

function formatBudgetWarning({ kind, pane, budgetUsage, unpricedModels }: BudgetWarning): string {
  const holder = pane ? `@${pane.name}` : 'The workspace';
  switch (kind) {
    case 'exhausted':
      return `${holder} has spent its ${budgetUsage.limit}: agents' messages now wait for you.`;
    case 'near-limit':
      return `${holder} has used ${formatBudgetPercent(budgetUsage)} of its ${budgetUsage.limit}.`;
    case 'unpriced':
      return `${holder}'s budget cannot count ${unpricedModels.join(', ')}: add its price to the config.`;
  }
}

export function showBudgetEvents(budgetService: BudgetService, view: ViewStore): void {
  budgetService.on('warning', (warning) => showToast(view, formatBudgetWarning(warning), true));
}
