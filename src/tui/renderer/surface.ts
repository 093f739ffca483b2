import { Emulator } from '../../terminal/emulator';
import { CellRow, OVERLINE } from '../../terminal/model/cell-row';
import type { Size } from '../../terminal/model/terminal-view';
import { CONTROL_SEQUENCES } from '../../terminal/model/text-width';
import { type CellSource, type CursorState, type RowListener, RowListeners } from './cell-source';

/** Marks the cell where a surface's cursor goes. It is an overline, which Ink keeps and no chrome uses. */
export function markCaret(cell: string): string {
  return `\x1b[53m${cell}\x1b[55m`;
}

const BAR_CURSOR = 5;

/** One row, shared by all surfaces. */
let parser: Emulator | undefined;

function parseLine(line: string, cols: number): CellRow {
  // Text that is too long piles up in two spare columns.
  const size = { cols: cols + 2, rows: 1 };
  parser ??= new Emulator(size, { scrollback: 0 });
  if (parser.size.cols < size.cols) parser.resize(size);
  parser.write(`\x1b[?7l\x1b]8;;\x07\x1b[m\r\x1b[K${line.replace(CONTROL_SEQUENCES, '$1')}`);
  const cells = new CellRow(cols);
  parser.copyRow(parser.liveRow, cells, 0, cols);
  return cells;
}

type SurfaceRow = { readonly line: string; readonly cells: CellRow; readonly caret: number | undefined };

function parseRow(line: string, cols: number): SurfaceRow {
  const cells = parseLine(line, cols);
  let caretCol: number | undefined;
  for (let col = cols - 1; col >= 0; col--) {
    if (!(cells.getBackground(col) & OVERLINE)) continue;
    cells.set(col, cells.getContent(col), cells.getForeground(col), cells.getBackground(col) & ~OVERLINE);
    caretCol = col;
  }
  return { line, cells, caret: caretCol };
}

/** Chrome: a frame of styled text, as Ink renders it. Each line stands alone, and is clipped. */
export class Surface implements CellSource {
  readonly #listeners = new RowListeners();
  #size: Size;
  #frame = '';
  #rows: SurfaceRow[] = [];

  constructor(size: Size) {
    this.#size = size;
  }

  get size(): Size {
    return this.#size;
  }

  get cursor(): CursorState | undefined {
    const row = this.#rows.findIndex((candidate) => candidate.caret !== undefined);
    const col = this.#rows[row]?.caret;
    return col === undefined ? undefined : { col, row, shape: BAR_CURSOR };
  }

  draw(frame: string): void {
    const previousRows = this.#rows;
    const cols = Math.max(0, this.#size.cols);
    this.#frame = frame;
    this.#rows = frame.split('\n', Math.max(0, this.#size.rows)).map((line, row) => {
      const previousRow = previousRows[row];
      return previousRow?.line === line && previousRow.cells.length === cols
        ? previousRow
        : parseRow(line, cols);
    });
    for (let row = 0; row < Math.max(previousRows.length, this.#rows.length); row++) {
      if (previousRows[row] !== this.#rows[row]) this.#listeners.notify(row, row);
    }
  }

  resize(size: Size): void {
    this.#size = size;
    this.draw(this.#frame);
  }

  dispose(): void {
    this.draw('');
  }

  copyRow(row: number, target: CellRow, targetCol: number, count: number): void {
    const cells = this.#rows[row]?.cells;
    const length = Math.min(count, cells?.length ?? 0);
    if (cells) target.copyCells(targetCol, cells, length);
    target.fillBlank(targetCol + length, targetCol + count);
  }

  subscribe(listener: RowListener): () => void {
    return this.#listeners.add(listener);
  }
}

/** One styled cell, repeated over any rectangle. */
export function createFillSource(ansiCell: string): CellSource {
  const cell = parseLine(ansiCell, 1);
  return {
    cursor: undefined,
    copyRow(_row, target, targetCol, count) {
      for (let col = targetCol; col < targetCol + count; col++) target.copyCell(col, cell, 0);
    },
    subscribe: () => () => {},
  };
}
