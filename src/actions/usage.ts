import * as z from 'zod';
import { listSharedQuotas } from '../features/usage/quotas';
import { ALL_CALLERS, defineAction, NO_ARGS, SCREEN_ONLY } from './action';
import { canReadMessage } from './authorization';

/** `all` includes the accounting periods before the current one. */
const PeriodArgs = z.object({ all: z.boolean().default(false) });

export const listUsage = defineAction({
  name: 'usage.list',
  summary: "Show each pane's tokens and cost",
  callers: ALL_CALLERS,
  args: PeriodArgs,
  run: ({ usageService }, { all }) => usageService.listPaneUsage(all),
});

export const listThreadUsage = defineAction({
  name: 'usage.threads',
  summary: 'Show what coordination cost',
  callers: ALL_CALLERS,
  args: PeriodArgs,
  run: ({ usageService }, { all }, { caller }) =>
    usageService.listThreadUsage(all, (message) => canReadMessage(caller, message)),
});

export const listLimits = defineAction({
  name: 'usage.limits',
  summary: 'Show the budgets and quotas',
  callers: ALL_CALLERS,
  args: NO_ARGS,
  run: ({ budgetService, paneRegistry }) => ({
    budgets: budgetService.listBudgets(),
    quotas: listSharedQuotas(paneRegistry.all, Date.now()),
  }),
});

export const chartUsage = defineAction({
  name: 'usage.chart',
  summary: 'Chart the tokens over time',
  callers: SCREEN_ONLY,
  /** Without `spanMs` it covers the whole accounting period. */
  args: z.object({ steps: z.int().min(1), spanMs: z.number().positive().optional() }),
  run: ({ usageService }, { steps, spanMs }) => usageService.getTokenHistogram(steps, spanMs),
});

export const raiseBudget = defineAction({
  name: 'usage.grant',
  summary: 'Raise a spent budget',
  callers: SCREEN_ONLY,
  args: z.object({ name: z.string() }),
  run: ({ budgetService, paneRegistry }, { name }) =>
    budgetService.raiseBudgets(paneRegistry.requireByName(name)),
});

export const usageActions = [listUsage, listThreadUsage, listLimits, chartUsage, raiseBudget];
