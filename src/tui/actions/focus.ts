import { NO_ARGS } from '../../actions/action';
import { UserError } from '../../lib/errors';
import { arrangeTiles, findAdjacentPane } from '../layout';
import { getTilingInput } from '../store/tiling';
import { focusPane, showToast } from '../store/view';
import { defineViewAction, requireFocusedPane } from './view-action';

const focusByNumber = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((number) =>
  defineViewAction({
    name: `focus.${number}`,
    summary: `Focus pane ${number}`,
    args: NO_ARGS,
    keys: [`${number}`],
    directKeys: [`alt+${number}`],
    hint: 'focus',
    run({ paneRegistry, view }) {
      const pane = paneRegistry.all[number - 1];
      if (!pane) throw new UserError(`There is no pane ${number}.`);
      focusPane(view, pane.id);
    },
  }),
);

const focusByDirection = (['left', 'right', 'up', 'down'] as const).map((direction) =>
  defineViewAction({
    name: `focus.${direction}`,
    summary: `Move the focus ${direction}`,
    args: NO_ARGS,
    keys: [direction],
    run(services) {
      const { view } = services;
      const { tiles } = arrangeTiles({ ...getTilingInput(services), zoomed: false });
      const { id } = requireFocusedPane(services);
      focusPane(view, findAdjacentPane(tiles, id, direction) ?? id);
    },
  }),
);

const focusInOrder = (['next', 'previous'] as const).map((direction) =>
  defineViewAction({
    name: `focus.${direction}`,
    summary: `Focus the ${direction} pane`,
    args: NO_ARGS,
    keys: direction === 'next' ? ['n', 'o'] : ['p'],
    run(services) {
      const { all } = services.paneRegistry;
      const index = all.indexOf(requireFocusedPane(services)) + (direction === 'next' ? 1 : -1);
      focusPane(services.view, all.at(index % all.length)?.id);
    },
  }),
);

const focusNeedsAttention = defineViewAction({
  name: 'focus.needy',
  summary: 'Jump to the pane that needs you',
  args: NO_ARGS,
  keys: ['j'],
  hint: 'needs you',
  run(services) {
    const { paneRegistry, view } = services;
    const { focus, unseenActivity } = view.getState();
    const requestingPaneIds = services.approvalService
      .listPendingItems()
      .flatMap(({ paneId }) => paneRegistry.findById(paneId)?.id ?? []);
    const blockedPaneIds = paneRegistry.all.filter(({ state }) => state === 'blocked').map(({ id }) => id);
    const queue = [...new Set([...requestingPaneIds, ...blockedPaneIds, ...unseenActivity.keys()])];
    if (queue.length === 0) showToast(view, 'No pane needs you.');
    else focusPane(view, queue[(queue.indexOf(focus ?? '') + 1) % queue.length]);
  },
});

const focusLast = defineViewAction({
  name: 'focus.last',
  summary: 'Focus the last pane',
  args: NO_ARGS,
  keys: [';'],
  run({ paneRegistry, view }) {
    const last = paneRegistry.findById(view.getState().lastFocus);
    if (last) focusPane(view, last.id);
  },
});

const toggleZoom = defineViewAction({
  name: 'zoom',
  summary: 'Zoom the focused pane, or back',
  args: NO_ARGS,
  keys: ['z'],
  hint: 'zoom',
  run: ({ view }) => view.setState(({ zoomed }) => ({ zoomed: !zoomed })),
});

export const focusActions = [
  ...focusByNumber,
  ...focusByDirection,
  ...focusInOrder,
  focusNeedsAttention,
  focusLast,
  toggleZoom,
];
