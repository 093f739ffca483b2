import type { AgentCapabilities, AgentMetadata, RequestKind } from '../../agents/contract';
import type { MessageReport } from '../../features/messages/message-report';
import type { MessageCounts } from '../../features/messages/message-table';
import type { PendingItem } from '../../features/requests/pending-item';
import type { UsageReport } from '../../features/usage/usage-report';
import type { UsageTotals } from '../../features/usage/usage-totals';
import type { ExitInfo } from '../../panes/pane';
import type { PaneState } from '../../panes/pane-state';
import type { PaneActivity } from './view';

export type PaneSummary = {
  readonly id: string;
  /** The 1-based position in the pane registry, which is also the key that focuses the pane. */
  readonly number: number;
  readonly name: string;
  readonly agent: string;
  readonly capabilities: AgentCapabilities;
  readonly command: string;
  readonly state: PaneState;
  readonly stateSince: number;
  /** Undefined for a dormant pane. */
  readonly exitInfo: ExitInfo | undefined;
  readonly metadata: AgentMetadata;
  readonly badges: readonly string[];
  readonly usage: UsageReport;
  readonly waitingMessages: number;
  readonly request: RequestKind | undefined;
  readonly activity: PaneActivity | undefined;
};

export function needsUser({ request, state }: Pick<PaneSummary, 'request' | 'state'>): boolean {
  return request !== undefined || state === 'blocked';
}

/** Whether the pane is blocked at a dialog that has no request, such as a directory trust prompt. */
export function isBlockedInPane({ request, state }: PaneSummary): boolean {
  return state === 'blocked' && !request;
}

/** The workspace data that the TUI renders. It excludes the panes' output. */
export type WorkspaceSnapshot = {
  readonly workspace: string;
  readonly revision: number;
  readonly now: number;
  readonly panes: readonly PaneSummary[];
  readonly counts: MessageCounts;
  readonly problem: MessageReport | undefined;
  readonly pending: readonly PendingItem[];
  readonly total: UsageTotals;
  /** The messages that the toast is about. */
  readonly toastMessages: readonly MessageReport[];
};
