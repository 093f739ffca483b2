import { join } from 'node:path';
import type { Services } from '../actions/services';
import { CheckingService } from '../features/claims/checking-service';
import { ClaimService } from '../features/claims/claim-service';
import { SignOffService } from '../features/claims/sign-off-service';
import { SnapshotStore } from '../features/claims/snapshot-store';
import { SourceWatcher } from '../features/claims/source-watcher';
import { verificationCodec } from '../features/claims/verification-codec';
import { VerificationService } from '../features/claims/verification-service';
import { ApprovalService } from '../features/requests/approval-service';
import { openBuilderReports } from '../features/requests/builder-reports';
import { ForwardingService } from '../features/requests/forwarding-service';
import { PlanService } from '../features/requests/plan-service';
import { ProgressService } from '../features/requests/progress-service';
import { IdleNotifier } from '../features/tasks/idle-notifier';
import { TaskBoard } from '../features/tasks/task-board';
import { TaskRepository } from '../features/tasks/task-repository';
import { TaskService } from '../features/tasks/task-service';
import { LaunchService } from '../features/teams/launch-service';
import { TeamRepository } from '../features/teams/team-repository';
import { TeamService } from '../features/teams/team-service';
import { AccountRepository } from '../features/usage/account-repository';
import { BudgetService } from '../features/usage/budget-service';
import { UsageRepository } from '../features/usage/usage-repository';
import { UsageService } from '../features/usage/usage-service';
import type { PaneSupervisor } from '../panes/pane-supervisor';
import { openCollection } from '../storage/collection';
import type { Database } from '../storage/database';

/** The services that most features depend on. */
type CoreServices = Pick<
  Services,
  | 'paths'
  | 'settings'
  | 'paneRegistry'
  | 'messageRepository'
  | 'deliveryRouter'
  | 'messageService'
  | 'requestService'
> & { readonly database: Database };

export function createRequestServices({
  database,
  paneRegistry,
  messageRepository,
  deliveryRouter,
  messageService,
  requestService,
}: CoreServices) {
  const builderReports = openBuilderReports(database);
  const approvalService = new ApprovalService(
    requestService,
    messageRepository,
    deliveryRouter,
    messageService,
    paneRegistry,
  );
  return {
    approvalService,
    planService: new PlanService(requestService, messageRepository, builderReports),
    forwardingService: new ForwardingService(
      approvalService,
      requestService,
      messageRepository,
      messageService,
      paneRegistry,
    ),
    progressService: new ProgressService(
      builderReports,
      requestService,
      messageRepository,
      messageService,
      paneRegistry,
    ),
  };
}

export function createUsageServices({ database, settings, paneRegistry, messageRepository }: CoreServices) {
  const accountRepository = new AccountRepository(database);
  const usageService = new UsageService(
    new UsageRepository(database),
    accountRepository,
    paneRegistry,
    messageRepository,
    settings,
  );
  const getBudget = () => settings.getState().budget;
  return {
    usageService,
    budgetService: new BudgetService(usageService, accountRepository, paneRegistry, getBudget),
  };
}

export function createTaskServices({
  database,
  paneRegistry,
  messageRepository,
  messageService,
}: CoreServices) {
  const taskBoard = new TaskBoard(new TaskRepository(database), paneRegistry, messageService);
  return {
    taskBoard,
    taskService: new TaskService(taskBoard, paneRegistry),
    idleNotifier: new IdleNotifier(database, paneRegistry, messageRepository, messageService),
  };
}

export function createClaimServices({
  database,
  paths,
  paneRegistry,
  messageService,
  requestService,
}: CoreServices) {
  const snapshotStore = new SnapshotStore(join(paths.dataDirectory, 'sources'));
  const claims = openCollection(database, 'claims', verificationCodec);
  const verificationService = new VerificationService(claims, snapshotStore, paneRegistry);
  return {
    verificationService,
    sourceWatcher: new SourceWatcher(verificationService),
    claimService: new ClaimService(verificationService, snapshotStore, paneRegistry, messageService),
    checkingService: new CheckingService(verificationService, snapshotStore),
    signOffService: new SignOffService(verificationService, requestService, paneRegistry, messageService),
  };
}

export function createTeamServices(
  { database, paths, paneRegistry, messageRepository, messageService, requestService }: CoreServices,
  paneSupervisor: PaneSupervisor,
) {
  const launchService = new LaunchService(
    paneSupervisor,
    paneRegistry,
    requestService,
    messageService,
    messageRepository,
  );
  const teamRepository = new TeamRepository(database);
  return {
    launchService,
    teamService: new TeamService(teamRepository, launchService, paneSupervisor, paneRegistry, paths),
  };
}
