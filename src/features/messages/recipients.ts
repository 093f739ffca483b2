import type { Authority } from '../../agents/contract';
import type { Pane } from '../../panes/pane';
import { isHumanAddress, isSameName } from '../../workspace/pane-names';
import type { MessageAddress } from './message';

export const NO_RECIPIENT_ERROR = 'There is no other pane that can take messages.';

/** Whether the `talksTo` list of `sender` allows `recipient`. The human is always allowed. */
export function canSendMessage(sender: Pane | undefined, recipient: MessageAddress): boolean {
  const allowedIds = sender?.record.talksToIds;
  if (!allowedIds) return true;
  return recipient.paneId ? allowedIds.includes(recipient.paneId) : isHumanAddress(recipient.name);
}

/** Whether `@all` includes `pane`: it runs or is about to, signals readiness, and does not refuse `authority`. */
export function canReceiveBroadcast(pane: Pane, authority: Authority): boolean {
  return !pane.hasExited && pane.reportsReadiness && pane.inbound[authority] !== 'refuse';
}

/** Whether `pane` runs a model, or will once its nested agent is restored. A command would take a notice for input. */
export function canReceiveNotices(pane: Pane | undefined): boolean {
  return pane !== undefined && (pane.capabilities.usesModel || pane.record.nestedAgent !== undefined);
}

/**
 * Whether `sender` is a planner and `recipient` one of its builders. The id matches a builder that was renamed.
 * The configured name matches a pane that replaces one, so that neither lifts the hold.
 */
export function isPlannerToBuilder(sender: Pane | undefined, recipient: Pane | undefined): boolean {
  if (sender?.record.spec.role !== 'planner' || !recipient) return false;
  const { forwardToIds = [], spec } = sender.record;
  const configuredNames = spec.forwardTo ?? [];
  return (
    forwardToIds.includes(recipient.id) || configuredNames.some((name) => isSameName(name, recipient.name))
  );
}
