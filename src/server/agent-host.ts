import type { Services } from '../actions/services';
import type { AgentHost } from '../agents/contract';
import { pressKeyGuarded } from '../features/messages/delivery/guarded-typing';
import { hasFailed } from '../features/messages/message';
import { createMessageReport, formatMessageSummary } from '../features/messages/message-report';
import type { ReplyRouter } from '../features/turns/reply-router';
import type { EditGuard } from '../panes/edit-guard';
import type { Pane, PaneRun } from '../panes/pane';
import type { HookServer } from './hook-server';

type AgentHostServices = Pick<
  Services,
  'paneRegistry' | 'deliveryRouter' | 'messageService' | 'requestService' | 'approvalService' | 'usageService'
> & {
  readonly replyRouter: ReplyRouter;
  readonly editGuard: EditGuard;
  log(line: string): void;
};

/** Creates the interface through which one run of an agent reaches the workspace's services. */
export function createAgentHost(
  services: AgentHostServices,
  hookServer: HookServer,
  pane: Pane,
  { ended }: PaneRun,
): AgentHost {
  const {
    paneRegistry,
    deliveryRouter,
    messageService,
    replyRouter,
    requestService,
    approvalService,
    usageService,
    editGuard,
    log,
  } = services;
  const createRequest = requestService.createRequestScope(pane, ended);

  /** Ignores calls after `ended` is aborted. A late event would otherwise change the next run's state. */
  function ignoreAfterRunEnd<Args extends unknown[], Result>(callback: (...args: Args) => Result) {
    return (...args: Args): Result | undefined => (ended.aborted ? undefined : callback(...args));
  }

  return {
    screen: pane.terminal.emulator,
    hasTypedSinceEnter: () => pane.keyboard.hasTypedSinceEnter,
    waitForTypingEnd: () => pane.keyboard.waitForUnlock(),
    setState: ignoreAfterRunEnd((source, state) => pane.setReportedState(source, state)),
    reportMetadata: ignoreAfterRunEnd((metadata) => pane.updateMetadata(metadata)),
    scheduleDelivery: () => deliveryRouter.scheduleQueue(pane.id),
    acknowledgeDelivery: (text, evidence) =>
      deliveryRouter.getWorker(pane.id)?.acknowledgeDelivery(text, evidence),
    failInFlightMessages: ignoreAfterRunEnd((cause) =>
      deliveryRouter.getWorker(pane.id)?.failInFlightMessages(cause),
    ),
    takePiggybackMessages: ignoreAfterRunEnd((maxCharacters) =>
      deliveryRouter.getWorker(pane.id)?.takePiggybackMessages(maxCharacters),
    ),
    endTurn: ignoreAfterRunEnd((reply) => replyRouter.routeReply(pane, reply)),
    routeOutputLine: ignoreAfterRunEnd((line) => replyRouter.routeOutputLine(pane, line)),
    createRequest: createRequest,
    pressKey: (key, isExpectedScreen) =>
      pressKeyGuarded(pane, key, () => !ended.aborted && isExpectedScreen()),
    relayAnswer: (spec, answer) => void approvalService.relayAnswer(pane, spec, answer),
    recordUsage: (records) => usageService.recordUsage(pane, records),
    listColleagues: () =>
      paneRegistry.all
        .filter((otherPane) => otherPane !== pane)
        .map(({ name, agent, state, metadata: { nativeAddress } }) => ({
          name,
          agent,
          state,
          nativeAddress,
        })),
    sendMessage: async (to, text) =>
      (await messageService.sendAndGetStatus({ from: pane, to: [to], text }, { awaitReceipt: true })).map(
        (message) => ({
          hasFailed: hasFailed(message),
          summary: formatMessageSummary(createMessageReport(message)),
        }),
      ),
    getEditRefusal: (path) => editGuard.getRefusal(pane, path),
    recordEdit: ignoreAfterRunEnd((path) => void editGuard.emit('edit', pane, path)),
    serveHttp: (handler) => hookServer.registerHandler(pane.secret, handler, ended),
    log: (line) => log(`${pane.name}: ${line}`),
  };
}
