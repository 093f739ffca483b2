import type { PaneRegistry } from '../../../panes/pane-registry';
import { isPlannerToBuilder } from '../recipients';
import type { DeferralPolicy } from './delivery-router';
import type { MessageRepository } from './message-repository';

/** Defers colleagues' messages while the recipient is rate limited or logged out. */
export function createAvailabilityPolicy(paneRegistry: PaneRegistry): DeferralPolicy {
  return ({ to, authority }) =>
    authority === 'colleague' ? paneRegistry.findById(to.paneId)?.metadata.unavailable : undefined;
}

/** Holds a planner's messages to its builder until that has received an approved plan. */
export function createPlanApprovalPolicy(
  paneRegistry: PaneRegistry,
  messageRepository: MessageRepository,
): DeferralPolicy {
  return ({ from, to, requiresApprovedPlan }) => {
    const builder = paneRegistry.findById(to.paneId);
    const isSubjectToHold =
      requiresApprovedPlan || isPlannerToBuilder(paneRegistry.findById(from.paneId), builder);
    if (!builder || !isSubjectToHold || messageRepository.table.getLastDeliveredPlan(builder.id))
      return undefined;
    return { reason: 'held', detail: `until @${builder.name} has an approved plan` };
  };
}
