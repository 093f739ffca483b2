import { OUTAGE_RETRY_MS, OutageTracker } from '../shared/outage-tracker';
import type { OpencodeError, OpencodeEvent } from './events';

const RATE_LIMIT_ERROR = /rate.?limit|too many requests|usage (limit|exceeded)|quota|\b429\b/i;

/** Detects rate limiting and logout from opencode's events. */
export class OpencodeOutageTracker extends OutageTracker {
  #model: string | undefined;

  handleEvent({ type, properties }: OpencodeEvent): void {
    if (type === 'session.error') {
      this.#handleError(properties.error);
    } else if (type === 'session.status' && RATE_LIMIT_ERROR.test(properties.status.message ?? '')) {
      this.beginOutage('rate limited');
    } else if (type === 'session.status' && properties.status.type === 'idle') {
      // An interruption between two retries ends the turn with no error.
      if (this.reason === 'rate limited') this.beginOutage(this.reason, { durationMs: OUTAGE_RETRY_MS });
    } else if (type === 'message.part.updated' && properties.part.type === 'step-start') {
      this.endOutage();
    } else if (type === 'server.instance.disposed') {
      // opencode reloads after a login.
      this.endOutage();
    }
  }

  /** With no provider connected, there is no model to select. */
  handleModelSelection(model: string | undefined): void {
    if (model && model === this.#model) return;
    this.#model = model;
    if (model) this.endOutage();
    else this.beginOutage('logged out');
  }

  #handleError({ name, data }: OpencodeError): void {
    if (name === 'ProviderAuthError' || data.statusCode === 401) this.beginOutage('logged out');
    else if (data.statusCode === 429) this.beginOutage('rate limited', { durationMs: OUTAGE_RETRY_MS });
    else this.endOutage();
  }
}
