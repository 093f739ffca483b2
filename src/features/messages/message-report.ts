import {
  formatMessageId,
  formatStatusReason,
  type Message,
  type MessageKind,
  type MessageState,
} from './message';

/** The form of a message in the output of commands and tools. It never contains the receipt token. */
export type MessageReport = {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  readonly text: string;
  readonly state: MessageState;
  readonly reason: string | null;
  readonly evidence: string | null;
  readonly kind: MessageKind;
  readonly thread: string;
  readonly dismissed: boolean;
  readonly createdAt: string;
  readonly changedAt: string;
};

export function createMessageReport(message: Message): MessageReport {
  const { status } = message;
  return {
    id: formatMessageId(message.id),
    from: message.from.name,
    to: message.to.name,
    text: message.text,
    state: status.state,
    reason: 'reason' in status ? formatStatusReason(status) : null,
    evidence: 'evidence' in status ? status.evidence : null,
    kind: message.kind,
    thread: formatMessageId(message.threadId),
    dismissed: message.isDismissed ?? false,
    createdAt: new Date(message.createdAt).toISOString(),
    changedAt: new Date(message.changedAt).toISOString(),
  };
}

export function formatMessageSummary({ id, to, state, reason }: MessageReport): string {
  return `${id} to @${to}: ${state}${reason ? ` (${reason})` : ''}`;
}
