import { UserError } from '../../../lib/errors';
import type { Pane } from '../../../panes/pane';
import type { PaneRegistry } from '../../../panes/pane-registry';
import {
  formatMessageId,
  formatStatusReason,
  hasFailed,
  isUnread,
  isUnsettled,
  type Message,
} from '../message';
import { getAvailableOperations, type MessageOperation } from '../message-operations';
import { createMessageReport, type MessageReport } from '../message-report';
import type { DeliveryRouter } from './delivery-router';
import type { MessageRepository } from './message-repository';
import type { MessageService } from './message-service';

const DISMISSAL_REMARK = 'dismissed by the human';

/** The operations that only the human can apply to a message. Each returns the resulting state. */
export class InboxService {
  constructor(
    private readonly messageRepository: MessageRepository,
    private readonly deliveryRouter: DeliveryRouter,
    private readonly messageService: MessageService,
    private readonly paneRegistry: PaneRegistry,
    /** Whether an attached terminal has the focus. */
    private readonly isUserPresent: () => boolean,
  ) {}

  releaseMessage(id: number): MessageReport {
    return this.#applyOperation(id, 'release', () =>
      this.messageRepository.updateMessage(id, { isReleased: true }, 'released by the human'),
    );
  }

  /** If the recipient has been closed, sends a copy to the pane that now has its name. */
  retryMessage(id: number): MessageReport {
    return this.#applyOperation(id, 'retry', (message) => {
      const pane = this.paneRegistry.findById(message.to.paneId);
      if (!pane) return this.#sendCopy(message, this.paneRegistry.requireByName(message.to.name));
      if (pane.hasExited)
        throw new UserError(`@${pane.name} has exited: restart it first, or redirect the message.`);
      // A retry overrides the inbound policy that declined the message.
      const isReleased = message.isReleased || message.status.state === 'declined';
      return this.messageRepository.setStatus(id, { state: 'sending' }, { isReleased });
    });
  }

  redirectMessage(id: number, paneName: string): MessageReport {
    return this.#applyOperation(id, 'redirect', (message) =>
      this.#sendCopy(message, this.paneRegistry.requireByName(paneName)),
    );
  }

  declineMessage(id: number, note: string | undefined): MessageReport {
    return this.#applyOperation(id, 'decline', () =>
      this.messageRepository.setStatus(id, {
        state: 'declined',
        reason: 'the human',
        detail: note || undefined,
      }),
    );
  }

  dismissMessage(id: number): MessageReport {
    return this.#applyOperation(id, 'dismiss', (message) =>
      this.#markDismissed(message, isUnsettled(message) ? 'dismissed' : DISMISSAL_REMARK),
    );
  }

  /** Removes every undelivered and declined message from the counts. `remark` is added to their histories. */
  dismissFailedMessages(remark = DISMISSAL_REMARK): void {
    // Messages to a pane that has just closed fail in this flush.
    this.deliveryRouter.flush();
    const failedMessages = this.messageRepository.table.list({ attention: true }).filter(hasFailed);
    this.messageRepository.runTransaction(() => {
      for (const message of failedMessages) this.#markDismissed(message, remark);
    });
  }

  /** Returns a message with its history. If the user is present, a note to the human is marked as read. */
  viewMessage(id: number) {
    if (this.isUserPresent() && isUnread(this.messageRepository.requireMessage(id)))
      this.messageRepository.setStatus(id, { state: 'delivered', evidence: 'you read it in the inbox' });
    const message = this.messageRepository.requireMessage(id);
    return {
      ...createMessageReport(message),
      history: this.messageRepository.table.getHistory(id),
      remedies: getAvailableOperations(message),
    };
  }

  #applyOperation(
    id: number,
    operation: MessageOperation,
    update: (message: Message) => Message,
  ): MessageReport {
    const message = this.messageRepository.requireMessage(id);
    if (!getAvailableOperations(message).includes(operation)) {
      const { status } = message;
      throw new UserError(
        `Cannot ${operation} ${formatMessageId(id)}: it is ${status.state} (${formatStatusReason(status)}).`,
      );
    }
    const updatedMessage = this.messageRepository.runTransaction(() => update(message));
    this.deliveryRouter.flush();
    return createMessageReport(this.messageRepository.requireMessage(updatedMessage.id));
  }

  #sendCopy(message: Message, { id: paneId, name }: Pane): Message {
    const { id, from, authority, kind, text, approval, threadId } = message;
    const copy = this.messageService.enqueueMessage({
      from,
      to: { name, paneId },
      authority,
      kind,
      text,
      approval,
      threadId,
    });
    if (copy.id === id) throw new UserError(`${formatMessageId(id)} is already waiting for @${name}.`);
    this.#markDismissed(message, `sent on to @${name} as ${formatMessageId(copy.id)}`);
    return copy;
  }

  /** Also declines an unsettled message, which would otherwise be delivered later without being counted. */
  #markDismissed(message: Message, detail: string): Message {
    const { id } = message;
    return isUnsettled(message)
      ? this.messageRepository.setStatus(
          id,
          { state: 'declined', reason: 'the human', detail },
          { isDismissed: true },
        )
      : this.messageRepository.updateMessage(id, { isDismissed: true }, detail);
  }
}
