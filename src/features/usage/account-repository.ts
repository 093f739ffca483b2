import type { Pane } from '../../panes/pane';
import { createObjectCodec } from '../../storage/codec';
import { type Collection, openCollection } from '../../storage/collection';
import type { Database } from '../../storage/database';
import type { StoredAccount, StoredAccountingPeriod } from '../../storage/schemas/usage';

/** The stored description of a pane that has used tokens, so that its usage is listed after it closes. */
export type UsageAccount = {
  readonly id: string;
  readonly name: string;
  readonly lowerBound: string | null;
  /** The start of the accounting period in which the pane used tokens. */
  readonly periodStart: number;
};

/** The time from a workspace's first pane to `huddle down`. Totals and budgets cover only the current period. */
type AccountingPeriod = {
  readonly startedAt: number;
  /** The multiplier of each budget that the human has raised, by pane id or `workspace`. */
  readonly grantCounts: Readonly<Record<string, number>>;
};

const accountCodec = createObjectCodec<UsageAccount, StoredAccount>({
  id: 'id',
  name: 'name',
  lowerBound: 'lowerBound',
  periodStart: 'since',
});

const periodCodec = createObjectCodec<AccountingPeriod, StoredAccountingPeriod>({
  startedAt: 'since',
  grantCounts: 'grants',
});

export class AccountRepository {
  readonly #storedAccounts: Collection<UsageAccount>;
  readonly #storedPeriod: Collection<AccountingPeriod>;
  readonly #accounts: Map<string, UsageAccount>;
  #period: AccountingPeriod;

  constructor(database: Database) {
    this.#storedAccounts = openCollection(database, 'accounts', accountCodec);
    this.#storedPeriod = openCollection(database, 'stint', periodCodec);
    this.#accounts = new Map(this.#storedAccounts.all().map((account) => [account.id, account]));
    this.#period = this.#storedPeriod.get('present') ?? { startedAt: 0, grantCounts: {} };
  }

  get periodStart(): number {
    return this.#period.startedAt;
  }

  getAccount(id: string): UsageAccount | undefined {
    return this.#accounts.get(id);
  }

  listAccountsSince(since: number): UsageAccount[] {
    return [...this.#accounts.values()].filter((account) => account.periodStart >= since);
  }

  /**
   * Returns why the pane's usage is a lower bound, or null. The stored reason applies until the agent reports its
   * metering.
   */
  getLowerBoundReason({ id, metadata: { metering } }: Pane): string | null {
    if (metering === undefined) return this.getAccount(id)?.lowerBound ?? null;
    return metering === 'exact' ? null : metering.lowerBound;
  }

  saveAccount(pane: Pane): void {
    const account = {
      id: pane.id,
      name: pane.name,
      lowerBound: this.getLowerBoundReason(pane),
      periodStart: this.periodStart,
    };
    const previous = this.getAccount(pane.id);
    if (previous?.name === account.name && previous.lowerBound === account.lowerBound) return;
    this.#storedAccounts.put(pane.id, account);
    this.#accounts.set(pane.id, account);
  }

  startPeriod(): void {
    this.#savePeriod({ startedAt: Date.now(), grantCounts: {} });
  }

  getGrantCount(holderId: string): number {
    return this.#period.grantCounts[holderId] ?? 1;
  }

  setGrantCount(holderId: string, grantCount: number): void {
    this.#savePeriod({
      ...this.#period,
      grantCounts: { ...this.#period.grantCounts, [holderId]: grantCount },
    });
  }

  #savePeriod(period: AccountingPeriod): void {
    this.#storedPeriod.put('present', period);
    this.#period = period;
  }
}
