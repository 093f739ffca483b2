import type { AgentHost } from '../contract';
import type { CodexPersistentState } from './persistent-state';
import type { CodexNotification, CodexTokenCounts } from './protocol';
import type { CodexThreadRegistry } from './thread-registry';
import { computeUsageDelta } from './usage';

export const INTERRUPTED_RESPONSE_REASON = 'Codex does not count a response that was cut short';
const AUTO_REVIEW_REASON = "Codex does not report its automatic reviewer's requests";

/** Records the usage of every thread in the server, including subagents, title generation and compaction. */
export class CodexUsageTracker {
  readonly #totals = new Map<string, CodexTokenCounts>();
  #lowerBoundReason: string | undefined;

  constructor(
    private readonly host: AgentHost,
    private readonly threads: CodexThreadRegistry,
    private readonly persistentState: CodexPersistentState,
  ) {
    this.#lowerBoundReason = persistentState.values.gap;
    host.reportMetadata({
      metering: this.#lowerBoundReason ? { lowerBound: this.#lowerBoundReason } : 'exact',
    });
  }

  /** Call after `CodexThreadRegistry.handleNotification`. */
  handleNotification(notification: CodexNotification): void {
    if (notification.method === 'item/autoApprovalReview/started') this.markLowerBound(AUTO_REVIEW_REASON);
    if (notification.method === 'turn/completed' && notification.params.turn.status === 'interrupted')
      this.markLowerBound(INTERRUPTED_RESPONSE_REASON);
    if (notification.method === 'turn/started' || notification.method === 'turn/completed')
      this.#persistLowerBound();
    if (notification.method !== 'thread/tokenUsage/updated') return;

    const { threadId, turnId, tokenUsage } = notification.params;
    const thread = this.threads.getOrCreate(threadId);
    const { total, last, modelContextWindow: size } = tokenUsage;
    // An update outside a turn is the historical total of a resumed thread.
    if (thread.turn) {
      const key = `${turnId}:${total.inputTokens}:${total.outputTokens}`;
      this.host.recordUsage(
        computeUsageDelta(this.#totals.get(threadId), tokenUsage, { key, model: thread.model }),
      );
    }
    this.#totals.set(threadId, total);
    if (thread === this.threads.current && size)
      this.host.reportMetadata({ context: { used: last.totalTokens, size } });
  }

  markLowerBound(reason: string): void {
    this.#lowerBoundReason ??= reason;
    this.host.reportMetadata({ metering: { lowerBound: this.#lowerBoundReason } });
    this.#persistLowerBound();
  }

  #persistLowerBound(): void {
    const hasActiveTurn = this.threads.all.some(({ turn }) => turn);
    this.persistentState.update({
      gap: this.#lowerBoundReason ?? (hasActiveTurn ? INTERRUPTED_RESPONSE_REASON : undefined),
    });
  }
}
