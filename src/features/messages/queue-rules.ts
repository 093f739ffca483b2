import type { Authority, DeferralReason } from '../../agents/contract';
import type { InboundPolicy, PaneState } from '../../panes/pane-state';
import {
  formatMessageId,
  getAddressKey,
  isInFlight,
  isPassiveMessage,
  type Message,
  type MessageStatus,
} from './message';

/** The transport that a dispatch would use now, or the reason that none is available. */
export type Transport = 'channel' | 'typing' | DeferralReason;

/** The state of a recipient that the queue rules read. */
export type RecipientState = {
  /** `restarting`: the last process is gone, and the next one has not started yet. */
  readonly state: PaneState | 'restarting';
  readonly acceptsNotices: boolean;
  readonly inbound: Readonly<Record<Authority, InboundPolicy>>;
  /** The maximum length of a message from the user while the recipient is working. */
  readonly maxCharactersWhileWorking?: number;
  /** Returns the reason that a policy, such as a budget, defers `message`. */
  getPolicyDeferral(message: Message): DeferralReason | undefined;
  getTransport(authority: Authority): Transport;
};

export type DeliveryLimits = { readonly hops: number };

export type DeliveryDecision = {
  /** By id: the new status of each message that is not dispatched in this step. */
  readonly statuses: ReadonlyMap<number, MessageStatus>;
  readonly dispatch?: { readonly messages: readonly Message[]; readonly transport: 'channel' | 'typing' };
};

/** Well below the limits of the agents' channels. A single larger message is dispatched alone. */
const MAX_BATCH_CHARACTERS = 64_000;
const MAX_BATCH_MESSAGES = 50;

function getFinalStatus(message: Message, recipient: RecipientState): MessageStatus | undefined {
  if (recipient.state === 'exited' || (recipient.state === 'restarting' && isInFlight(message)))
    return { state: 'undelivered', reason: 'pane exited' };
  if (message.kind === 'notice' && !recipient.acceptsNotices)
    return { state: 'declined', reason: "receiver's policy", detail: 'a plain command takes no notices' };
  if (recipient.inbound[message.authority] === 'refuse' && !message.isReleased && message.kind !== 'notice') {
    return { state: 'declined', reason: "receiver's policy" };
  }
  return undefined;
}

function getHoldReason(
  message: Message,
  recipient: RecipientState,
  limits: DeliveryLimits,
): DeferralReason | undefined {
  if (message.isReleased || message.kind === 'notice') return undefined;
  if (recipient.inbound[message.authority] === 'hold') return { reason: 'held' };
  if (message.hopCount > limits.hops) {
    return { reason: 'thread limit', detail: `${limits.hops} hops with no word from you` };
  }
  return recipient.getPolicyDeferral(message);
}

function exceedsMidTurnLimit({ authority, text, approval }: Message, recipient: RecipientState): boolean {
  const { state, maxCharactersWhileWorking = Infinity } = recipient;
  const characterCount = text.length + (approval?.note.length ?? 0);
  return authority === 'user' && state === 'working' && characterCount > maxCharactersWhileWorking;
}

function getTransportDeferral(message: Message, recipient: RecipientState): DeferralReason | undefined {
  if (recipient.state === 'starting' || recipient.state === 'restarting') return { reason: 'starting' };
  if (recipient.state === 'blocked') return { reason: 'dialog open' };
  if (exceedsMidTurnLimit(message, recipient))
    return { reason: 'busy', detail: 'too long to join a running turn' };
  const transport = recipient.getTransport(message.authority);
  return typeof transport === 'string' ? undefined : transport;
}

function isPlanAwaitingTurnEnd(message: Message, recipient: RecipientState): boolean {
  return message.approval?.isUrgent === false && !message.isReleased && recipient.state === 'working';
}

