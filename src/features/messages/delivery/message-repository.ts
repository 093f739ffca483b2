import { randomBytes } from 'node:crypto';
import { UserError } from '../../../lib/errors';
import type { Database } from '../../../storage/database';
import { HUDDLE } from '../../../workspace/pane-names';
import {
  formatMessageId,
  formatStatusReason,
  hasFailed,
  isInFlight,
  isSameStatus,
  type Message,
  type MessageStatus,
  type MessageTracking,
  type ThreadPosition,
} from '../message';
import { MessageTable } from '../message-table';
import { TOKEN_BYTES } from '../payload-format';

export type NewMessage = Pick<
  Message,
  'from' | 'to' | 'authority' | 'kind' | 'text' | 'approval' | 'requiresApprovedPlan'
> &
  Partial<ThreadPosition & Pick<Message, 'status'>>;

export type MessageUpdate = Partial<MessageTracking & Pick<Message, 'kind' | 'approval' | 'text'>>;

/** SQLite's searches stop at a NUL, and its text encoding cannot represent a lone surrogate. */
function sanitizeText(text: string): string {
  return text.replaceAll('\0', '␀').toWellFormed();
}

/** The only writer of message statuses. It also queues the failure notices for senders. */
export class MessageRepository {
  readonly table: MessageTable;
  /** Ids of messages whose sender awaits the result of its send call, and so needs no failure notice. */
  readonly awaitedMessageIds = new Set<number>();

  constructor(
    private readonly database: Database,
    private readonly acceptsNotices: (paneId: string) => boolean,
  ) {
    this.table = new MessageTable(database);
  }

  runTransaction<Result>(callback: () => Result): Result {
    return this.database.transaction(callback);
  }

  requireMessage(id: number): Message {
    const message = this.table.get(id);
    if (!message) throw new UserError(`There is no message ${formatMessageId(id)}.`);
    return message;
  }

  addMessage(newMessage: NewMessage): Message {
    const id = this.table.getNextId();
    const now = Date.now();
    const message: Message = {
      ...newMessage,
      id,
      receiptToken: randomBytes(TOKEN_BYTES).toString('hex'),
      text: sanitizeText(newMessage.text),
      status: newMessage.status ?? { state: 'sending' },
      threadId: newMessage.threadId ?? id,
      hopCount: newMessage.hopCount ?? 0,
      createdAt: now,
      changedAt: now,
      dispatchCount: 0,
    };
    this.table.save(message);
    return message;
  }

  setStatus(id: number, status: MessageStatus, update: MessageUpdate = {}): Message {
    const previous = this.requireMessage(id);
    if (isSameStatus(previous.status, status)) return previous;
    return this.runTransaction(() => {
      const text = update.text === undefined ? previous.text : sanitizeText(update.text);
      const updatedMessage: Message = {
        ...previous,
        status,
        changedAt: Date.now(),
        isDismissed: false,
        ...update,
        text,
      };
      const shouldNotifySender =
        hasFailed(updatedMessage) && !updatedMessage.isSenderNotified && !this.awaitedMessageIds.has(id);
      const message: Message = shouldNotifySender
        ? { ...updatedMessage, isSenderNotified: true }
        : updatedMessage;
      this.table.save(message);
      if (shouldNotifySender || (message.isSenderNotified && status.state === 'delivered'))
        this.#notifySender(message);
      return message;
    });
  }

  updateMessage(id: number, update: MessageUpdate, remark?: string): Message {
    const message = { ...this.requireMessage(id), ...update };
    this.table.save(message, remark);
    return message;
  }

  /** Fails the messages that were in flight when the last server stopped, since their outcome is unknown. */
  recoverInFlightMessages(): void {
    this.runTransaction(() => {
      for (const { id } of this.table.listUnsettled().filter(isInFlight)) {
        this.setStatus(id, { state: 'undelivered', reason: 'no receipt' });
      }
    });
  }

  #notifySender({ id, from, to, status, threadId }: Message): void {
    if (!from.paneId || !this.acceptsNotices(from.paneId)) return;
    const outcome =
      status.state === 'delivered'
        ? 'now delivered. Do not send it again.'
        : `${status.state} (${formatStatusReason(status)}). The human can see that. Do not send it again unless that reason has changed.`;
    const text = `Your message ${formatMessageId(id)} to @${to.name} is ${outcome}`;
    this.addMessage({
      from: { name: HUDDLE },
      to: from,
      authority: 'colleague',
      kind: 'notice',
      text,
      threadId,
    });
  }
}
