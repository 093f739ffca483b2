import type { Rect } from '../renderer/geometry';
import type { Axis, LayoutSplit, LayoutTree, Tile } from './types';

export const START_KEYS = { cols: 'col', rows: 'row' } as const;

export function splitEvenly(axis: Axis, trees: readonly LayoutTree[]): LayoutTree {
  const [only] = trees;
  if (only !== undefined && trees.length === 1) return only;
  return { axis, parts: trees.map((tree) => ({ weight: 1, tree })) };
}

export function listLeaves(tree: LayoutTree): string[] {
  return typeof tree === 'string' ? [tree] : tree.parts.flatMap((part) => listLeaves(part.tree));
}

/** Each part's share of `rect`. Together they cover it exactly. */
export function divideRect({ axis, parts }: LayoutSplit, rect: Rect): { tree: LayoutTree; rect: Rect }[] {
  const total = parts.reduce((sum, part) => sum + part.weight, 0);
  let weight = 0;
  let end = 0;
  return parts.map((part) => {
    const start = end;
    weight += part.weight;
    end = Math.round((rect[axis] * weight) / total);
    return {
      tree: part.tree,
      rect: { ...rect, [START_KEYS[axis]]: rect[START_KEYS[axis]] + start, [axis]: end - start },
    };
  });
}

export function computeTiles(tree: LayoutTree, rect: Rect): Tile[] {
  if (typeof tree === 'string') return [{ id: tree, rect }];
  return divideRect(tree, rect).flatMap((part) => computeTiles(part.tree, part.rect));
}

/** Replaces each pane with a tree, or with nothing. */
export function mapLeaves(
  tree: LayoutTree,
  replace: (id: string) => LayoutTree | undefined,
): LayoutTree | undefined {
  if (typeof tree === 'string') return replace(tree);
  const parts = tree.parts.flatMap(({ weight, tree: child }) => {
    const mapped = mapLeaves(child, replace);
    return mapped === undefined ? [] : [{ weight, tree: mapped }];
  });
  return parts.length > 1 ? { axis: tree.axis, parts } : parts[0]?.tree;
}

export function splitLeaf(tree: LayoutTree, target: string, added: string, axis: Axis): LayoutTree {
  return mapLeaves(tree, (id) => (id === target ? splitEvenly(axis, [id, added]) : id)) ?? added;
}
