import { NO_ARGS } from '../../actions/action';
import { getShellCommand } from '../../panes/command-options';
import { LAYOUT_PRESETS, type LayoutPreset } from '../../workspace/config/layout-presets';
import { generateUniqueName } from '../../workspace/pane-names';
import { getNextLayout, resizeTile, splitTile, swapTiles } from '../layout';
import { getPaneOrder } from '../layout/arrange-tiles';
import { getTilingInput } from '../store/tiling';
import { focusPane, showToast, type ViewArrangement, type ViewStore } from '../store/view';
import { defineViewAction, requireFocusedPane } from './view-action';

const PRESET_TITLES: Readonly<Record<LayoutPreset, string>> = {
  auto: 'automatic',
  grid: 'grid',
  main: 'main and stack',
  columns: 'columns',
  rows: 'rows',
};

function applyLayout(view: ViewStore, layout: ViewArrangement['layout']): void {
  view.setState({ layout, zoomed: false });
  showToast(view, `Layout: ${PRESET_TITLES[layout.preset]}`);
}

const cycleLayout = defineViewAction({
  name: 'layout.next',
  summary: 'Use the next layout',
  args: NO_ARGS,
  keys: ['space'],
  hint: 'layout',
  run: ({ view }) => applyLayout(view, getNextLayout(view.getState().layout)),
});

const presetActions = LAYOUT_PRESETS.map((preset) =>
  defineViewAction({
    name: `layout.${preset}`,
    summary: `Use the layout: ${PRESET_TITLES[preset]}`,
    args: NO_ARGS,
    keys: [],
    run: ({ view }) => applyLayout(view, { preset, order: view.getState().layout.order }),
  }),
);

const splitActions = (['beside', 'below'] as const).map((position) =>
  defineViewAction({
    name: `split.${position}`,
    summary: `Split: open a shell ${position} this pane`,
    args: NO_ARGS,
    keys: position === 'beside' ? ['|', '%'] : ['-', '"'],
    async run(services, _args, { caller: { terminal } }) {
      const { paneRegistry, paneSupervisor, view } = services;
      const { id: focus, cwd } = requireFocusedPane(services);
      const spec = {
        name: generateUniqueName('shell', paneRegistry.names),
        run: getShellCommand(terminal.env),
        cwd,
      };
      for (const { id } of await paneSupervisor.openPanes([spec], terminal.env)) {
        const layout = splitTile(
          { ...getTilingInput(services), focus },
          id,
          position === 'beside' ? 'right' : 'down',
        );
        view.setState({ layout, zoomed: false });
        focusPane(view, id);
      }
    },
  }),
);

const resizeActions = (['left', 'right', 'up', 'down'] as const).map((direction) =>
  defineViewAction({
    name: `resize.${direction}`,
    summary: `Move the focused pane's border ${direction}`,
    args: NO_ARGS,
    keys: [`shift+${direction}`, `ctrl+${direction}`],
    run: (services) => services.view.setState({ layout: resizeTile(getTilingInput(services), direction) }),
  }),
);

const swapActions = (['previous', 'next'] as const).map((direction) =>
  defineViewAction({
    name: `swap.${direction}`,
    summary: `Swap places with the ${direction} pane`,
    args: NO_ARGS,
    keys: [direction === 'next' ? '}' : '{'],
    run(services) {
      const { id } = requireFocusedPane(services);
      const tiling = getTilingInput(services);
      const ids = getPaneOrder(tiling);
      const other = ids.at((ids.indexOf(id) + (direction === 'next' ? 1 : -1)) % ids.length) ?? id;
      services.view.setState({ layout: swapTiles(tiling, id, other) });
    },
  }),
);

export const layoutActions = [
  cycleLayout,
  ...presetActions,
  ...splitActions,
  ...resizeActions,
  ...swapActions,
];
