import { createStore } from 'zustand/vanilla';
import { getAgentByKind, getAgentByProgram } from '../agents';
import { DemoService } from '../demo/demo-service';
import { DraftService } from '../features/drafts/draft-service';
import { EditConflictService } from '../features/edit-conflicts/edit-conflict-service';
import { formatBriefing } from '../features/messages/briefing';
import { DeliveryRouter } from '../features/messages/delivery/delivery-router';
import { InboxService } from '../features/messages/delivery/inbox-service';
import { MessageRepository } from '../features/messages/delivery/message-repository';
import { MessageService } from '../features/messages/delivery/message-service';
import { canReceiveNotices } from '../features/messages/recipients';
import { PeerService } from '../features/peers/peer-service';
import { RequestService } from '../features/requests/request-service';
import { ReplyRouter } from '../features/turns/reply-router';
import { WorktreeService } from '../features/worktrees/worktree-service';
import { EditGuard } from '../panes/edit-guard';
import { buildLaunchConfig, getIdentityVariables } from '../panes/launch-config';
import { paneCodec } from '../panes/pane-codec';
import { PaneRegistry } from '../panes/pane-registry';
import { PaneSupervisor } from '../panes/pane-supervisor';
import { openCollection } from '../storage/collection';
import type { Database } from '../storage/database';
import { BINDABLE_ACTION_NAMES } from '../tui/actions/bindings';
import type { TuiServices } from '../tui/actions/view-action';
import { arrangementCodec } from '../tui/store/arrangement-codec';
import { createViewStore } from '../tui/store/view';
import { ConfigWatcher } from '../workspace/config/config-watcher';
import { DEFAULT_SETTINGS } from '../workspace/config/settings';
import { getWorktreesDirectory, type WorkspacePaths } from '../workspace/paths';
import { createAgentHost } from './agent-host';
import {
  createClaimServices,
  createRequestServices,
  createTaskServices,
  createTeamServices,
  createUsageServices,
} from './feature-services';
import { HookServer } from './hook-server';

export type ServerServices = ReturnType<typeof createServices>;

/** Constructs every service of a workspace. None reads stored panes or starts work until `startServices`. */
export function createServices(
  paths: WorkspacePaths,
  database: Database,
  { log, stopServer }: Pick<TuiServices, 'log' | 'stopServer'>,
) {
  const settings = createStore(() => DEFAULT_SETTINGS);
  const arrangements = openCollection(database, 'view', arrangementCodec);
  const view = createViewStore(arrangements.get('arrangement'));
  const paneRegistry = new PaneRegistry(openCollection(database, 'panes', paneCodec));
  const messageRepository = new MessageRepository(database, (paneId) =>
    canReceiveNotices(paneRegistry.findById(paneId)),
  );
  const deliveryRouter = new DeliveryRouter(messageRepository, settings.getState, () => paneRegistry.names);
  const messageService = new MessageService(messageRepository, deliveryRouter, paneRegistry);
  const requestService = new RequestService(database);
  const core = {
    database,
    paths,
    settings,
    paneRegistry,
    messageRepository,
    deliveryRouter,
    messageService,
    requestService,
  };
  const hostServices = {
    ...core,
    ...createRequestServices(core),
    ...createUsageServices(core),
    replyRouter: new ReplyRouter(messageRepository, messageService, paneRegistry),
    editGuard: new EditGuard(),
    log,
  };
  const hookServer = new HookServer(log);
  const paneSupervisor = new PaneSupervisor(paneRegistry, {
    resolveAgent: (spec, program) => (spec.agent ? getAgentByKind(spec.agent) : getAgentByProgram(program)),
    buildLaunchConfig(pane, invocation) {
      const colleagueNames = paneRegistry.names.filter((name) => name !== pane.name);
      return buildLaunchConfig(paths, pane, invocation, formatBriefing(pane.name, colleagueNames));
    },
    getIdentityVariables: (pane) => getIdentityVariables(paths, pane),
    createAgentHost: (pane, run) => createAgentHost(hostServices, hookServer, pane, run),
  });
  const claimServices = createClaimServices(core);
  const worktreeDirectories = { rootDirectory: paths.root, fallbackDirectory: getWorktreesDirectory() };
  const isWatched = (): boolean => view.getState().isWatched;
  const countPendingRequests = (): number => hostServices.approvalService.listPendingItems().length;
  const services = {
    ...hostServices,
    ...claimServices,
    ...createTaskServices(core),
    ...createTeamServices(core, paneSupervisor),
    paneSupervisor,
    inboxService: new InboxService(
      messageRepository,
      deliveryRouter,
      messageService,
      paneRegistry,
      isWatched,
    ),
    worktreeService: new WorktreeService(worktreeDirectories, paneRegistry, messageService),
    editConflictService: new EditConflictService({
      database,
      paneRegistry,
      messageService,
      verification: claimServices.verificationService,
      rootDirectory: paths.root,
      log,
    }),
    draftService: new DraftService(database),
    peerService: new PeerService(paths, paneRegistry, countPendingRequests, log),
    configWatcher: new ConfigWatcher(paths.configDirectory, settings, BINDABLE_ACTION_NAMES, log),
    revision: createStore(() => 0),
    arrangements,
    view,
    stopServer,
  };
  return { ...services, demoService: new DemoService(database, services) };
}
