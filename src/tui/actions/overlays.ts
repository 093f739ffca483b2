import { NO_ARGS } from '../../actions/action';
import { formatRequestId } from '../../features/requests/request';
import { UserError } from '../../lib/errors';
import {
  defineOverlayAction,
  defineViewAction,
  requireFocusedPane,
  requireFocusedPaneId,
  type TuiServices,
} from './view-action';

function findNextRequestId(services: TuiServices): string | undefined {
  const pending = services.approvalService.listPendingItems();
  return (pending.find(({ paneId }) => paneId === services.view.getState().focus) ?? pending[0])?.id;
}

function requirePanes({ paneRegistry }: TuiServices): undefined {
  if (paneRegistry.all.length === 0) throw new UserError('There is no pane to write to yet: open one first.');
}

const openForwardDialog = defineViewAction({
  name: 'forward',
  summary: "Forward the focused pane's plan, or else its last reply",
  args: NO_ARGS,
  keys: ['f'],
  hint: 'forward',
  run(services) {
    const { requestService, view } = services;
    const pane = requireFocusedPane(services);
    const openPlan = requestService.repository
      .listOpenRequests()
      .findLast((request) => request.kind === 'plan' && request.pane.id === pane.id);
    if (openPlan) view.setState({ overlay: { name: 'forward-plan', subject: formatRequestId(openPlan.id) } });
    else
      view.setState({
        overlay: { name: 'forward-text', subject: services.forwardingService.getForwardableText(pane).pane },
      });
  },
});

export const overlayActions = [
  defineOverlayAction({
    name: 'composer',
    summary: 'Write a message',
    keys: ['m'],
    hint: 'message',
    overlay: 'composer',
    getSubject: requirePanes,
  }),
  defineOverlayAction({
    name: 'inbox',
    summary: 'Open the inbox',
    keys: ['i'],
    hint: 'inbox',
    overlay: 'inbox',
  }),
  ...(['undelivered', 'deferred', 'declined', 'unread'] as const).map((state) =>
    defineOverlayAction({
      name: `inbox.${state}`,
      summary: `Show the ${state} messages`,
      keys: [],
      overlay: 'inbox',
      getSubject: () => state,
    }),
  ),
  defineOverlayAction({
    name: 'requests',
    summary: 'Answer requests',
    keys: ['a'],
    hint: 'requests',
    overlay: 'requests',
    getSubject: findNextRequestId,
  }),
  defineOverlayAction({
    name: 'pane.new',
    summary: 'Open a new pane',
    keys: ['c'],
    hint: 'new',
    overlay: 'launcher',
  }),
  defineOverlayAction({
    name: 'pane.close',
    summary: 'Close the focused pane',
    keys: ['x'],
    hint: 'close',
    overlay: 'close',
    getSubject: requireFocusedPaneId,
  }),
  defineOverlayAction({
    name: 'palette',
    summary: 'Find any action or pane',
    keys: [':'],
    hint: 'palette',
    overlay: 'palette',
  }),
  defineOverlayAction({ name: 'help', summary: 'Show the keys', keys: ['?'], hint: 'help', overlay: 'help' }),
  defineOverlayAction({
    name: 'quit',
    summary: 'Quit, ending every pane',
    keys: ['q'],
    hint: 'quit',
    overlay: 'quit',
  }),
  openForwardDialog,
  defineOverlayAction({
    name: 'usage',
    summary: 'Show tokens, cost and quotas',
    keys: ['u'],
    hint: 'usage',
    overlay: 'usage',
  }),
  defineOverlayAction({ name: 'claims', summary: 'Open the claims view', keys: ['v'], overlay: 'claims' }),
  defineOverlayAction({
    name: 'pane.rename',
    summary: 'Rename the focused pane',
    keys: [','],
    overlay: 'rename',
    getSubject: requireFocusedPaneId,
  }),
  defineOverlayAction({ name: 'tasks', summary: 'Open the task board', keys: ['t'], overlay: 'tasks' }),
  defineOverlayAction({
    name: 'changes',
    summary: 'Review and merge git changes',
    keys: ['g'],
    overlay: 'changes',
    getSubject({ editConflictService, paneRegistry, view }) {
      void editConflictService.scanAllTrees();
      return paneRegistry.findById(view.getState().focus)?.name;
    },
  }),
];
