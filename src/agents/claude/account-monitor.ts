import type { AgentHost, AgentMetadata } from '../contract';
import { getQuotaResetTime, OUTAGE_RETRY_MS, OutageTracker } from '../shared/outage-tracker';

/** Tracks the account's quotas, rate limiting and login state. */
export class ClaudeAccountMonitor {
  #quotas: AgentMetadata['quotas'];
  #failedAt = 0;
  readonly #outage: OutageTracker;

  constructor(private readonly host: AgentHost) {
    this.#outage = new OutageTracker(host);
  }

  onQuotas(quotas: AgentMetadata['quotas']): void {
    this.#quotas = quotas;
    this.host.reportMetadata({ quotas });
    if (this.#outage.reason === 'rate limited') this.#beginRateLimit();
  }

  onFailure(error: string): void {
    this.#failedAt = Date.now();
    if (error === 'authentication_failed')
      this.#outage.beginOutage('logged out', { detail: 'run /login in the pane' });
    if (error === 'rate_limit') this.#beginRateLimit();
  }

  onWorking(): void {
    this.#outage.endOutage();
  }

  stop(): void {
    this.#outage.stop();
  }

  #beginRateLimit(): void {
    const endsAt = Math.max(this.#failedAt + OUTAGE_RETRY_MS, getQuotaResetTime(this.#quotas));
    const formattedTime = new Date(endsAt).toLocaleString('en-GB', {
      weekday: 'short',
      hour: '2-digit',
      minute: '2-digit',
    });
    this.#outage.beginOutage('rate limited', {
      detail: `until ${formattedTime}`,
      durationMs: endsAt - Date.now(),
    });
  }
}
