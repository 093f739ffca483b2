import { type BufferPosition, type BufferRange, normalizeRange } from '../../terminal/buffer-range';
import type { Emulator } from '../../terminal/emulator';
import {
  BOLD,
  type CellRow,
  COLOR,
  DIM,
  INVERSE,
  PALETTE_16,
  UNDERLINE,
} from '../../terminal/model/cell-row';
import { type CellSource, type CursorState, type RowListener, RowListeners } from './cell-source';

/** The highlights that copy mode and search draw over a pane. */
export type Highlights = {
  readonly selection?: BufferRange;
  /** In order, as `searchText` returns them. */
  readonly matches?: readonly BufferRange[];
  /** Replaces the program's cursor. */
  readonly cursor?: BufferPosition;
};

const BLOCK_CURSOR = 2;
/** Yellow, and told apart from a selection without colour too. */
const MATCH_STYLE = PALETTE_16 | 3 | INVERSE | BOLD | UNDERLINE;

/** A viewport onto a pane's live screen and history. */
export class PaneViewport implements CellSource {
  readonly #listeners = new RowListeners();
  /** Undefined while it follows the live screen. */
  #top: number | undefined;
  #highlights: Highlights = {};

  constructor(readonly emulator: Emulator) {
    // A reflow renumbers the rows, so the highlights would cover other text.
    emulator.on('reflow', () => {
      this.#highlights = {};
    });
  }

  /** The number of the first row in view. */
  get top(): number {
    const { emulator } = this;
    return this.#top === undefined
      ? emulator.liveRow
      : Math.min(Math.max(this.#top, emulator.firstRow), emulator.liveRow);
  }

  /** How many rows the view lies above the live screen. */
  get scrollOffset(): number {
    return this.emulator.liveRow - this.top;
  }

  get highlights(): Highlights {
    return this.#highlights;
  }

  get cursor(): CursorState {
    const { cursor } = this.#highlights;
    if (cursor) return { col: cursor.col, row: cursor.row - this.top, shape: BLOCK_CURSOR };
    const { col, row } = this.emulator.cursor;
    return { col, row: row + this.scrollOffset, shape: this.emulator.cursorShape };
  }

  /** Negative goes back in time. At the bottom the view follows the output again, unless it has a copy cursor. */
  scrollBy(rows: number): void {
    const top = Math.min(Math.max(this.top + rows, this.emulator.firstRow), this.emulator.liveRow);
    this.#top = top < this.emulator.liveRow || this.#highlights.cursor ? top : undefined;
    this.#listeners.notify();
  }

  /** Scrolls as little as it takes to show a numbered row. */
  revealRow(row: number): void {
    const below = row - (this.top + this.emulator.size.rows - 1);
    this.scrollBy(row < this.top ? row - this.top : Math.max(0, below));
  }

  /** Replaces the highlights. A reflow clears them. */
  setHighlights(highlights: Highlights): void {
    this.#highlights = highlights;
    if (highlights.cursor) this.revealRow(highlights.cursor.row);
    else this.scrollBy(0);
  }

  /** Clears the highlights, and follows the output again. */
  followOutput(): void {
    if (this.#top === undefined && Object.keys(this.#highlights).length === 0) return;
    this.#top = undefined;
    this.#highlights = {};
    this.#listeners.notify();
  }

  /** The cell at a position in the viewport, clamped to the cells that exist. */
  getBufferPosition({ col, row }: { readonly col: number; readonly row: number }): BufferPosition {
    const { size, firstRow, liveRow } = this.emulator;
    return {
      col: Math.min(Math.max(col, 0), size.cols - 1),
      row: Math.min(Math.max(this.top + row, firstRow), liveRow + size.rows - 1),
    };
  }

  copyRow(viewRow: number, target: CellRow, targetCol: number, count: number): void {
    const row = this.top + viewRow;
    this.emulator.copyRow(row, target, targetCol, count);
    const { selection, matches } = this.#highlights;
    if (!selection && !matches) return;
    const restyle = ({ from, to }: BufferRange, fg: number) => {
      if (row < from.row || row > to.row) return;
      const last = Math.min(count - 1, row === to.row ? to.col : count);
      let col = targetCol + (row === from.row ? from.col : 0);
      if (col > targetCol && target.getContent(col) === 0) col--;
      for (; col <= targetCol + last; col++)
        target.set(col, target.getContent(col), fg, target.getBackground(col) & ~(COLOR | DIM));
    };
    for (const match of matches ?? []) restyle(match, MATCH_STYLE);
    if (selection) restyle(normalizeRange(selection), INVERSE);
  }

  subscribe(listener: RowListener): () => void {
    const onChange: RowListener = (first, last) =>
      this.#top === undefined ? listener(first, last) : listener(0, Number.POSITIVE_INFINITY);
    const unsubscribe = this.#listeners.add(listener);
    this.emulator.on('change', onChange);
    return () => {
      unsubscribe();
      this.emulator.off('change', onChange);
    };
  }
}
