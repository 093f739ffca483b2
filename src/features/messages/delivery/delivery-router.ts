import type { DeferralReason } from '../../../agents/contract';
import { formatExistingPanes, isHumanAddress } from '../../../workspace/pane-names';
import type { Message } from '../message';
import type { DeliveryLimits } from '../queue-rules';
import { DeliveryWorker } from './delivery-worker';
import type { MessageReceiver } from './message-receiver';
import type { MessageRepository } from './message-repository';

/** Returns the reason to defer `message`, such as a spent budget. The human can release a deferred message. */
export type DeferralPolicy = (message: Message) => DeferralReason | undefined;

/** Owns one worker for each receiver, and sets the status of messages whose recipient has none. */
export class DeliveryRouter {
  readonly deferralPolicies: DeferralPolicy[] = [];
  readonly #workers = new Map<string, DeliveryWorker>();
  readonly #scheduledPaneIds = new Set<string>();
  #isFlushScheduled = false;
  #isStopped = false;

  constructor(
    private readonly messageRepository: MessageRepository,
    private readonly getLimits: () => DeliveryLimits,
    private readonly getPaneNames: () => readonly string[],
  ) {
    messageRepository.table.on('change', ({ to }) => this.scheduleQueue(to.paneId));
  }

  addReceiver(receiver: MessageReceiver): void {
    const getPolicyDeferral: DeferralPolicy = (message) =>
      this.deferralPolicies.reduce<DeferralReason | undefined>(
        (deferral, policy) => deferral ?? policy(message),
        undefined,
      );
    this.#workers.set(
      receiver.id,
      new DeliveryWorker(receiver, this.messageRepository, { getLimits: this.getLimits, getPolicyDeferral }),
    );
    this.scheduleQueue(receiver.id);
  }

  removeReceiver(paneId: string): void {
    this.#workers.get(paneId)?.stop();
    this.#workers.delete(paneId);
    this.scheduleQueue(paneId);
  }

  getWorker(paneId: string): DeliveryWorker | undefined {
    return this.#workers.get(paneId);
  }

  /** Schedules the queue of `paneId` for the next microtask. The empty id stands for messages without a pane. */
  scheduleQueue(paneId = ''): void {
    this.#scheduledPaneIds.add(paneId);
    if (this.#isFlushScheduled) return;
    this.#isFlushScheduled = true;
    queueMicrotask(() => {
      this.#isFlushScheduled = false;
      this.flush();
    });
  }

  scheduleAllQueues(): void {
    for (const paneId of ['', ...this.#workers.keys()]) this.scheduleQueue(paneId);
  }

  /** Processes the scheduled queues synchronously, so that statuses read afterwards are current. */
  flush(): void {
    for (const paneId of this.#scheduledPaneIds) {
      this.#scheduledPaneIds.delete(paneId);
      if (this.#isStopped) continue;
      const worker = this.#workers.get(paneId);
      if (worker) worker.processQueue();
      else this.#settleUnroutableMessages();
    }
  }

  /** Stops processing without changing any status, so that the next server resumes the queues. */
  stop(): void {
    this.#isStopped = true;
    for (const worker of this.#workers.values()) worker.stop();
  }

  #settleUnroutableMessages(): void {
    const unroutableMessages = this.messageRepository.table
      .listUnsettled()
      .filter(({ to }) => !this.#workers.has(to.paneId ?? ''));
    if (unroutableMessages.length === 0) return;
    this.messageRepository.runTransaction(() => {
      for (const { id, to } of unroutableMessages) {
        if (to.paneId) this.messageRepository.setStatus(id, { state: 'undelivered', reason: 'pane exited' });
        else if (isHumanAddress(to.name))
          this.messageRepository.setStatus(id, { state: 'deferred', reason: 'unread' });
        else {
          const detail = formatExistingPanes(this.getPaneNames());
          this.messageRepository.setStatus(id, { state: 'undelivered', reason: 'no such pane', detail });
        }
      }
    });
  }
}
