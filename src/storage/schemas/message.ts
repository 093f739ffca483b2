export type StoredMessageAddress = { name: string; pane?: string };

export type StoredMessageStatus =
  | { state: 'sending' }
  | {
      state: 'deferred';
      reason:
        | 'starting'
        | "in the agent's queue"
        | 'dialog open'
        | 'draft in the input box'
        | 'not safe to type'
        | 'busy'
        | 'goes with the next turn'
        | 'held'
        | 'thread limit'
        | 'over budget'
        | 'rate limited'
        | 'logged out'
        | 'unread';
      detail?: string;
      blockedBy?: number;
    }
  | { state: 'delivered'; evidence: string }
  | { state: 'declined'; reason: "receiver's policy" | 'the human' | 'the receiver'; detail?: string }
  | {
      state: 'undelivered';
      reason:
        | 'no such pane'
        | 'pane exited'
        | 'route failed'
        | 'left in the input box'
        | 'no receipt'
        | 'refused';
      detail?: string;
    };

export type StoredPlanApproval = { author: string; note: string; now: boolean };

/** A row of `messages`: `text` is a column, and the other keys are the JSON in `data`. */
export type StoredMessage = {
  id: number;
  token: string;
  from: StoredMessageAddress;
  to: StoredMessageAddress;
  authority: 'user' | 'colleague';
  kind: 'plain' | 'ask' | 'fyi' | 'plan' | 'notice';
  text: string;
  status: StoredMessageStatus;
  thread: number;
  hop: number;
  createdAt: number;
  changedAt: number;
  handOvers: number;
  approval?: StoredPlanApproval;
  released?: boolean;
  dismissed?: boolean;
  noticed?: boolean;
  requiresApprovedPlan?: boolean;
};

/** A row of `message_history`. */
export type StoredHistoryEntry = { at: number; state: StoredMessageStatus['state']; reason: string };
