import { EventEmitter } from 'node:events';
import { type Authority, MAX_TEXT_BYTES } from '../../../agents/contract';
import { UsageError, UserError } from '../../../lib/errors';
import { formatMentions } from '../../../lib/text/format';
import type { Pane } from '../../../panes/pane';
import type { PaneRegistry } from '../../../panes/pane-registry';
import {
  EVERYONE,
  HUDDLE,
  HUMAN,
  isHumanAddress,
  normalizeName,
  type SCRIPT,
} from '../../../workspace/pane-names';
import { findDuplicate, getUpgrade } from '../duplicates';
import { parseAddressedText } from '../mentions';
import {
  formatMessageId,
  getAddressKey,
  getPaneAddress,
  isInFlight,
  isSameAddress,
  isUnsettled,
  type Message,
  type MessageAddress,
  type MessageKind,
  TEXT_TOO_LONG_ERROR,
  type ThreadPosition,
} from '../message';
import { canReceiveBroadcast, canSendMessage, isPlannerToBuilder, NO_RECIPIENT_ERROR } from '../recipients';
import { getThreadPosition } from '../thread-position';
import type { DeliveryRouter } from './delivery-router';
import type { MessageRepository, NewMessage } from './message-repository';

/** More than an agent can read, and few enough to scan on every state change. */
const MAX_QUEUE_LENGTH = 1000;

/** An idle agent acknowledges a message within this time, so the sender can be told `delivered` directly. */
const RECEIPT_TIMEOUT_MS = 1500;

export type MessageSender = Pane | typeof HUMAN | typeof SCRIPT | typeof HUDDLE;

export type SendRequest = {
  readonly from: MessageSender;
  /** Names as the sender typed them, or addresses. An address never resolves to a later pane of the same name. */
  readonly to: readonly (string | MessageAddress)[];
  readonly text: string;
  readonly kind?: MessageKind;
  readonly approval?: Message['approval'];
};

type MessageServiceEvents = {
  /** `text` is the sender's own, without footers. For a duplicate, `message` is the one already queued. */
  send: [message: Message, text: string];
};

function getAuthority(sender: MessageSender): Authority {
  return sender === HUMAN ? 'user' : 'colleague';
}

/** Accepts messages: resolves their recipients, enforces the limits, and stores one row for each recipient. */
export class MessageService extends EventEmitter<MessageServiceEvents> {
  /** Each may append a paragraph to a message between two panes, such as the sender's commit. */
  readonly footerProviders: ((from: Pane, to: Pane) => string | undefined)[] = [];

