import type { Message, ThreadPosition } from './message';

export type ThreadContext = {
  /** The last message that started a turn of the sender. */
  readonly message: Message | undefined;
  /** The times of the human's last prompt to the sender and to the recipient. */
  readonly senderPromptedAt: number;
  readonly recipientPromptedAt: number;
};

/** A pane's new message continues the thread of `message`, unless the human has prompted the sender since. */
export function getThreadPosition({
  message,
  senderPromptedAt,
  recipientPromptedAt,
}: ThreadContext): Partial<ThreadPosition> {
  if (!message || senderPromptedAt > message.changedAt) return { hopCount: 1 };
  const hasHumanIntervened = message.isReleased || recipientPromptedAt > message.createdAt;
  return { threadId: message.threadId, hopCount: hasHumanIntervened ? 1 : message.hopCount + 1 };
}
