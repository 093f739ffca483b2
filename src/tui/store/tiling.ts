import wrapAnsi from 'wrap-ansi';
import { formatSingleLine } from '../../lib/text/escape-characters';
import type { TilingInput } from '../layout';
import type { Rect } from '../renderer/geometry';
import type { ViewState, ViewStore } from './view';

const MAX_ERROR_ROWS = 3;

/** The rows above the status bar: the config error, or else the hint. */
export function getBannerRows({ size, hint, configError }: ViewState): string[] {
  if (!configError) return hint ? [hint] : [];
  const text = `${formatSingleLine(configError, 1000)} The last good settings stay in use.`;
  return wrapAnsi(text, Math.max(1, size.cols - 2), { hard: true }).split('\n', MAX_ERROR_ROWS);
}

/** The screen above the banner and the status bar. */
export function getTileArea(view: ViewState): Rect {
  const { cols, rows } = view.size;
  return { col: 0, row: 0, cols, rows: Math.max(0, rows - 1 - getBannerRows(view).length) };
}

export function buildTilingInput(view: ViewState, panes: readonly string[]): TilingInput {
  const { focus = '', zoomed, layout } = view;
  return { area: getTileArea(view), panes, focus, zoomed, layout };
}

export function getTilingInput({
  view,
  paneRegistry,
}: {
  readonly view: ViewStore;
  readonly paneRegistry: { readonly all: readonly { readonly id: string }[] };
}): TilingInput {
  const ids = paneRegistry.all.map(({ id }) => id);
  return buildTilingInput(view.getState(), ids);
}

/** A tile without its frame. */
export function getInnerRect({ col, row, cols, rows }: Rect): Rect {
  return { col: col + 1, row: row + 1, cols: Math.max(0, cols - 2), rows: Math.max(0, rows - 2) };
}
