import type { DeferralReason } from './messages';

export type ReportedState = 'starting' | 'idle' | 'working' | 'blocked' | 'unknown';

/** Metadata that an adapter reports. Reporting a field as undefined clears it. */
export type AgentMetadata = {
  /** The conversation id. Report it whenever it changes, but only once it can be resumed. */
  readonly conversation?: string;
  /** The mode to show on the pane's frame, such as "plan mode". */
  readonly mode?: string;
  /** A short description of an unavailable integration. */
  readonly warning?: string;
  /** The agent's working directory, if it differs from the pane's. */
  readonly cwd?: string;
  readonly context?: { readonly used: number; readonly size: number };
  /** `exact`, or the reason that usage is only a lower bound. Usage is unknown until this is reported. */
  readonly metering?: 'exact' | { readonly lowerBound: string };
  readonly quotas?: readonly {
    readonly window: string;
    readonly usedPercent: number;
    readonly resetsAt?: number;
  }[];
  /** Colleagues' messages are deferred while this is set. */
  readonly unavailable?: DeferralReason & { readonly reason: 'rate limited' | 'logged out' };
  /** How a read-only launch is enforced. */
  readonly confinement?: 'tool list' | 'sandbox';
  /** The names of the agent's running subagents and teammates. */
  readonly subagents?: readonly string[];
  /** Identifies the session in the agent's native messaging, so that a colleague can map it to this pane. */
  readonly nativeAddress?: { readonly socketPath?: string; readonly registrationPath: string };
  /** The agent's internal task list. */
  readonly tasks?: readonly {
    readonly id: string;
    readonly title: string;
    readonly state: 'open' | 'claimed' | 'done';
    readonly owner?: string;
  }[];
};
