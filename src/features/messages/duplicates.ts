import { isSameAddress, type Message, type MessageKind } from './message';

type MessageContent = Pick<Message, 'from' | 'kind' | 'text' | 'approval'>;

/** A kind has every effect of the kinds that rank below it. A plan is never a duplicate of another kind. */
const KIND_RANKS: Readonly<Record<MessageKind, number>> = { notice: 0, fyi: 0, plain: 1, ask: 2, plan: 3 };

/** Finds the message in one recipient's `queue` that has the sender, text and approval note of `newMessage`. */
export function findDuplicate(queue: readonly Message[], newMessage: MessageContent): Message | undefined {
  // A later notice can supersede an earlier one, so only the newest counts as a duplicate.
  const candidates = newMessage.kind === 'notice' ? queue.slice(-1) : queue;
  return candidates.find(
    ({ from, text, approval }) =>
      text === newMessage.text &&
      approval?.note === newMessage.approval?.note &&
      isSameAddress(from, newMessage.from),
  );
}

/** The fields that `queued` takes from `repeat` if that is the stronger of the two, or else undefined. */
export function getUpgrade(
  queued: Message,
  repeat: Pick<Message, 'kind' | 'approval'>,
): Partial<Pick<Message, 'kind' | 'approval'>> | undefined {
  if (KIND_RANKS[repeat.kind] > KIND_RANKS[queued.kind]) return { kind: repeat.kind };
  return repeat.approval?.isUrgent && !queued.approval?.isUrgent ? { approval: repeat.approval } : undefined;
}
