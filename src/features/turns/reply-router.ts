import { describeError } from '../../lib/errors';
import { formatMentions } from '../../lib/text/format';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import { EVERYONE, isHumanAddress, normalizeName } from '../../workspace/pane-names';
import type { MessageRepository } from '../messages/delivery/message-repository';
import type { MessageService } from '../messages/delivery/message-service';
import { type AddressedText, extractReplyMessages } from '../messages/mentions';
import { getAddressKey, getPaneAddress, type Message, type MessageAddress } from '../messages/message';
import { NO_RECIPIENT_ERROR } from '../messages/recipients';
import { RefusalRecorder } from './refusal-recorder';

function getSentTextKey(recipient: MessageAddress, text: string): string {
  return `${getAddressKey(recipient)} ${text.replaceAll('\r\n', '\n').trim()}`;
}

/** Converts a pane's output into messages: a final reply's `@name` paragraphs, answers to asks, and routed lines. */
export class ReplyRouter {
  /** By pane id: the id of each message that the pane sent in its current turn, keyed by `getSentTextKey`. */
  readonly #sentMessageIds = new Map<string, Map<string, number>>();
  /** By pane id: when the pane last answered its asks. With no entry, asks from before a server restart count too. */
  readonly #asksAnsweredAt = new Map<string, number>();
  readonly #refusalRecorder: RefusalRecorder;

  constructor(
    private readonly messageRepository: MessageRepository,
    private readonly messageService: MessageService,
    private readonly paneRegistry: PaneRegistry,
  ) {
    this.#refusalRecorder = new RefusalRecorder(messageRepository);
    messageService.on('send', (message, text) => this.#recordSentText(message, text));
    messageRepository.table.on('change', (message, previous) => this.#recordUserPrompt(message, previous));
    paneRegistry.on('state', ({ id }, state, previousState) => {
      // An interrupted turn never reports its end, so the start of the next turn clears the entry.
      if (state === 'exited' || (state === 'working' && previousState === 'idle'))
        this.#sentMessageIds.delete(id);
    });
    paneRegistry.on('remove', ({ id }) => this.#asksAnsweredAt.delete(id));
  }

  /** Routes the final `reply` of a turn. */
  routeReply(pane: Pane, reply: string): void {
    pane.lastReply = reply;
    if (!pane.record.spec.readOnly && reply.trim() !== '') {
      for (const paragraph of this.#findMentions(pane, reply)) this.#sendParagraph(pane, paragraph);
      this.#answerAsks(pane, reply);
    }
    this.#sentMessageIds.delete(pane.id);
  }

  /** Routes one `line` of a plain command's output. A command cannot read a notice, so refusals are stored. */
  routeOutputLine(pane: Pane, line: string): void {
    for (const { to, text } of this.#findMentions(pane, line)) {
      const recordRefusal = (recipient: MessageAddress, cause: string): void =>
        this.#refusalRecorder.recordRefusal(getPaneAddress(pane), recipient, text, cause);
      const recipients = this.messageService.resolveRecipients(pane, to);
      if (recipients.length === 0) recordRefusal({ name: EVERYONE }, NO_RECIPIENT_ERROR);
      for (const recipient of recipients) {
        try {
          this.messageService.sendMessage({ from: pane, to: [recipient], text });
        } catch (error) {
          recordRefusal(recipient, describeError(error));
        }
      }
    }
  }

  #sendParagraph(pane: Pane, { to, text }: AddressedText): void {
    const recipients = this.messageService.resolveRecipients(pane, to);
    if (recipients.length === 0) this.#notifyNotSent(pane, to, NO_RECIPIENT_ERROR);
    for (const recipient of recipients) {
      const sentMessageId = this.#sentMessageIds.get(pane.id)?.get(getSentTextKey(recipient, text));
      if (sentMessageId === undefined) this.#sendReply(pane, recipient, text);
      else this.messageService.upgradeMessage(sentMessageId, { kind: 'plain' });
    }
  }

  #answerAsks(pane: Pane, reply: string): void {
    const asks = this.messageRepository.table.listUnansweredAsks(
      pane.id,
      this.#asksAnsweredAt.get(pane.id) ?? 0,
    );
    this.#asksAnsweredAt.set(pane.id, Date.now());
    const askers = asks.map(({ from }) => (from.paneId ? from : from.name));
    for (const asker of this.messageService.resolveRecipients(pane, askers))
      this.#sendReply(pane, asker, reply);
  }

  /** Sends to one recipient at a time, so that one refusal does not affect the other recipients. */
  #sendReply(pane: Pane, recipient: MessageAddress, text: string): void {
    try {
      this.messageService.sendMessage({ from: pane, to: [recipient], text });
    } catch (error) {
      this.#notifyNotSent(pane, [recipient.name], describeError(error));
    }
  }

  #notifyNotSent(pane: Pane, recipientNames: readonly string[], cause: string): void {
    this.messageService.sendNotice(
      pane,
      `The part of your reply for ${formatMentions(recipientNames)} was not sent. ${cause}`,
    );
  }

  #findMentions(pane: Pane, text: string): AddressedText[] {
    return extractReplyMessages(
      text,
      (name) =>
        isHumanAddress(name) ||
        normalizeName(name) === EVERYONE ||
        (this.paneRegistry.findByName(name) ?? pane) !== pane,
    );
  }

  #recordSentText({ id, from, to }: Message, text: string): void {
    const sender = this.paneRegistry.findById(from.paneId);
    // A plain command has no end of turn that would clear its entry.
    if (sender?.capabilities.usesModel)
      this.#sentMessageIds.getOrInsert(sender.id, new Map()).set(getSentTextKey(to, text), id);
  }

  #recordUserPrompt({ to, authority, status, changedAt }: Message, previous: Message | undefined): void {
    const recipient = this.paneRegistry.findById(to.paneId);
    const isNewlyDelivered = status.state === 'delivered' && previous?.status.state !== 'delivered';
    if (recipient && isNewlyDelivered && authority === 'user') recipient.promptedAt = changedAt;
  }
}
