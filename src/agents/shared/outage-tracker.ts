import type { AgentHost, AgentMetadata } from '../contract';

export type OutageReason = NonNullable<AgentMetadata['unavailable']>['reason'];

/** The duration of an outage with no reported end time. The next message after it probes the API. */
export const OUTAGE_RETRY_MS = 60_000;
/** The maximum delay of `setTimeout`. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** The latest reset time of the exhausted `quotas`, or 0 if none is exhausted. */
export function getQuotaResetTime(quotas: AgentMetadata['quotas'] = []): number {
  return Math.max(0, ...quotas.map(({ usedPercent, resetsAt = 0 }) => (usedPercent >= 100 ? resetsAt : 0)));
}

/** Tracks a period in which the model API rejects requests, during which colleagues' messages are deferred. */
export class OutageTracker {
  reason: OutageReason | undefined;
  #detail: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly host: AgentHost) {}

  /** Without `durationMs`, the outage lasts until `endOutage`. */
  beginOutage(
    reason: OutageReason,
    { detail, durationMs }: { detail?: string; durationMs?: number } = {},
  ): void {
    this.stop();
    if (durationMs !== undefined)
      this.#timer = setTimeout(() => this.endOutage(), Math.min(durationMs, MAX_TIMER_MS));
    if (reason === this.reason && detail === this.#detail) return;
    this.reason = reason;
    this.#detail = detail;
    this.host.reportMetadata({ unavailable: { reason, detail } });
  }

  endOutage(): void {
    if (!this.reason) return;
    this.stop();
    this.reason = undefined;
    this.host.reportMetadata({ unavailable: undefined });
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}
