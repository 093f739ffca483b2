import type { Size } from '../../terminal/model/terminal-view';
import type { LayoutPreset } from '../../workspace/config/layout-presets';
import type { Rect } from '../renderer/geometry';

/** `cols` puts parts side by side, `rows` one above the other. */
export type Axis = 'cols' | 'rows';

/** A pane's id, or a region shared among parts by weight. */
export type LayoutTree = string | LayoutSplit;
export type LayoutSplit = { readonly axis: Axis; readonly parts: readonly LayoutPart[] };
export type LayoutPart = { readonly weight: number; readonly tree: LayoutTree };

/** Plain JSON. It may name panes that are gone, and miss new ones. */
export type Layout = {
  readonly preset: LayoutPreset;
  /** The panes' order, once the user has swapped some. */
  readonly order?: readonly string[];
  /** The main tile's share of the width, once the user has changed it. */
  readonly mainShare?: number;
  /** The user's own splits and sizes. They override the preset while every tile stays readable. */
  readonly custom?: LayoutTree;
  /** The size of the area in which the user last edited `custom`. */
  readonly customAreaSize?: Size;
};

export const AUTO_LAYOUT: Layout = { preset: 'auto' };

/** The inputs that determine the tiles. */
export type TilingInput = {
  readonly area: Rect;
  readonly panes: readonly string[];
  readonly focus: string;
  readonly zoomed: boolean;
  readonly layout: Layout;
};

/** `rect` includes the frame. */
export type Tile = { readonly id: string; readonly rect: Rect };

/** The panes without a tile: one row each, in `columns` columns, with no frame. */
export type OverflowList = { readonly rect: Rect; readonly ids: readonly string[]; readonly columns: number };

export type TileArrangement = { readonly tiles: readonly Tile[]; readonly list?: OverflowList };
