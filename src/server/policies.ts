import {
  createAvailabilityPolicy,
  createPlanApprovalPolicy,
} from '../features/messages/delivery/deferral-policies';
import type { ServerServices } from './create-services';

/** Every policy that a feature imposes on another. In each list, the first that applies wins. */
export function registerPolicies({
  paneRegistry,
  deliveryRouter,
  messageRepository,
  budgetService,
  messageService,
  paneSupervisor,
  editGuard,
  worktreeService,
  editConflictService,
}: ServerServices): void {
  deliveryRouter.deferralPolicies.push(createAvailabilityPolicy(paneRegistry));
  deliveryRouter.deferralPolicies.push(createPlanApprovalPolicy(paneRegistry, messageRepository));
  deliveryRouter.deferralPolicies.push((message) => budgetService.getDeferralReason(message));
  messageService.footerProviders.push((sender, recipient) =>
    worktreeService.getMessageFooter(sender, recipient),
  );
  paneSupervisor.beforeCreateHooks.push((...args) => worktreeService.provisionWorktree(...args));
  paneSupervisor.beforeSpawnHooks.push((pane, env, signal) =>
    worktreeService.setUpWorktree(pane, env, signal),
  );
  editGuard.rules.push((pane, path) => editConflictService.checkOwnership(pane, path));
}
