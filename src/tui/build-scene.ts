import chalk from 'chalk';
import { memoizeLast } from '../lib/memoize-last';
import { Banner, CopyModeBar, NoPanesBar, PrefixBar } from './components/chrome/hint-bars';
import { getFrameStyle, PaneFrame } from './components/chrome/pane-frame';
import { PaneList } from './components/chrome/pane-list';
import { StatusBar } from './components/chrome/status-bar';
import { ToastPanel } from './components/chrome/toast-panel';
import type { InkSurface } from './host/ink-surface';
import type { SurfacePool } from './host/surface-pool';
import type { InputTargets } from './input/input-targets';
import { arrangeTiles, type OverflowList as PaneListLayout, type Tile } from './layout';
import { createCroppedViewport } from './renderer/cropped-viewport';
import type { Rect } from './renderer/geometry';
import type { Layer, Scene } from './renderer/screen';
import { type CellSource, createFillSource } from './renderer/sources';
import { needsUser } from './store/snapshot';
import { buildTilingInput, getBannerRows, getInnerRect, getTileArea } from './store/tiling';
import { applyTheme } from './theme/apply-theme';
import type { ResolvedTheme } from './theme/resolved-theme';

export const STATUS_BAR_KEY = 'status bar';

const TOAST_MARGIN = 2;

type SceneContext = InputTargets & { readonly surfacePool: SurfacePool; readonly area: Rect };

/** A frame's sides are one repeated cell, so they need no Ink tree. */
const getFrameSides = memoizeLast((theme: ResolvedTheme) => {
  const createSide = (isFocused: boolean, needsAttention: boolean): CellSource => {
    const { role, vertical } = getFrameStyle(isFocused, needsAttention);
    return createFillSource(applyTheme(chalk.hex(theme.colors[role])(vertical), theme, 'terminal', 0));
  };
  return {
    focused: createSide(true, false),
    attention: createSide(false, true),
    normal: createSide(false, false),
  };
});

/** Positions a surface at its own size, with its last row at `bottomRow`. */
function createLayer({ surface }: InkSurface, bottomRow: number, col = 0): Layer {
  return {
    rect: { ...surface.size, col, row: Math.max(0, bottomRow - surface.size.rows + 1) },
    source: surface,
  };
}

function createTileLayers({ ui, surfacePool, viewports }: SceneContext, { id, rect }: Tile): Layer[] {
  const viewport = viewports.get(id);
  const props = { paneId: id, width: rect.cols, scrollOffset: viewport?.scrollOffset ?? 0 };
  const edges = surfacePool.render(`frame ${id}`, 'terminal', PaneFrame, props, rect.cols).surface;
  const needsAttention = ui.snapshot.getState().panes.some((pane) => pane.id === id && needsUser(pane));
  const sides = getFrameSides(ui.theme.getState());
  const side =
    ui.view.getState().focus === id ? sides.focused : needsAttention ? sides.attention : sides.normal;
  const innerRect = getInnerRect(rect);
  return [
    { rect: { ...rect, cols: 1 }, source: side },
    { rect: { ...rect, col: rect.col + rect.cols - 1, cols: 1 }, source: side },
    { rect: { ...rect, row: rect.row + rect.rows - 1, rows: 1 }, source: edges, top: 1 },
    { rect: { ...rect, rows: 1 }, source: edges },
    ...(viewport ? [{ rect: innerRect, source: createCroppedViewport(viewport, innerRect.rows) }] : []),
  ];
}

function createPaneListLayer({ surfacePool }: SceneContext, { ids, columns, rect }: PaneListLayout): Layer {
  const props = { paneIds: ids, columnCount: columns, width: rect.cols, height: rect.rows };
  return { rect, source: surfacePool.render('pane list', 'surface', PaneList, props, rect.cols).surface };
}

function* createBarLayers({ ui, area, surfacePool, viewports, copyMode }: SceneContext): Generator<Layer> {
  const view = ui.view.getState();
  const { cols: width, rows } = view.size;
  if (viewports.size === 0)
    yield createLayer(surfacePool.render('no panes', 'surface', NoPanesBar, { width }, width), area.rows - 1);
  if (copyMode && !view.overlay) {
    const hints = copyMode.getKeyBindings().map(({ keys, keyLabel, label }) => ({ keys, keyLabel, label }));
    const props = { title: copyMode.title, hints, width };
    yield createLayer(surfacePool.render('copy mode', 'selection', CopyModeBar, props, width), area.rows - 1);
  }
  const lines = getBannerRows(view);
  if (lines.length > 0) {
    const props = { lines, isError: view.configError !== undefined, width };
    yield createLayer(surfacePool.render('banner', 'selection', Banner, props, width), rows - 2);
  }
  yield createLayer(surfacePool.render(STATUS_BAR_KEY, 'surface', StatusBar, { width }, width), rows - 1);
}

function createNoticeLayers({ ui, area, surfacePool }: SceneContext): Layer[] {
  const { toast, isPrefixed } = ui.view.getState();
  const width = area.cols;
  if (isPrefixed)
    return [createLayer(surfacePool.render('prefix', 'surface', PrefixBar, { width }, width), area.rows - 1)];
  if (!toast) return [];
  const panel = surfacePool.render(
    'toast',
    'selection',
    ToastPanel,
    { maxWidth: width - 2 * TOAST_MARGIN },
    width,
  );
  // At the top, since panes and dialogs have their prompts and keys at the bottom.
  const { cols, rows } = panel.surface.size;
  return [createLayer(panel, rows, Math.max(0, width - cols - TOAST_MARGIN))];
}

/** Stacks the panes and the chrome, bottom layer first. */
export function buildScene(targets: InputTargets, surfacePool: SurfacePool): Scene {
  const { ui, viewports, dialogHost } = targets;
  const view = ui.view.getState();
  const context = { ...targets, surfacePool, area: getTileArea(view) };
  const { tiles, list } = arrangeTiles(buildTilingInput(view, [...viewports.keys()]));
  const dialogLayer = dialogHost.layer;
  const layers = [
    ...tiles.flatMap((tile) => createTileLayers(context, tile)),
    ...(list ? [createPaneListLayer(context, list)] : []),
    ...createBarLayers(context),
    ...(dialogLayer ? [dialogLayer] : []),
    ...createNoticeLayers(context),
  ];
  surfacePool.disposeUnused();
  return { layers, cursor: dialogLayer?.source ?? viewports.get(view.focus ?? '') };
}
