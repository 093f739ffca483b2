import { hasFailed, isInFlight, isUnsettled, type Message } from './message';

export type MessageOperation = 'release' | 'retry' | 'redirect' | 'decline' | 'dismiss';

const RELEASABLE_REASONS = ['held', 'thread limit', 'over budget', 'rate limited', 'logged out'];

function isReleasable({ status, approval, isReleased }: Message): boolean {
  if (status.state !== 'deferred' || isReleased) return false;
  return (
    RELEASABLE_REASONS.includes(status.reason) || (status.reason === 'busy' && approval?.isUrgent === false)
  );
}

/** The operations that the human can apply to `message` now. An in-flight message allows none. */
export function getAvailableOperations(message: Message): MessageOperation[] {
  if (isInFlight(message)) return [];
  const isWaiting = isUnsettled(message);
  const isFailed = hasFailed(message);
  const availability: Record<MessageOperation, boolean> = {
    release: isReleasable(message),
    retry: isFailed,
    redirect: isWaiting || isFailed,
    decline: isWaiting,
    dismiss: isWaiting || (isFailed && !message.isDismissed),
  };
  return (Object.keys(availability) as MessageOperation[]).filter((operation) => availability[operation]);
}

/** Whether a message is deferred until the human releases it, as opposed to a condition that clears automatically. */
export function isAwaitingDecision({ status, isReleased }: Message): boolean {
  if (status.state !== 'deferred' || isReleased || status.blockedBy !== undefined) return false;
  return ['held', 'thread limit', 'over budget'].includes(status.reason);
}
