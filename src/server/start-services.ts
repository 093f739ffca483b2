import { maintainClaimBadges } from '../features/claims/claim-badges';
import { startClaimNotifier } from '../features/claims/claim-notifier';
import { connectPanesToRouter } from '../features/messages/delivery/pane-receiver';
import { removePaneDirectories } from '../panes/launch-config';
import { syncArrangement } from '../tui/arrangement';
import { syncDemoHint } from '../tui/demo-hint';
import { trackPaneActivity } from '../tui/pane-activity';
import { trackPeerRequests } from '../tui/peer-requests';
import { syncTerminalColors } from '../tui/terminal-colors';
import { showClaimEvents } from '../tui/toasts/claims';
import { showConfigEvents } from '../tui/toasts/config';
import { showEditConflictEvents } from '../tui/toasts/edit-conflicts';
import { showRequestEvents } from '../tui/toasts/requests';
import { showTeamEvents } from '../tui/toasts/teams';
import { showBudgetEvents } from '../tui/toasts/usage';
import { showWorktreeEvents } from '../tui/toasts/worktrees';
import type { ServerServices } from './create-services';
import { registerPolicies } from './policies';

/** Counts every service's changes in `revision`, from which the screen and the peers' status file refresh. */
function trackRevision(services: ServerServices): void {
  const { revision, paneRegistry, peerService } = services;
  const incrementRevision = (): void => revision.setState((count) => count + 1, true);
  paneRegistry.on('add', incrementRevision).on('change', incrementRevision).on('remove', incrementRevision);
  services.messageRepository.table.on('change', incrementRevision);
  services.requestService.on('change', incrementRevision);
  services.verificationService.on('change', incrementRevision);
  services.taskBoard.on('change', incrementRevision);
  services.budgetService.on('change', incrementRevision);
  revision.subscribe(() => peerService.schedulePublish());
}

/** Subscribes the view to the features' events. It works with no terminal attached. */
function connectView(services: ServerServices): void {
  const { paths, paneRegistry, view } = services;
  showConfigEvents(services.configWatcher, view);
  showRequestEvents(services.requestService, view);
  showClaimEvents(services.sourceWatcher, services.signOffService, view);
  showTeamEvents(services.teamService, services.launchService, view);
  showBudgetEvents(services.budgetService, view);
  showWorktreeEvents(services.worktreeService, view);
  showEditConflictEvents(services.editConflictService, view);
  trackPeerRequests(services.peerService, view);
  syncTerminalColors(paths, paneRegistry, view);
  syncArrangement(paneRegistry, view, services.arrangements);
  trackPaneActivity(paneRegistry, view);
  syncDemoHint(services);
}

/** Connects the services, loads what was stored, and starts delivery. */
export function startServices(services: ServerServices): void {
  const { paths, database, paneRegistry, deliveryRouter, messageService, verificationService } = services;
  connectPanesToRouter(paneRegistry, deliveryRouter);
  registerPolicies(services);
  services.settings.subscribe(() => deliveryRouter.scheduleAllQueues());
  services.budgetService.on('change', () => deliveryRouter.scheduleAllQueues());
  trackRevision(services);

  paneRegistry.loadStoredPanes();
  services.messageRepository.recoverInFlightMessages();
  services.requestService.recoverOpenRequests();
  connectView(services);

  services.configWatcher.start();
  verificationService.start();
  startClaimNotifier(verificationService, database, paneRegistry, messageService);
  maintainClaimBadges(verificationService, paneRegistry);
  services.sourceWatcher.start();
  services.launchService.start();
  services.usageService.start();
  services.taskBoard.start();
  services.editConflictService.start(services.editGuard);
  services.peerService.start();
  paneRegistry.on('remove', (pane) => removePaneDirectories(paths, pane));
  deliveryRouter.scheduleAllQueues();
}
