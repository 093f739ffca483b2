import { once } from 'node:events';
import type { Message } from '../features/messages/message';
import { createMessageReport } from '../features/messages/message-report';
import { formatRequestId, type Request } from '../features/requests/request';
import type { Pane } from '../panes/pane';
import { ALL_CALLERS, defineAction, NO_ARGS, SCREEN_ONLY } from './action';
import { canReadMessage, canReadRequest } from './authorization';
import { createPaneReport } from './panes';

export const detachTerminal = defineAction({
  name: 'detach',
  summary: 'Detach, leaving everything running',
  callers: SCREEN_ONLY,
  args: NO_ARGS,
  keys: ['d'],
  hint: 'detach',
  run: (_services, _args, { caller }) =>
    caller.terminal.leave({ message: 'Detached. The panes go on running: huddle attach returns to them.' }),
});

export const stopWorkspace = defineAction({
  name: 'workspace.down',
  summary: 'End the workspace',
  callers: ['screen', 'script'],
  args: NO_ARGS,
  async run({ paneRegistry, paneSupervisor, inboxService, stopServer }) {
    await Promise.all(paneRegistry.all.map((pane) => paneSupervisor.closePane(pane)));
    inboxService.dismissFailedMessages('dismissed by huddle down');
    stopServer();
  },
});

const streamEvents = defineAction({
  name: 'workspace.events',
  summary: 'Follow changes as they happen',
  callers: ALL_CALLERS,
  args: NO_ARGS,
  async run({ messageRepository, requestService, paneRegistry }, _args, { caller, signal, emit }) {
    const emitEvent = (type: string, fields: object): void =>
      emit({ type, at: new Date().toISOString(), ...fields });
    const onMessage = (message: Message): void => {
      if (canReadMessage(caller, message)) emitEvent('message', createMessageReport(message));
    };
    const onRequest = (request: Request): void => {
      if (!canReadRequest(caller, request)) return;
      const { id, pane, kind, title, state, answer } = request;
      const verdict = answer?.verdict ?? null;
      emitEvent('request', { id: formatRequestId(id), pane: pane.name, kind, title, state, verdict });
    };
    const onPane = (pane: Pane): void => emitEvent('pane', createPaneReport(pane));
    const onClose = (pane: Pane): void => emitEvent('pane', { ...createPaneReport(pane), closed: true });
    messageRepository.table.on('change', onMessage);
    requestService.on('change', onRequest);
    paneRegistry.on('state', onPane).on('remove', onClose);
    for (const pane of paneRegistry.all) onPane(pane);
    await once(signal, 'abort');
    messageRepository.table.off('change', onMessage);
    requestService.off('change', onRequest);
    paneRegistry.off('state', onPane).off('remove', onClose);
  },
});

export const sessionActions = [detachTerminal, stopWorkspace, streamEvents];
