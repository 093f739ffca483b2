import type { Rect } from '../renderer/geometry';
import { START_KEYS } from './tree';
import type { Axis, Tile } from './types';

export type Direction = 'left' | 'right' | 'up' | 'down';

export function getAxis(direction: Direction): Axis {
  return direction === 'left' || direction === 'right' ? 'cols' : 'rows';
}

export function isForward(direction: Direction): boolean {
  return direction === 'right' || direction === 'down';
}

export function getRectEnd(rect: Rect, axis: Axis): number {
  return rect[START_KEYS[axis]] + rect[axis];
}

/** The id of the first tile that is adjacent to the tile `id` in `direction`. */
export function findAdjacentPane(
  tiles: readonly Tile[],
  id: string,
  direction: Direction,
): string | undefined {
  const from = tiles.find((tile) => tile.id === id)?.rect;
  if (!from) return undefined;
  const axis = getAxis(direction);
  const crossAxis = axis === 'cols' ? 'rows' : 'cols';
  return tiles.find((tile) => {
    const [before, after] = isForward(direction) ? [from, tile.rect] : [tile.rect, from];
    const hasOverlap =
      after[START_KEYS[crossAxis]] < getRectEnd(before, crossAxis) &&
      before[START_KEYS[crossAxis]] < getRectEnd(after, crossAxis);
    return tile.id !== id && hasOverlap && getRectEnd(before, axis) === after[START_KEYS[axis]];
  })?.id;
}
