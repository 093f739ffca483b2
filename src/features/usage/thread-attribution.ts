import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { MessageRepository } from '../messages/delivery/message-repository';
import { isInFlight, isPassiveMessage, type Message } from '../messages/message';

/** Tracks which message started each pane's current turn, so that the turn's usage is attributed to its thread. */
export class ThreadAttribution {
  readonly #turnStartTimes = new WeakMap<Pane, number>();
  readonly #triggerMessages = new WeakMap<Pane, Message>();

  constructor(messageRepository: MessageRepository, paneRegistry: PaneRegistry) {
    paneRegistry.on('state', (pane, state, previousState) => {
      if (state === 'working' && previousState !== 'blocked') this.#turnStartTimes.set(pane, Date.now());
      if (state === 'starting') this.#triggerMessages.delete(pane);
    });
    messageRepository.table.on('change', (message, previous) => {
      const pane = paneRegistry.findById(message.to.paneId);
      if (!pane || !previous || isPassiveMessage(message)) return;
      const isReceipt = message.status.state === 'delivered' && isInFlight(previous);
      const isInTurn = pane.state === 'working' || pane.state === 'blocked';
      // A message that was dispatched during a turn joined that turn, and is not its trigger.
      const hasJoinedTurn =
        isInTurn && !(isReceipt && previous.changedAt <= (this.#turnStartTimes.get(pane) ?? 0));
      // The dispatch counts too, because a turn's first tokens can be reported before the receipt.
      if (!hasJoinedTurn && (isReceipt || isInFlight(message))) this.#triggerMessages.set(pane, message);
    });
  }

  /** Returns undefined unless another pane's message started the turn and the human has not prompted `pane` since. */
  getThreadId(pane: Pane): number | undefined {
    const trigger = this.#triggerMessages.get(pane);
    return trigger?.from.paneId !== undefined && trigger.changedAt > pane.promptedAt
      ? trigger.threadId
      : undefined;
  }
}
