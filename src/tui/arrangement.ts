import { throttle } from 'es-toolkit';
import type { PaneRegistry } from '../panes/pane-registry';
import type { Collection } from '../storage/collection';
import { arrangeTiles } from './layout';
import { getInnerRect, getTilingInput } from './store/tiling';
import type { ViewStore } from './store/view';
import { focusPane, type ViewArrangement } from './store/view';

/** A write waits for the disk, so it is deferred past the paint and throttled while a border is dragged. */
const SAVE_INTERVAL_MS = 50;

/** With fewer rows an agent's input box is cut off, so its terminal stays taller and its tile shows a cropped view. */
const MIN_AGENT_ROWS = 13;
const DEFAULT_TERMINAL_ROWS = 24;

/** Keeps the focus on an existing pane, each terminal at its tile's size, and the arrangement stored. */
export function syncArrangement(
  paneRegistry: PaneRegistry,
  view: ViewStore,
  arrangements: Collection<ViewArrangement>,
): void {
  function resizePanes(): void {
    const { focus, lastFocus } = view.getState();
    if (!paneRegistry.findById(focus))
      focusPane(view, (paneRegistry.findById(lastFocus) ?? paneRegistry.all[0])?.id);
    const tiling = getTilingInput({ paneRegistry, view });
    const { tiles } = arrangeTiles(tiling);
    for (const pane of paneRegistry.all) {
      const tile = tiles.find(({ id }) => id === pane.id);
      const { cols, rows } = tile ? getInnerRect(tile.rect) : pane.terminal.emulator.size;
      const isCramped = rows < MIN_AGENT_ROWS && pane.capabilities.isFullScreen && pane.id !== tiling.focus;
      if (cols > 0 && rows > 0)
        pane.terminal.resize({ cols, rows: isCramped ? DEFAULT_TERMINAL_ROWS : rows });
    }
  }

  function saveArrangement(): void {
    const { focus, zoomed, layout } = view.getState();
    arrangements.put('arrangement', { focus, zoomed, layout });
  }

  const scheduleSave = throttle(saveArrangement, SAVE_INTERVAL_MS, { edges: ['trailing'] });

  paneRegistry.on('focusRequest', ({ id }) => focusPane(view, id));
  paneRegistry.on('screenSize', (size) => view.setState({ size }));
  paneRegistry.on('add', resizePanes).on('remove', resizePanes);
  paneRegistry.on('state', (_pane, state) => state === 'starting' && resizePanes());
  view.subscribe(({ focus, zoomed, layout }, previous) => {
    resizePanes();
    if (focus !== previous.focus || zoomed !== previous.zoomed || layout !== previous.layout) scheduleSave();
  });
  resizePanes();
}
