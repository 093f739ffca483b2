import { OUTAGE_RETRY_MS, type OutageReason, OutageTracker } from '../shared/outage-tracker';

const RATE_LIMIT_ERROR = /\b429\b|RESOURCE_EXHAUSTED|quota|rate.?limit|usage limit/i;
const AUTHENTICATION_ERROR = /\b401\b|UNAUTHENTICATED|API.key.(not valid|invalid|expired)|invalid_grant/i;

/** Defers colleagues' messages after an API error, until the next response or `OUTAGE_RETRY_MS`. */
export class GeminiOutageTracker extends OutageTracker {
  #dialogReason: OutageReason | undefined;

  /** Handles an `error` from the conversation log, which never includes a retry time. */
  handleLoggedError(error: string): void {
    if (!error.includes('API Error')) return;
    if (AUTHENTICATION_ERROR.test(error)) this.beginOutage('logged out', { durationMs: OUTAGE_RETRY_MS });
    else if (RATE_LIMIT_ERROR.test(error)) this.beginOutage('rate limited', { durationMs: OUTAGE_RETRY_MS });
  }

  /**
   * `dialogReason` is the outage that the visible dialog reports. Closing a login dialog ends the outage; closing a
   * quota dialog does not.
   */
  handleDialog(dialogReason: OutageReason | undefined): void {
    if (dialogReason === this.#dialogReason) return;
    if (dialogReason) this.beginOutage(dialogReason);
    else if (this.#dialogReason === 'rate limited')
      this.beginOutage(this.#dialogReason, { durationMs: OUTAGE_RETRY_MS });
    else this.endOutage();
    this.#dialogReason = dialogReason;
  }
}
