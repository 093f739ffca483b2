import { EventEmitter } from 'node:events';
import type { StoreApi } from 'zustand/vanilla';
import type { UsageRecord } from '../../agents/contract';
import { formatSingleLine } from '../../lib/text/escape-characters';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { Settings } from '../../workspace/config/settings';
import type { MessageRepository } from '../messages/delivery/message-repository';
import { formatMessageId, type Message } from '../messages/message';
import type { AccountRepository } from './account-repository';
import { computeModelTotals } from './prices';
import { ThreadAttribution } from './thread-attribution';
import { UsageRecorder } from './usage-recorder';
import type { UsageRepository } from './usage-repository';
import { type ModelTotals, sumTotals, UNKNOWN_TOTALS, type UsageTotals, ZERO_TOTALS } from './usage-totals';

/** A frame's sparkline has one bar for each of this many minutes. */
const RECENT_MINUTE_COUNT = 8;
const MINUTE_MS = 60_000;
const MAX_THREAD_PREVIEW_LENGTH = 200;

export type PaneUsage = UsageTotals & {
  readonly name: string;
  readonly closed: boolean;
  readonly models: readonly ModelTotals[];
};

/** The usage of the turns that one thread's messages started. `from`, `to` and `text` are its first message's. */
export type ThreadUsageReport = UsageTotals & {
  readonly thread: string;
  readonly from: string;
  readonly to: string;
  readonly text: string;
};

/** A running agent that has reported no usage makes the total a lower bound. A plain command uses no tokens. */
function getMissingUsageReason({ capabilities, state }: Pane): string | null {
  return !capabilities.usesModel || state === 'starting' || state === 'exited'
    ? null
    : 'it has reported no usage';
}

/** Records and aggregates the token usage of each pane. Emits `change` when a total may have changed. */
export class UsageService extends EventEmitter<{ change: [] }> {
  readonly #recorder: UsageRecorder;
  readonly #threadAttribution: ThreadAttribution;
  #cachedTotal: UsageTotals | undefined;
  #cachedRecentTokens:
    | { readonly since: number; readonly rows: ReturnType<UsageRepository['sumTokensByInterval']> }
    | undefined;

  constructor(
    private readonly usageRepository: UsageRepository,
    private readonly accounts: AccountRepository,
    private readonly paneRegistry: PaneRegistry,
    private readonly messageRepository: MessageRepository,
    private readonly settings: StoreApi<Settings>,
  ) {
    super();
    this.#recorder = new UsageRecorder(usageRepository, () => this.#invalidateCaches());
    this.#threadAttribution = new ThreadAttribution(messageRepository, paneRegistry);
    settings.subscribe(() => this.#invalidateCaches());
    paneRegistry.on('change', (pane) => {
      this.#cachedTotal = undefined;
      if (accounts.getAccount(pane.id)) accounts.saveAccount(pane);
    });
  }

  /** Call after the stored panes are loaded. If there are none, the first new pane starts an accounting period. */
  start(): void {
    if (this.paneRegistry.all.length === 0) {
      this.paneRegistry.once('add', () => {
        this.accounts.startPeriod();
        this.#invalidateCaches();
      });
    }
    this.#recorder.backfillPrices();
  }

  recordUsage(pane: Pane, records: readonly UsageRecord[]): void {
    this.accounts.saveAccount(pane);
    this.#recorder.recordUsage(pane.id, records, this.#threadAttribution.getThreadId(pane));
    this.#invalidateCaches();
  }

  waitForPrices(): Promise<void> {
    return this.#recorder.waitForPrices();
  }

  getPaneUsage(pane: Pane): PaneUsage {
    const models = this.#getModelTotals(pane.id);
    const emptyTotals = pane.metadata.metering ? ZERO_TOTALS : UNKNOWN_TOTALS;
    const totals = models.length > 0 ? sumTotals(models) : emptyTotals;
    return {
      name: pane.name,
      ...totals,
      lowerBound:
        this.accounts.getLowerBoundReason(pane) ??
        (totals.total === null ? getMissingUsageReason(pane) : null),
      closed: false,
      models,
    };
  }

  /** Returns the workspace's total for the current accounting period. */
  getWorkspaceTotal(): UsageTotals {
    this.#cachedTotal ??= sumTotals(this.#listUsageSince(this.accounts.periodStart));
    return this.#cachedTotal;
  }

  async listPaneUsage(includesPastPeriods: boolean): Promise<PaneUsage[]> {
    await this.waitForPrices();
    return this.#listUsageSince(includesPastPeriods ? 0 : this.accounts.periodStart);
  }

  /** Sorted by descending cost. `text` is empty for a first message that fails `isVisible`. */
  async listThreadUsage(
    includesPastPeriods: boolean,
    isVisible: (message: Message) => boolean,
  ): Promise<ThreadUsageReport[]> {
    await this.waitForPrices();
    const { prices } = this.settings.getState();
    const rows = this.usageRepository.sumByThread(includesPastPeriods ? 0 : this.accounts.periodStart);
    return [...Map.groupBy(rows, ({ thread }) => thread)]
      .map(([threadId, threadRows]) => {
        const firstMessage = this.messageRepository.requireMessage(threadId);
        return {
          thread: formatMessageId(threadId),
          from: firstMessage.from.name,
          to: firstMessage.to.name,
          text: isVisible(firstMessage) ? formatSingleLine(firstMessage.text, MAX_THREAD_PREVIEW_LENGTH) : '',
          ...sumTotals(threadRows.map((row) => computeModelTotals(row.model, row, prices))),
        };
      })
      .sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || (b.total ?? 0) - (a.total ?? 0));
  }

