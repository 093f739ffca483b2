import type { Size } from '../../terminal/model/terminal-view';

/** A part of the outer screen. `col` and `row` count from 0. */
export type Rect = Size & { readonly col: number; readonly row: number };

export function containsPoint(rect: Rect, point: { readonly col: number; readonly row: number }): boolean {
  const [col, row] = [point.col - rect.col, point.row - rect.row];
  return col >= 0 && col < rect.cols && row >= 0 && row < rect.rows;
}
