import { type DeferralReason, type DeliveryPayload, findReceipts } from '../../../agents/contract';
import { describeError } from '../../../lib/errors';
import { type DeliveryFailure, IN_FLIGHT_STATUS, isInFlight, type Message } from '../message';
import { formatPayload } from '../payload-format';
import {
  type DeliveryLimits,
  decideNextStep,
  type RecipientState,
  selectPiggybackMessages,
} from '../queue-rules';
import type { MessageReceiver } from './message-receiver';
import type { MessageRepository } from './message-repository';

const RECEIPT_TIMEOUT_SECONDS = 15;

export type DeliveryRules = {
  getLimits(): DeliveryLimits;
  getPolicyDeferral(message: Message): DeferralReason | undefined;
};

/** Processes one recipient's queue: decides the next step, commits the statuses, then writes the payload. */
export class DeliveryWorker {
  /** By in-flight message id: the seconds for which the recipient has been idle without acknowledging it. */
  readonly #idleSecondsByMessageId = new Map<number, number>();
  #receiptTimer: NodeJS.Timeout | undefined;
  #isWriting = false;
  #isStopped = false;

  constructor(
    private readonly receiver: MessageReceiver,
    private readonly messageRepository: MessageRepository,
    private readonly rules: DeliveryRules,
  ) {}

  /** Updates the status of every queued message, and dispatches the next batch if there is one. */
  processQueue(): void {
    if (this.#isStopped) return;
    const queue = this.#getQueue();
    if (queue.length > 0) {
      const { statuses, dispatch } = decideNextStep(queue, this.#getRecipientState(), this.rules.getLimits());
      const inFlightMessages = this.messageRepository.runTransaction(() => {
        for (const [id, status] of statuses) this.messageRepository.setStatus(id, status);
        return this.#markInFlight(dispatch?.messages ?? []);
      });
      if (dispatch) void this.#dispatch(inFlightMessages, dispatch.transport);
    }
    this.#scheduleReceiptTimeout();
  }

  takePiggybackMessages(maxCharacters: number): DeliveryPayload | undefined {
    const passiveMessages = selectPiggybackMessages(
      this.#getQueue(),
      this.#getRecipientState(),
      this.rules.getLimits(),
      maxCharacters,
    );
    return passiveMessages.length > 0 ? formatPayload(this.#markInFlight(passiveMessages)) : undefined;
  }

  /** Marks as delivered each message that `text` references with the correct token, if it is to this recipient. */
  acknowledgeDelivery(text: string, evidence: string): void {
    this.messageRepository.runTransaction(() => {
      for (const { id, token } of findReceipts(text)) {
        const message = this.messageRepository.table.get(id);
        if (message?.receiptToken !== token || message.to.paneId !== this.receiver.id) continue;
        // A late receipt must not undo the recipient's own decline.
        const { status } = message;
        if (status.state === 'delivered' || (status.state === 'declined' && status.reason === 'the receiver'))
          continue;
        this.messageRepository.setStatus(id, { state: 'delivered', evidence });
      }
    });
  }

  failInFlightMessages(cause: string): void {
    this.#markUndelivered(this.#getQueue(), { reason: 'route failed', detail: cause });
  }

  /** A write in progress still records its failure after this call. */
  stop(): void {
    this.#isStopped = true;
    this.#cancelReceiptTimeout();
  }

  #cancelReceiptTimeout(): void {
    clearTimeout(this.#receiptTimer);
    this.#receiptTimer = undefined;
  }

  #getQueue(): Message[] {
    return this.messageRepository.table.listUnsettled(this.receiver.id);
  }

  #getRecipientState(): RecipientState {
    const { state, acceptsNotices, inbound, maxCharactersWhileWorking } = this.receiver;
    const transports: Partial<Record<Message['authority'], ReturnType<RecipientState['getTransport']>>> = {};
    return {
      state,
      acceptsNotices,
      inbound,
      maxCharactersWhileWorking,
      getPolicyDeferral: (message) => this.rules.getPolicyDeferral(message),
      getTransport: (authority) =>
        (transports[authority] ??= this.#isWriting
          ? { reason: 'busy' }
          : this.receiver.getTransport(authority)),
    };
  }

  /** Commits the in-flight status before the write, so delivery is at most once. */
  #markInFlight(messages: readonly Message[]): Message[] {
    return this.messageRepository.runTransaction(() =>
      messages.map(({ id, dispatchCount }) => {
        this.#idleSecondsByMessageId.set(id, 0);
        return this.messageRepository.setStatus(id, IN_FLIGHT_STATUS, { dispatchCount: dispatchCount + 1 });
      }),
    );
  }

  async #dispatch(messages: readonly Message[], transport: 'channel' | 'typing'): Promise<void> {
    const payload = formatPayload(messages);
    this.#isWriting = true;
    const failure = await this.receiver
      .writePayload(payload, transport, (evidence) => this.acknowledgeDelivery(payload.text, evidence))
      .catch((error): DeliveryFailure => ({ reason: 'route failed', detail: describeError(error) }));
    this.#isWriting = false;
    if (failure) this.#markUndelivered(messages, failure);
    this.processQueue();
  }

  #markUndelivered(messages: readonly Message[], failure: DeliveryFailure): void {
    this.messageRepository.runTransaction(() => {
      for (const { id } of messages) {
        const currentMessage = this.messageRepository.table.get(id);
        if (currentMessage && isInFlight(currentMessage))
          this.messageRepository.setStatus(id, { state: 'undelivered', ...failure });
      }
    });
  }

  /** Counts one-second ticks instead of elapsed time, so that a system suspend counts as one second. */
  #scheduleReceiptTimeout(): void {
    const inFlightMessages = this.#getQueue().filter(isInFlight);
    if (inFlightMessages.length === 0) this.#idleSecondsByMessageId.clear();
    const { state } = this.receiver;
    if (inFlightMessages.length === 0 || (state !== 'idle' && state !== 'unknown'))
      this.#cancelReceiptTimeout();
    else this.#receiptTimer ??= setTimeout(() => this.#checkReceiptTimeouts(), 1000);
  }

  #checkReceiptTimeouts(): void {
    this.#receiptTimer = undefined;
    const timedOutMessages = this.#getQueue()
      .filter(isInFlight)
      .filter(({ id }) => {
        const idleSeconds = (this.#idleSecondsByMessageId.get(id) ?? 0) + 1;
        this.#idleSecondsByMessageId.set(id, idleSeconds);
        return idleSeconds >= RECEIPT_TIMEOUT_SECONDS;
      });
    this.#markUndelivered(timedOutMessages, { reason: 'no receipt' });
    this.processQueue();
  }
}