/** Partitions `queue`, oldest first, into the messages that may be dispatched and the statuses of the others. */
function partitionQueue(queue: readonly Message[], recipient: RecipientState, limits: DeliveryLimits) {
  const statuses = new Map<number, MessageStatus>();
  const eligibleMessages: Message[] = [];
  const blockingHoldBySender = new Map<string, DeferralReason & { blockedBy: number }>();
  for (const message of queue) {
    const senderKey = getAddressKey(message.from);
    const finalStatus = getFinalStatus(message, recipient);
    if (isInFlight(message)) {
      if (finalStatus?.state === 'undelivered') statuses.set(message.id, finalStatus);
    } else if (finalStatus) {
      statuses.set(message.id, finalStatus);
    } else {
      const deferral = getHoldReason(message, recipient, limits) ?? blockingHoldBySender.get(senderKey);
      if (deferral) {
        statuses.set(message.id, { state: 'deferred', ...deferral });
        const blockedDeferral = {
          reason: deferral.reason,
          detail: `behind ${formatMessageId(message.id)}`,
          blockedBy: message.id,
        };
        if (!blockingHoldBySender.has(senderKey)) blockingHoldBySender.set(senderKey, blockedDeferral);
      } else if (isPlanAwaitingTurnEnd(message, recipient)) {
        statuses.set(message.id, { state: 'deferred', reason: 'busy', detail: 'a plan waits its turn' });
      } else {
        eligibleMessages.push(message);
      }
    }
  }
  return { statuses, eligibleMessages };
}

function takeBatch(messages: readonly Message[], maxCharacters = MAX_BATCH_CHARACTERS): Message[] {
  let characterCount = 0;
  return messages.slice(0, MAX_BATCH_MESSAGES).filter((message, index) => {
    characterCount += message.text.length;
    return index === 0 || characterCount <= maxCharacters;
  });
}

function selectNextDispatch(
  eligibleMessages: readonly Message[],
  recipient: RecipientState,
): DeliveryDecision['dispatch'] {
  const userMessages = eligibleMessages.filter(({ authority }) => authority === 'user');
  const colleagueMessages = eligibleMessages.filter(({ authority }) => authority === 'colleague');
  for (const messages of [userMessages, colleagueMessages]) {
    const [first] = messages;
    if (!first || messages.every(isPassiveMessage) || getTransportDeferral(first, recipient)) continue;
    const transport = recipient.getTransport(first.authority);
    if (typeof transport === 'string')
      return { messages: first.authority === 'user' ? [first] : takeBatch(messages), transport };
  }
  return undefined;
}

/** Decides the statuses and the next dispatch for `queue`, a recipient's unsettled messages, oldest first. */
export function decideNextStep(
  queue: readonly Message[],
  recipient: RecipientState,
  limits: DeliveryLimits,
): DeliveryDecision {
  const { statuses, eligibleMessages } = partitionQueue(queue, recipient, limits);
  const hasWakingMessageInFlight = queue.some((message) => isInFlight(message) && !isPassiveMessage(message));
  const dispatch = hasWakingMessageInFlight ? undefined : selectNextDispatch(eligibleMessages, recipient);
  for (const message of eligibleMessages) {
    if (dispatch?.messages.includes(message)) continue;
    const deferral: DeferralReason = isPassiveMessage(message)
      ? { reason: 'goes with the next turn' }
      : (getTransportDeferral(message, recipient) ?? {
          reason: 'busy',
          detail: 'an earlier message is on its way',
        });
    statuses.set(message.id, { state: 'deferred', ...deferral });
  }
  return { statuses, dispatch };
}

/** Selects the passive messages that can join a turn that is already starting, preserving each sender's order. */
export function selectPiggybackMessages(
  queue: readonly Message[],
  recipient: RecipientState,
  limits: DeliveryLimits,
  maxCharacters: number,
): Message[] {
  const blockedSenders = new Set<string>();
  const eligibleMessages = new Set(partitionQueue(queue, recipient, limits).eligibleMessages);
  const passiveMessages = queue.filter((message) => {
    const senderKey = getAddressKey(message.from);
    const canPiggyback =
      eligibleMessages.has(message) && isPassiveMessage(message) && message.text.length <= maxCharacters;
    if (!canPiggyback) blockedSenders.add(senderKey);
    return !blockedSenders.has(senderKey);
  });
  return takeBatch(passiveMessages, maxCharacters);
}
