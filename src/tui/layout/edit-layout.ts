import { LAYOUT_PRESETS } from '../../workspace/config/layout-presets';
import { containsPoint, type Rect } from '../renderer/geometry';
import { type Direction, getAxis, getRectEnd, isForward } from './adjacency';
import { getPaneOrder, hasMinimumTileSize, MIN_TILE_SIZE, planLayout } from './arrange-tiles';
import { divideRect, listLeaves, mapLeaves, START_KEYS, splitLeaf } from './tree';
import type { Axis, Layout, LayoutTree, TilingInput } from './types';

type Point = { readonly col: number; readonly row: number };

/** The border after part `index` of the split at `path`. `grabOffset` is 1 when it is dragged by its near side. */
export type Border = {
  readonly path: readonly number[];
  readonly index: number;
  readonly grabOffset: number;
};

/** A border with its geometry: `before` and `after` are the regions that it separates. */
type PlacedBorder = Omit<Border, 'grabOffset'> & { axis: Axis; before: Rect; after: Rect; ids: string[][] };

const RESIZE_STEP = { cols: 4, rows: 2 };

export function getNextLayout({ preset, order }: Layout): Layout {
  return {
    preset: LAYOUT_PRESETS[(LAYOUT_PRESETS.indexOf(preset) + 1) % LAYOUT_PRESETS.length] ?? 'auto',
    ...(order && { order }),
  };
}

function applyCustomTree({ layout, area: { cols, rows } }: TilingInput, custom: LayoutTree): Layout {
  return { ...layout, custom, customAreaSize: { cols, rows } };
}

/** Gives the pane `added` the right or lower half of the focused tile. */
export function splitTile(tiling: TilingInput, added: string, direction: 'right' | 'down'): Layout {
  const { tree, list } = planLayout({
    ...tiling,
    zoomed: false,
    panes: tiling.panes.filter((id) => id !== added),
  });
  if (list) return tiling.layout;
  return applyCustomTree(tiling, splitLeaf(tree, tiling.focus, added, getAxis(direction)));
}

export function swapTiles(tiling: TilingInput, a: string, b: string): Layout {
  const swapId = (id: string) => (id === a ? b : id === b ? a : id);
  const { custom } = tiling.layout;
  return {
    ...tiling.layout,
    order: getPaneOrder(tiling).map(swapId),
    ...(custom && { custom: mapLeaves(custom, swapId) }),
  };
}

/** Moves the focused tile's far border one step, or its near border if it lies at the screen's edge. */
export function resizeTile(tiling: TilingInput, direction: Direction): Layout {
  const axis = getAxis(direction);
  const axisBorders = listBorders(tiling).filter((placedBorder) => placedBorder.axis === axis);
  const placedBorder = axisBorders.findLast(({ ids }) => ids.some((side) => side.includes(tiling.focus)));
  if (!placedBorder) return tiling.layout;
  return moveBorder(
    tiling,
    placedBorder,
    getRectEnd(placedBorder.before, axis) + (isForward(direction) ? RESIZE_STEP[axis] : -RESIZE_STEP[axis]),
  );
}

/** The border under the mouse: either of the two frame lines that meet there. */
export function findBorder(tiling: TilingInput, point: Point): Border | undefined {
  for (const { path, index, axis, before, after } of listBorders(tiling)) {
    const grabOffset = getRectEnd(before, axis) - point[START_KEYS[axis]];
    if (
      (grabOffset === 1 && containsPoint(before, point)) ||
      (grabOffset === 0 && containsPoint(after, point))
    )
      return { path, index, grabOffset };
  }
  return undefined;
}

export function dragBorder(tiling: TilingInput, border: Border, to: Point): Layout {
  const placedBorder = listBorders(tiling).find(
    ({ path, index }) => index === border.index && `${path}` === `${border.path}`,
  );
  return placedBorder
    ? moveBorder(tiling, placedBorder, to[START_KEYS[placedBorder.axis]] + border.grabOffset)
    : tiling.layout;
}

/** Lists outer borders before inner ones. */
function listBorders(tiling: TilingInput): PlacedBorder[] {
  const collectBorders = (tree: LayoutTree, rect: Rect, path: number[]): PlacedBorder[] => {
    if (typeof tree === 'string') return [];
    const parts = divideRect(tree, rect);
    const ownBorders = parts.flatMap((part, index) => {
      const next = parts[index + 1];
      if (!next) return [];
      const ids = [listLeaves(part.tree), listLeaves(next.tree)];
      return [{ path, index, axis: tree.axis, before: part.rect, after: next.rect, ids }];
    });
    return [
      ...ownBorders,
      ...parts.flatMap((part, index) => collectBorders(part.tree, part.rect, [...path, index])),
    ];
  };
  const { tree, rect } = planLayout(tiling);
  return collectBorders(tree, rect, []);
}

/** Moves `placedBorder` as near to `targetPosition` as the minimum tile size allows. */
function moveBorder(tiling: TilingInput, placedBorder: PlacedBorder, targetPosition: number): Layout {
  const { tree, rect, list, hasMain } = planLayout(tiling);
  const { axis, before, after } = placedBorder;
  const movesMain = hasMain && placedBorder.path.length === 0;
  // Fixed splits could not bring a listed pane into view when it gets the focus.
  if (list && !movesMain) return tiling.layout;
  const currentPosition = getRectEnd(before, axis);
  let position = Math.min(Math.max(targetPosition, before[START_KEYS[axis]]), getRectEnd(after, axis));
  for (; position !== currentPosition; position += Math.sign(currentPosition - position)) {
    const share = (position - before[START_KEYS[axis]]) / (before[axis] + after[axis]);
    const custom = setPartShare(tree, placedBorder.path, placedBorder.index, share);
    if (hasMinimumTileSize(custom, rect, MIN_TILE_SIZE))
      return movesMain ? { ...tiling.layout, mainShare: share } : applyCustomTree(tiling, custom);
  }
  return tiling.layout;
}

/** Gives part `index` the fraction `share` of its own and the next part's combined weight. */
function setPartShare(
  tree: LayoutTree,
  [step, ...path]: readonly number[],
  index: number,
  share: number,
): LayoutTree {
  if (typeof tree === 'string') return tree;
  const combinedWeight = (tree.parts[index]?.weight ?? 0) + (tree.parts[index + 1]?.weight ?? 0);
  const parts = tree.parts.map((part, partIndex) => {
    if (step !== undefined)
      return partIndex === step ? { ...part, tree: setPartShare(part.tree, path, index, share) } : part;
    if (partIndex === index) return { ...part, weight: combinedWeight * share };
    return partIndex === index + 1 ? { ...part, weight: combinedWeight * (1 - share) } : part;
  });
  return { ...tree, parts };
}
