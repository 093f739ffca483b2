import { EventEmitter } from 'node:events';
import type { DeferralReason } from '../../agents/contract';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { Budget } from '../../workspace/config/usage-settings';
import type { Message } from '../messages/message';
import type { AccountRepository } from './account-repository';
import {
  type BudgetUsage,
  computeBudgetUsage,
  findTightestBudget,
  isBudgetExhausted,
  WARNING_SHARE,
} from './budget';
import type { UsageService } from './usage-service';
import type { UsageTotals } from './usage-totals';

/** The key of the workspace's budget among the pane ids in the stored grant counts. */
const WORKSPACE_HOLDER_ID = 'workspace';

export type BudgetWarning = {
  readonly kind: 'exhausted' | 'near-limit' | 'unpriced';
  /** Undefined for the workspace's budget. */
  readonly pane: Pane | undefined;
  readonly budgetUsage: BudgetUsage;
  readonly unpricedModels: UsageTotals['unpriced'];
};

function getWarningKind(
  budgetUsage: BudgetUsage,
  unpricedModels: UsageTotals['unpriced'],
): BudgetWarning['kind'] | undefined {
  if (isBudgetExhausted(budgetUsage)) return 'exhausted';
  if (budgetUsage.share >= WARNING_SHARE) return 'near-limit';
  return unpricedModels.length > 0 ? 'unpriced' : undefined;
}

/** Compares usage with the pane and workspace budgets. Emits each `warning` once for each budget and limit. */
export class BudgetService extends EventEmitter<{ change: []; warning: [warning: BudgetWarning] }> {
  readonly #emittedWarningKeys = new Set<string>();

  constructor(
    private readonly usageService: UsageService,
    private readonly accounts: AccountRepository,
    private readonly paneRegistry: PaneRegistry,
    private readonly getWorkspaceBudget: () => Budget | undefined,
  ) {
    super();
    usageService.on('change', () => this.#handleChange());
  }

  /** Lists the usage of each configured budget: the panes' first, then the workspace's. */
  listBudgets(): (BudgetUsage & { readonly name: string })[] {
    return [
      ...this.paneRegistry.all.map((pane) => ({
        name: pane.name,
        budgetUsage: this.#getPaneBudgetUsage(pane),
      })),
      { name: WORKSPACE_HOLDER_ID, budgetUsage: this.#getWorkspaceBudgetUsage() },
    ].flatMap(({ name, budgetUsage }) => (budgetUsage ? { name, ...budgetUsage } : []));
  }

  /** Of the budgets that apply to `pane`, returns the one that is closest to its limit. */
  getTightestBudget(pane: Pane): BudgetUsage | undefined {
    const workspaceUsage = pane.capabilities.usesModel ? this.#getWorkspaceBudgetUsage() : undefined;
    return findTightestBudget([this.#getPaneBudgetUsage(pane), workspaceUsage]);
  }

  /** Deferral policy: holds a colleague's message to an agent whose own or workspace budget is exhausted. */
  getDeferralReason({ to, authority }: Message): DeferralReason | undefined {
    const pane = this.paneRegistry.findById(to.paneId);
    if (!pane || authority === 'user' || !pane.capabilities.usesModel) return undefined;
    const exhaustedBudget = [this.#getPaneBudgetUsage(pane), this.#getWorkspaceBudgetUsage()].find(
      (budgetUsage) => budgetUsage && isBudgetExhausted(budgetUsage),
    );
    if (!exhaustedBudget) return undefined;
    const holder = exhaustedBudget.scope === 'pane' ? `@${pane.name}` : 'the workspace';
    return { reason: 'over budget', detail: `${holder} has spent its ${exhaustedBudget.limit}` };
  }

  /** Raises each exhausted budget that applies to `pane` to the next multiple of its configured limit. */
  raiseBudgets(pane: Pane): void {
    const usageByHolderId = {
      [pane.id]: this.#getPaneBudgetUsage(pane),
      [WORKSPACE_HOLDER_ID]: this.#getWorkspaceBudgetUsage(),
    };
    for (const [holderId, budgetUsage] of Object.entries(usageByHolderId)) {
      if (!budgetUsage || !isBudgetExhausted(budgetUsage)) continue;
      this.accounts.setGrantCount(
        holderId,
        Math.floor(budgetUsage.share * this.accounts.getGrantCount(holderId)) + 1,
      );
    }
    this.#handleChange();
  }

  #getPaneBudgetUsage(pane: Pane): BudgetUsage | undefined {
    const { budget } = pane.record.spec;
    const grantCount = this.accounts.getGrantCount(pane.id);
    return budget && computeBudgetUsage('pane', this.usageService.getPaneUsage(pane), budget, grantCount);
  }

  #getWorkspaceBudgetUsage(): BudgetUsage | undefined {
    const budget = this.getWorkspaceBudget();
    const grantCount = this.accounts.getGrantCount(WORKSPACE_HOLDER_ID);
    return (
      budget && computeBudgetUsage('workspace', this.usageService.getWorkspaceTotal(), budget, grantCount)
    );
  }

  #handleChange(): void {
    this.emit('change');
    void this.#emitWarnings();
  }

  async #emitWarnings(): Promise<void> {
    await this.usageService.waitForPrices();
    for (const pane of this.paneRegistry.all) {
      const unpricedModels = pane.record.spec.budget?.usd
        ? this.usageService.getPaneUsage(pane).unpriced
        : [];
      this.#emitWarningOnce(pane, this.#getPaneBudgetUsage(pane), unpricedModels);
    }
    const unpricedModels = this.getWorkspaceBudget()?.usd
      ? this.usageService.getWorkspaceTotal().unpriced
      : [];
    this.#emitWarningOnce(undefined, this.#getWorkspaceBudgetUsage(), unpricedModels);
  }

  #emitWarningOnce(
    pane: Pane | undefined,
    budgetUsage: BudgetUsage | undefined,
    unpricedModels: UsageTotals['unpriced'],
  ): void {
    const kind = budgetUsage && getWarningKind(budgetUsage, unpricedModels);
    if (!kind) return;
    const key = [pane?.id ?? WORKSPACE_HOLDER_ID, kind, kind === 'unpriced' ? '' : budgetUsage.limit].join();
    if (this.#emittedWarningKeys.has(key)) return;
    this.#emittedWarningKeys.add(key);
    this.emit('warning', { kind, pane, budgetUsage, unpricedModels });
  }
}
