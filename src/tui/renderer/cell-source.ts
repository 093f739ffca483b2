import type { CellRow } from '../../terminal/model/cell-row';

/** `shape` is DECSCUSR's number. A hidden cursor has none, but its position still guides input methods. */
export type CursorState = { readonly col: number; readonly row: number; readonly shape: number | undefined };

/** Called when rows `first` through `last`, or the cursor, may have changed. */
export type RowListener = (first: number, last: number) => void;

/** Anything that the screen can show. */
export type CellSource = {
  readonly cursor: CursorState | undefined;
  /** Fills exactly `count` cells from column `targetCol`, with blanks where the source has none. */
  copyRow(row: number, target: CellRow, targetCol: number, count: number): void;
  /** Returns the function that unsubscribes. */
  subscribe(listener: RowListener): () => void;
};

export class RowListeners {
  readonly #listeners = new Set<RowListener>();

  add(listener: RowListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  notify(first = 0, last = Number.POSITIVE_INFINITY): void {
    for (const listener of this.#listeners) listener(first, last);
  }
}
