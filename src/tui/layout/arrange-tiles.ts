import type { Size } from '../../terminal/model/terminal-view';
import type { Rect } from '../renderer/geometry';
import { computeTiles, listLeaves, mapLeaves, splitEvenly, splitLeaf } from './tree';
import type { LayoutTree, OverflowList, TileArrangement, TilingInput } from './types';

/** Minimum tile sizes: to work with an agent, to read a pane, and to set by hand. */
const MIN_WORKABLE_SIZE: Size = { cols: 60, rows: 15 };
const MIN_READABLE_SIZE: Size = { cols: 30, rows: 7 };
export const MIN_TILE_SIZE: Size = { cols: 12, rows: 3 };
/** The default terminal size, whose aspect ratio the splits aim for. */
const DEFAULT_TERMINAL_SIZE: Size = { cols: 80, rows: 24 };
const DEFAULT_MAIN_SHARE = 0.6;
const STACK_COLS = 40;
/** A list entry's preferred width, and its width once the list would take a third of the height. */
const ENTRY_COLS = { preferred: 40, narrow: 26 };

/** `hasMain` is set if the tree's first part is the main tile. */
export type LayoutPlan = { tree: LayoutTree; rect: Rect; list?: OverflowList; hasMain?: boolean };

export function arrangeTiles(tiling: TilingInput): TileArrangement {
  if (tiling.panes.length === 0) return { tiles: [] };
  const { tree, rect, list } = planLayout(tiling);
  return { tiles: computeTiles(tree, rect), ...(list && { list }) };
}

export function getPaneOrder({ panes, layout: { order = [] } }: TilingInput): string[] {
  return [...new Set([...order.filter((id) => panes.includes(id)), ...panes])];
}

export function hasMinimumTileSize(tree: LayoutTree, rect: Rect, minSize: Size): boolean {
  return computeTiles(tree, rect).every(
    (tile) => tile.rect.cols >= minSize.cols && tile.rect.rows >= minSize.rows,
  );
}

/** Whether every tile is readable, or else at least as large as the user made it in an area of `editedSize`. */
function fitsCustomTree(tree: LayoutTree, rect: Rect, editedSize: Size | undefined): boolean {
  const editedTiles = editedSize && computeTiles(tree, { ...rect, ...editedSize });
  return computeTiles(tree, rect).every((tile, index) =>
    (['cols', 'rows'] as const).every((axis) => {
      const requiredLength = Math.min(MIN_READABLE_SIZE[axis], editedTiles?.[index]?.rect[axis] ?? 0);
      // One cell of tolerance, so that a banner row or rounding does not switch the layout.
      return tile.rect[axis] >= Math.max(MIN_TILE_SIZE[axis], requiredLength - 1);
    }),
  );
}

export function planLayout(tiling: TilingInput): LayoutPlan {
  const { area, layout } = tiling;
  const rect = { ...area, cols: Math.max(0, area.cols), rows: Math.max(0, area.rows) };
  const ids = getPaneOrder(tiling);
  const focus = ids.includes(tiling.focus) ? tiling.focus : (ids[0] ?? '');
  if (tiling.zoomed || ids.length <= 1) return { tree: focus, rect };

  const custom = layout.custom && reconcileTree(layout.custom, ids, rect);
  if (custom && fitsCustomTree(custom, rect, layout.customAreaSize)) return { tree: custom, rect };

  const share = layout.mainShare ?? DEFAULT_MAIN_SHARE;
  const { preset } = layout;
  if (preset === 'main')
    return planWithOverflowList(ids, focus, rect, (tiled, tileArea) =>
      buildMainAndStack(tiled, tileArea, share),
    );
  if (preset === 'auto') {
    const tree = buildGrid(ids, rect);
    if (hasMinimumTileSize(tree, rect, MIN_WORKABLE_SIZE)) return { tree, rect };
    const focusFirst = [focus, ...ids.filter((id) => id !== focus)];
    return planWithOverflowList(focusFirst, focus, rect, (tiled, tileArea) =>
      buildMainAndStack(tiled, tileArea, share),
    );
  }
  return planWithOverflowList(ids, focus, rect, (tiled, tileArea) => {
    const tree =
      preset === 'grid'
        ? buildGrid(tiled, tileArea)
        : splitEvenly(preset === 'rows' ? 'rows' : 'cols', tiled);
    return hasMinimumTileSize(tree, tileArea, { cols: 20, rows: 5 }) ? { tree } : undefined;
  });
}

