import * as z from 'zod';
import type { AgentHost, AgentMetadata } from '../contract';
import {
  getQuotaResetTime,
  OUTAGE_RETRY_MS,
  type OutageReason,
  OutageTracker,
} from '../shared/outage-tracker';
import { type CodexNotification, CodexRateLimits, type CodexTurnError } from './protocol';

type Quotas = NonNullable<AgentMetadata['quotas']>;

/** Longer than the rate-limit retry, because a login needs the user. */
const LOGIN_RETRY_MS = 5 * OUTAGE_RETRY_MS;

const RateLimitsResult = z.object({ rateLimits: CodexRateLimits });
const LoggedOutResult = z.object({ account: z.null(), requiresOpenaiAuth: z.literal(true) });

function formatWindowName(minutes: number | null | undefined): string {
  if (!minutes) return 'quota';
  const hours = Math.round(minutes / 60);
  if (hours === 7 * 24) return 'week';
  if (hours >= 24) return `${Math.round(hours / 24)}d`;
  return minutes < 60 ? `${minutes}m` : `${hours}h`;
}

function convertRateLimits({ primary, secondary }: CodexRateLimits): Quotas {
  return [primary, secondary]
    .flatMap((window) => window ?? [])
    .map(({ usedPercent, windowDurationMins, resetsAt }) => ({
      window: formatWindowName(windowDurationMins),
      usedPercent,
      resetsAt: resetsAt ? resetsAt * 1000 : undefined,
    }));
}

function getOutageReason({ codexErrorInfo }: CodexTurnError): OutageReason | undefined {
  const errorInfo = JSON.stringify(codexErrorInfo ?? '');
  if (/LimitExceeded"|"httpStatusCode":429/.test(errorInfo)) return 'rate limited';
  return /"unauthorized"|"httpStatusCode":401/.test(errorInfo) ? 'logged out' : undefined;
}

/** Tracks the account's quotas, rate limiting and login state. */
export class CodexAccountMonitor {
  #quotas: Quotas = [];
  readonly #outage: OutageTracker;

  constructor(private readonly host: AgentHost) {
    this.#outage = new OutageTracker(host);
  }

  handleNotification({ method, params }: CodexNotification): void {
    if (method === 'account/rateLimits/updated') this.#updateQuotas(params.rateLimits);
    if (method === 'thread/started' || method === 'turn/started') this.host.setState('login', undefined);
    if (method === 'account/updated' && params.authMode) this.#outage.endOutage();
    if (method === 'item/started' && params.item.type !== 'userMessage') this.#outage.endOutage();
    if (method !== 'turn/completed' || !params.turn.error) return;
    const reason = getOutageReason(params.turn.error);
    if (reason) this.#recordOutage(reason, params.turn.error.message);
  }

  /** Inspects the server's `result` for one of the TUI's requests. */
  handleResponse(method: string, result: unknown): void {
    const limits = method === 'account/rateLimits/read' && RateLimitsResult.safeParse(result).data;
    if (limits) this.#updateQuotas(limits.rateLimits);
    if (method !== 'account/read' || !LoggedOutResult.safeParse(result).success) return;
    this.#recordOutage('logged out');
    // The TUI now shows its login prompt, for which it reports no status.
    this.host.setState('login', 'blocked');
  }

  stop(): void {
    this.#outage.stop();
  }

  #updateQuotas(limits: CodexRateLimits): void {
    const quotas = convertRateLimits(limits);
    // Any other `limitId` is the limit of a single model.
    if (quotas.length === 0 || (limits.limitId ?? 'codex') !== 'codex') return;
    this.#quotas = quotas;
    this.host.reportMetadata({ quotas });
  }

  #recordOutage(reason: OutageReason, detail?: string): void {
    const msUntilReset = getQuotaResetTime(this.#quotas) - Date.now();
    // An authentication error can quote the API key, so `detail` is omitted.
    if (reason === 'logged out') this.#outage.beginOutage(reason, { durationMs: LOGIN_RETRY_MS });
    else
      this.#outage.beginOutage(reason, {
        detail,
        durationMs: msUntilReset > 0 ? msUntilReset : OUTAGE_RETRY_MS,
      });
  }
}
