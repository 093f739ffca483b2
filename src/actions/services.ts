import type { StoreApi } from 'zustand/vanilla';
import type { CheckingService } from '../features/claims/checking-service';
import type { ClaimService } from '../features/claims/claim-service';
import type { SignOffService } from '../features/claims/sign-off-service';
import type { VerificationService } from '../features/claims/verification-service';
import type { DraftService } from '../features/drafts/draft-service';
import type { EditConflictService } from '../features/edit-conflicts/edit-conflict-service';
import type { DeliveryRouter } from '../features/messages/delivery/delivery-router';
import type { InboxService } from '../features/messages/delivery/inbox-service';
import type { MessageRepository } from '../features/messages/delivery/message-repository';
import type { MessageService } from '../features/messages/delivery/message-service';
import type { PeerService } from '../features/peers/peer-service';
import type { ApprovalService } from '../features/requests/approval-service';
import type { ForwardingService } from '../features/requests/forwarding-service';
import type { PlanService } from '../features/requests/plan-service';
import type { ProgressService } from '../features/requests/progress-service';
import type { RequestService } from '../features/requests/request-service';
import type { IdleNotifier } from '../features/tasks/idle-notifier';
import type { TaskService } from '../features/tasks/task-service';
import type { LaunchService } from '../features/teams/launch-service';
import type { TeamService } from '../features/teams/team-service';
import type { ReplyRouter } from '../features/turns/reply-router';
import type { BudgetService } from '../features/usage/budget-service';
import type { UsageService } from '../features/usage/usage-service';
import type { WorktreeService } from '../features/worktrees/worktree-service';
import type { EditGuard } from '../panes/edit-guard';
import type { PaneRegistry } from '../panes/pane-registry';
import type { PaneSupervisor } from '../panes/pane-supervisor';
import type { Database } from '../storage/database';
import type { ViewStore } from '../tui/store/view';
import type { Settings } from '../workspace/config/settings';
import type { WorkspacePaths } from '../workspace/paths';

/** Everything that an action can reach. */
export type Services = {
  readonly paths: WorkspacePaths;
  readonly database: Database;
  readonly paneRegistry: PaneRegistry;
  readonly paneSupervisor: PaneSupervisor;
  readonly editGuard: EditGuard;
  readonly messageRepository: MessageRepository;
  readonly deliveryRouter: DeliveryRouter;
  readonly messageService: MessageService;
  readonly inboxService: InboxService;
  readonly replyRouter: ReplyRouter;
  readonly requestService: RequestService;
  readonly approvalService: ApprovalService;
  readonly planService: PlanService;
  readonly forwardingService: ForwardingService;
  readonly progressService: ProgressService;
  readonly verificationService: VerificationService;
  readonly claimService: ClaimService;
  readonly checkingService: CheckingService;
  readonly signOffService: SignOffService;
  readonly usageService: UsageService;
  readonly budgetService: BudgetService;
  readonly taskService: TaskService;
  readonly idleNotifier: IdleNotifier;
  readonly teamService: TeamService;
  readonly launchService: LaunchService;
  readonly worktreeService: WorktreeService;
  readonly editConflictService: EditConflictService;
  readonly draftService: DraftService;
  readonly peerService: PeerService;
  readonly view: ViewStore;
  readonly settings: StoreApi<Settings>;
  /** Counts changes to anything that the screen shows. */
  readonly revision: StoreApi<number>;
  /** Tells the screen of a change that panes, messages, requests and usage do not already report. */
  changed(): void;
  /** For the log file: never a secret or a message's text. */
  log(line: string): void;
  /** Ends the server, once the present call has been answered. */
  stopServer(): void;
};
