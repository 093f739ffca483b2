import { type Authority, type DeferralReason, MAX_TEXT_BYTES } from '../../agents/contract';
import { isHumanAddress, normalizeName } from '../../workspace/pane-names';

/** A `notice` is from huddle to an agent. Like an `fyi`, it starts no turn. */
export type MessageKind = 'plain' | 'ask' | 'fyi' | 'plan' | 'notice';

export type DeclineReason = {
  readonly reason: "receiver's policy" | 'the human' | 'the receiver';
  readonly detail?: string;
};

export type DeliveryFailure = {
  readonly reason:
    | 'no such pane'
    | 'pane exited'
    | 'route failed'
    | 'left in the input box'
    | 'no receipt'
    | 'refused';
  readonly detail?: string;
};

export type MessageStatus =
  | { readonly state: 'sending' }
  /** `blockedBy` is the id of the sender's earlier held message, which this one must not overtake. */
  | ({ readonly state: 'deferred'; readonly blockedBy?: number } & DeferralReason)
  | { readonly state: 'delivered'; readonly evidence: string }
  | ({ readonly state: 'declined' } & DeclineReason)
  | ({ readonly state: 'undelivered' } & DeliveryFailure);

export type MessageState = MessageStatus['state'];

/**
 * A sender or recipient. The pane id is its identity, and `name` is for display. The human, a script and an unknown
 * name have no pane id.
 */
export type MessageAddress = { readonly name: string; readonly paneId?: string };

export type ThreadPosition = {
  /** The id of the first message in the thread. */
  readonly threadId: number;
  /**
   * The count of consecutive messages between panes with no human prompt, up to this one. 0 if the sender is not a
   * pane.
   */
  readonly hopCount: number;
};

/** The fields of a message, other than its status, that delivery and the human change. */
export type MessageTracking = {
  /** How many times it has been written to its recipient. */
  readonly dispatchCount: number;
  /** The human exempted it from holds and limits. */
  readonly isReleased?: boolean;
  /** The status bar no longer counts it. */
  readonly isDismissed?: boolean;
  /** A failure notice has been queued for the sender. */
  readonly isSenderNotified?: boolean;
};

/** One text from one sender to one recipient. */
export type Message = ThreadPosition &
  MessageTracking & {
    readonly id: number;
    /** A random value that appears only in the payload, so a receipt cannot be guessed. */
    readonly receiptToken: string;
    readonly from: MessageAddress;
    readonly to: MessageAddress;
    readonly authority: Authority;
    readonly kind: MessageKind;
    readonly text: string;
    readonly status: MessageStatus;
    readonly createdAt: number;
    readonly changedAt: number;
    /** Set for a `plan`: its author's name, the user's note, and whether it may join a running turn. */
    readonly approval?: { readonly authorName: string; readonly note: string; readonly isUrgent: boolean };
    /** It is from a planner to a builder. Stored, so that the hold outlasts a rename or the planner's closing. */
    readonly requiresApprovedPlan?: boolean;
  };

export type MessageHistoryEntry = {
  readonly at: number;
  readonly state: MessageState;
  readonly reason: string;
};

export const TEXT_TOO_LONG_ERROR = `The message is over ${MAX_TEXT_BYTES / 1024} KB: put it in a file and send the path.`;

export const IN_FLIGHT_STATUS: MessageStatus = { state: 'deferred', reason: "in the agent's queue" };

export function formatMessageId(id: number): string {
  return `m${id}`;
}

export function parseMessageId(label: string): number {
  return Number(label.replace(/^m/i, ''));
}

export function getPaneAddress({ id, name }: { readonly id: string; readonly name: string }): MessageAddress {
  return { name, paneId: id };
}

/** A pane is identified by its id, and any other address by its name. */
export function getAddressKey({ name, paneId }: MessageAddress): string {
  return paneId ?? `@${normalizeName(name)}`;
}

export function isSameAddress(first: MessageAddress, second: MessageAddress): boolean {
  return getAddressKey(first) === getAddressKey(second);
}

/** Whether `message` is a note that the human has not read. */
export function isUnread(message: Message): boolean {
  return isUnsettled(message) && isHumanAddress(message.to.name);
}

export function isUnsettled({ status }: Message): boolean {
  return status.state === 'sending' || status.state === 'deferred';
}

export function hasFailed({ status }: Message): boolean {
  return status.state === 'declined' || status.state === 'undelivered';
}

export function isInFlight({ status }: Message): boolean {
  return status.state === 'deferred' && status.reason === "in the agent's queue";
}

export function isPassiveMessage({ kind }: Message): boolean {
  return kind === 'fyi' || kind === 'notice';
}

/** Whether the status bar counts `message`. */
export function needsAttention(message: Message): boolean {
  return message.kind !== 'notice' && message.status.state !== 'delivered' && !message.isDismissed;
}

/** The reason of `status` with its detail, or the evidence if it is `delivered`. */
export function formatStatusReason(status: MessageStatus): string {
  if (status.state === 'sending') return '';
  if (status.state === 'delivered') return status.evidence;
  return status.detail ? `${status.reason}: ${status.detail}` : status.reason;
}

export function isSameStatus(a: MessageStatus, b: MessageStatus): boolean {
  if (a.state === 'deferred' && b.state === 'deferred' && a.blockedBy !== b.blockedBy) return false;
  return a.state === b.state && formatStatusReason(a) === formatStatusReason(b);
}