  constructor(
    private readonly messageRepository: MessageRepository,
    private readonly deliveryRouter: DeliveryRouter,
    private readonly paneRegistry: PaneRegistry,
  ) {
    super();
    paneRegistry.on('rename', (pane, previousName) => this.#handleRename(pane, previousName));
  }

  /** Stores a message for every recipient, or for none. Delivery starts after the enclosing transaction commits. */
  sendMessage(request: SendRequest): Message[] {
    const { from, text, kind = 'plain', approval } = request;
    if (text.trim() === '') throw new UsageError('The message is empty: write something after the name.');
    if (kind !== 'plan' && Buffer.byteLength(text) > MAX_TEXT_BYTES) throw new UserError(TEXT_TOO_LONG_ERROR);
    const recipients = this.resolveRecipients(from, request.to);
    this.#requirePermission(from, recipients);
    const sender = typeof from === 'string' ? { name: from } : getPaneAddress(from);
    const authority = getAuthority(from);
    const messages = this.messageRepository.runTransaction(() =>
      recipients.map((to) =>
        this.enqueueMessage({
          from: sender,
          to,
          authority,
          kind,
          approval,
          ...this.#getThreadPosition(from, to),
          text: [text, ...this.#getFooters(from, to)].join('\n\n'),
        }),
      ),
    );
    for (const message of messages) this.emit('send', message, text);
    return messages;
  }

  /** Sends, and resolves to the current states. The sender receives those, so it gets no failure notice. */
  async sendAndGetStatus(request: SendRequest, { awaitReceipt = false } = {}): Promise<Message[]> {
    const ids = this.sendMessage(request).map(({ id }) => id);
    const getMessages = (): Message[] => ids.map((id) => this.messageRepository.requireMessage(id));
    for (const id of ids) this.messageRepository.awaitedMessageIds.add(id);
    try {
      this.deliveryRouter.flush();
      const awaitedMessages = getMessages().filter(
        ({ to }) => this.paneRegistry.findById(to.paneId)?.state === 'idle',
      );
      const hasReceipts = (): boolean =>
        !awaitedMessages.some(({ id }) => isInFlight(this.messageRepository.requireMessage(id)));
      if (awaitReceipt)
        await this.messageRepository.table.waitUntil(hasReceipts, AbortSignal.timeout(RECEIPT_TIMEOUT_MS));
      return getMessages();
    } finally {
      for (const id of ids) this.messageRepository.awaitedMessageIds.delete(id);
    }
  }

  /** Sends `line`, which starts with `@name` mentions. `body` is appended and is not searched for mentions. */
  sendLine(from: MessageSender, line: string, body: string, kind: MessageKind): Promise<Message[]> {
    const { to, text } = parseAddressedText(line);
    return this.sendAndGetStatus({ from, to, text: [text, body].filter(Boolean).join('\n'), kind });
  }

  /** Queues `text` from huddle for the agent's next turn. Does nothing for a plain command. */
  sendNotice(pane: Pane, text: string): void {
    if (pane.capabilities.usesModel)
      this.sendMessage({ from: HUDDLE, to: [getPaneAddress(pane)], text, kind: 'notice' });
  }

  /** Sends `text` from huddle, which starts a turn. Does nothing for a plain command, or a closed or exited pane. */
  wakeAgent(pane: Pane | undefined, text: string): void {
    if (pane?.capabilities.usesModel && !pane.hasExited)
      this.sendMessage({ from: HUDDLE, to: [getPaneAddress(pane)], text });
  }

  /** Stores one message. A duplicate of a queued message is merged into that one, and the stronger kind applies. */
  enqueueMessage(newMessage: NewMessage): Message {
    const queue = this.messageRepository.table
      .listUnsettled()
      .filter(({ to }) => isSameAddress(to, newMessage.to));
    const duplicate = findDuplicate(queue, newMessage);
    if (duplicate) return this.upgradeMessage(duplicate.id, newMessage);
    if (queue.length >= MAX_QUEUE_LENGTH && newMessage.kind !== 'notice') {
      throw new UserError(
        `The queue of @${newMessage.to.name} is full (${MAX_QUEUE_LENGTH} messages): nothing was sent.`,
      );
    }
    const [sender, recipient] = [
      this.paneRegistry.findById(newMessage.from.paneId),
      this.paneRegistry.findById(newMessage.to.paneId),
    ];
    return this.messageRepository.addMessage(
      isPlannerToBuilder(sender, recipient) ? { ...newMessage, requiresApprovedPlan: true } : newMessage,
    );
  }

  /** Gives the message `id` the kind and urgency of `repeat`, if it is unsettled and those are stronger. */
  upgradeMessage(id: number, repeat: Pick<Message, 'kind' | 'approval'>): Message {
    const message = this.messageRepository.requireMessage(id);
    const upgrade = isUnsettled(message) ? getUpgrade(message, repeat) : undefined;
    if (!upgrade) return message;
    return this.messageRepository.updateMessage(
      id,
      upgrade,
      upgrade.kind ? `sent again as ${upgrade.kind}` : 'sent again to go now',
    );
  }

  /** Records that `recipient` will not act on a message that was dispatched to it. */
  declineReceivedMessage(recipient: Pane, id: number, reason: string): Message {
    const { to, dispatchCount } = this.messageRepository.requireMessage(id);
    if (to.paneId !== recipient.id || dispatchCount === 0)
      throw new UserError(`You did not receive ${formatMessageId(id)}.`);
    return this.messageRepository.setStatus(id, {
      state: 'declined',
      reason: 'the receiver',
      detail: reason,
    });
  }

  /** Resolves to the messages `ids` when all are settled, after `timeoutMs`, or when `signal` aborts. */
  async waitUntilSettled(ids: readonly number[], timeoutMs: number, signal: AbortSignal): Promise<Message[]> {
    const getMessages = (): Message[] => ids.map((id) => this.messageRepository.requireMessage(id));
    const deadline = AbortSignal.timeout(Math.ceil(timeoutMs));
    await this.messageRepository.table.waitUntil(
      () => !getMessages().some(isUnsettled),
      AbortSignal.any([signal, deadline]),
    );
    return getMessages();
  }

  /** Expands `@all`, looks up each name, and removes repeats. An unknown name gives an address without a pane id. */
  resolveRecipients(from: MessageSender, to: SendRequest['to']): MessageAddress[] {
    const addresses = to.flatMap((target): MessageAddress | MessageAddress[] => {
      if (typeof target !== 'string') return target;
      if (normalizeName(target) === EVERYONE) return this.#getBroadcastRecipients(from);
      const pane = this.paneRegistry.findByName(target);
      if (pane) return getPaneAddress(pane);
      return { name: isHumanAddress(target) ? HUMAN : target.replace(/^@/, '') };
    });
    return [...new Map(addresses.map((address) => [getAddressKey(address), address])).values()];
  }

  #getBroadcastRecipients(from: MessageSender): MessageAddress[] {
    return this.paneRegistry.all
      .filter((pane) => pane !== from && canReceiveBroadcast(pane, getAuthority(from)))
      .map(getPaneAddress)
      .filter((address) => typeof from === 'string' || canSendMessage(from, address));
  }

  #requirePermission(from: MessageSender, recipients: readonly MessageAddress[]): void {
    if (typeof from !== 'string') {
      const { spec, talksToIds = [] } = from.record;
      if (spec.readOnly) throw new UserError(`@${from.name} is read-only and cannot send messages.`);
      for (const recipient of recipients) {
        if (recipient.paneId === from.id)
          throw new UserError(`@${from.name} is this pane: name a colleague.`);
        if (canSendMessage(from, recipient)) continue;
        const allowedNames = talksToIds.flatMap((id) => this.paneRegistry.findById(id)?.name ?? []);
        throw new UserError(`@${from.name} may only message ${formatMentions([...allowedNames, HUMAN])}.`);
      }
    }
    if (recipients.length === 0) throw new UserError(NO_RECIPIENT_ERROR);
  }

  #getFooters(from: MessageSender, to: MessageAddress): string[] {
    const recipient = this.paneRegistry.findById(to.paneId);
    if (typeof from === 'string' || !recipient) return [];
    return this.footerProviders.flatMap((getFooter) => getFooter(from, recipient) ?? []);
  }

  #getThreadPosition(from: MessageSender, to: MessageAddress): Partial<ThreadPosition> {
    if (typeof from === 'string') return {};
    return getThreadPosition({
      message: this.messageRepository.table.getLastWakingMessage(from.id),
      senderPromptedAt: from.promptedAt,
      recipientPromptedAt: this.paneRegistry.findById(to.paneId)?.promptedAt ?? 0,
    });
  }

  #handleRename(renamedPane: Pane, previousName: string): void {
    const { id, name } = renamedPane;
    this.messageRepository.runTransaction(() => {
      this.messageRepository.table.updatePaneName(id, name);
      for (const pane of this.paneRegistry.all) {
        const subject = pane === renamedPane ? 'You are' : `@${previousName} is`;
        if (!pane.hasExited) this.sendNotice(pane, `${subject} now called @${name}.`);
      }
    });
    this.deliveryRouter.scheduleAllQueues();
  }
}