  /** Returns the tokens, excluding cache reads, that `pane` used in each recent minute, oldest first. */
  getRecentTokenRates(pane: Pane): number[] {
    const since = (Math.floor(Date.now() / MINUTE_MS) + 1 - RECENT_MINUTE_COUNT) * MINUTE_MS;
    if (this.#cachedRecentTokens?.since !== since)
      this.#cachedRecentTokens = { since, rows: this.usageRepository.sumTokensByInterval(since, MINUTE_MS) };
    const paneRows = this.#cachedRecentTokens.rows.filter((row) => row.pane === pane.id);
    return Array.from(
      { length: RECENT_MINUTE_COUNT },
      (_, index) => paneRows.find(({ step }) => step === index)?.tokens ?? 0,
    );
  }

  /** Divides the last `spanMs`, by default the whole accounting period, into `stepCount` steps of whole seconds. */
  getTokenHistogram(stepCount: number, spanMs?: number): { stepMs: number; tokens: number[] } {
    const now = Date.now();
    const stepMs = Math.ceil((spanMs ?? now - this.accounts.periodStart) / stepCount / 1000) * 1000 || 1000;
    const since = (Math.floor(now / stepMs) + 1 - stepCount) * stepMs;
    const tokens = Array<number>(stepCount).fill(0);
    for (const row of this.usageRepository.sumTokensByInterval(since, stepMs)) {
      const isInPeriod = this.accounts.getAccount(row.pane)?.periodStart === this.accounts.periodStart;
      if (isInPeriod && row.step < stepCount) tokens[row.step] = (tokens[row.step] ?? 0) + row.tokens;
    }
    return { stepMs, tokens };
  }

  /** Lists the open panes, then the closed panes that used tokens in a period that started at or after `since`. */
  #listUsageSince(since: number): PaneUsage[] {
    const closedPanes = this.accounts
      .listAccountsSince(since)
      .filter(({ id }) => !this.paneRegistry.findById(id))
      .map(({ id, name, lowerBound }): PaneUsage => {
        const models = this.#getModelTotals(id);
        return { name, ...sumTotals(models), lowerBound, closed: true, models };
      });
    const openPanes = this.paneRegistry.all.map((pane) => this.getPaneUsage(pane));
    return [...openPanes, ...closedPanes.filter(({ total }) => total)];
  }

  #getModelTotals(paneId: string): ModelTotals[] {
    const { prices } = this.settings.getState();
    return [...this.usageRepository.getTalliesByModel(paneId)].map(([model, tally]) =>
      computeModelTotals(model, tally, prices),
    );
  }

  #invalidateCaches(): void {
    this.#cachedTotal = undefined;
    this.#cachedRecentTokens = undefined;
    this.emit('change');
  }
}