/** Removes the leaves that are not in `ids`, and gives each new one half of the largest tile. */
function reconcileTree(custom: LayoutTree, ids: readonly string[], area: Rect): LayoutTree | undefined {
  const prunedTree = mapLeaves(custom, (id) => (ids.includes(id) ? id : undefined));
  if (prunedTree === undefined) return undefined;
  const placedIds = listLeaves(prunedTree);
  return ids
    .filter((id) => !placedIds.includes(id))
    .reduce((tree: LayoutTree, added) => {
      const { id, rect } = computeTiles(tree, area).reduce((a, b) =>
        b.rect.cols * b.rect.rows > a.rect.cols * a.rect.rows ? b : a,
      );
      return splitLeaf(
        tree,
        id,
        added,
        rect.cols / DEFAULT_TERMINAL_SIZE.cols > rect.rows / DEFAULT_TERMINAL_SIZE.rows ? 'cols' : 'rows',
      );
    }, prunedTree);
}

/** Splits `ids` into `count` chunks. The shorter chunks come first. */
function splitIntoChunks(ids: readonly string[], count: number): string[][] {
  const getChunkStart = (chunk: number) =>
    Math.floor(ids.length / count) * chunk + Math.max(0, chunk - count + (ids.length % count));
  return Array.from({ length: count }, (_, chunk) =>
    ids.slice(getChunkStart(chunk), getChunkStart(chunk + 1)),
  );
}

function buildColumns(ids: readonly string[], count: number): LayoutTree {
  return splitEvenly(
    'cols',
    splitIntoChunks(ids, count).map((chunk) => splitEvenly('rows', chunk)),
  );
}

function buildGrid(ids: readonly string[], area: Size): LayoutTree {
  const scoreColumnCount = (columns: number) =>
    Math.min(
      area.cols / columns / DEFAULT_TERMINAL_SIZE.cols,
      area.rows / Math.ceil(ids.length / columns) / DEFAULT_TERMINAL_SIZE.rows,
    );
  const columns = ids
    .map((_, index) => index + 1)
    .reduce((a, b) => (scoreColumnCount(b) > scoreColumnCount(a) ? b : a));
  if (ids.length % columns !== 0) return buildColumns(ids, columns);
  return splitEvenly(
    'rows',
    splitIntoChunks(ids, ids.length / columns).map((chunk) => splitEvenly('cols', chunk)),
  );
}

type TreePlan = Pick<LayoutPlan, 'tree' | 'hasMain'>;

function buildMainAndStack(
  [main = '', ...rest]: readonly string[],
  area: Size,
  share: number,
): TreePlan | undefined {
  const stackCols = area.cols - Math.round(area.cols * share);
  const columns = Math.ceil(rest.length / Math.floor(area.rows / MIN_READABLE_SIZE.rows));
  const minCols = share === DEFAULT_MAIN_SHARE ? MIN_READABLE_SIZE.cols : MIN_TILE_SIZE.cols;
  if (stackCols < (columns > 1 ? columns * STACK_COLS : minCols)) return undefined;
  const parts = [
    { weight: share, tree: main },
    { weight: 1 - share, tree: buildColumns(rest, columns) },
  ];
  return { tree: { axis: 'cols', parts }, hasMain: true };
}

/** Tiles as many panes as `buildTree` accepts, always with the focused one, and lists the rest below. */
function planWithOverflowList(
  ids: readonly string[],
  focus: string,
  area: Rect,
  buildTree: (tiled: readonly string[], tileArea: Rect) => TreePlan | undefined,
): LayoutPlan {
  for (let count = ids.length; ; count--) {
    const tiled = ids.indexOf(focus) < count ? ids.slice(0, count) : [...ids.slice(0, count - 1), focus];
    const list = planOverflowList(
      ids.filter((id) => !tiled.includes(id)),
      area,
    );
    const rect = { ...area, rows: area.rows - (list?.rect.rows ?? 0) };
    const treePlan = count === 1 ? { tree: focus } : buildTree(tiled, rect);
    if (treePlan) return { ...treePlan, rect, list };
  }
}

function planOverflowList(ids: readonly string[], area: Rect): OverflowList | undefined {
  if (ids.length === 0) return undefined;
  const countColumns = (entryCols: number) => Math.max(1, Math.floor(area.cols / entryCols));
  const preferredColumnCount = countColumns(ENTRY_COLS.preferred);
  const requiredRows = Math.ceil(
    ids.length /
      (ids.length / preferredColumnCount <= area.rows / 3
        ? preferredColumnCount
        : countColumns(ENTRY_COLS.narrow)),
  );
  const rows = Math.min(requiredRows, Math.floor(area.rows / 2));
  const rect = { ...area, row: area.row + area.rows - rows, rows };
  return { rect, ids, columns: Math.ceil(ids.length / Math.max(1, rows)) };
}
