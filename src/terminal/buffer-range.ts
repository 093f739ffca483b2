import type { Emulator } from './emulator';

/** A cell of a terminal, by the row's number: see `Emulator.firstRow`. */
export type BufferPosition = { readonly col: number; readonly row: number };

/** Both ends are included, and either may come first. */
export type BufferRange = { readonly from: BufferPosition; readonly to: BufferPosition };

/** The characters that a double click selects. Paths and URLs stay whole. */
const WORD_CHARACTER = /[^\s"'`()[\]{}<>,;|│]/;

export function normalizeRange({ from, to }: BufferRange): BufferRange {
  return (from.row - to.row || from.col - to.col) <= 0 ? { from, to } : { from: to, to: from };
}

function isWrappedRow(emulator: Emulator, row: number): boolean {
  return emulator.getLine(row)?.isWrapped ?? false;
}

/** The column where the character at `col` starts. */
function getCellStart(emulator: Emulator, { col, row }: BufferPosition): number {
  return emulator.getLine(row)?.getWidth(col) === 0 ? Math.max(0, col - 1) : col;
}

/** Wrapped rows are joined, and lines lose their trailing blanks. */
export function getRangeText(emulator: Emulator, range: BufferRange): string {
  const { from, to } = normalizeRange(range);
  const lines = [''];
  for (let row = Math.max(from.row, emulator.firstRow); row <= to.row; row++) {
    const start = row === from.row ? getCellStart(emulator, from) : 0;
    const line = emulator.getLine(row);
    if (!line) break;
    if (row > Math.max(from.row, emulator.firstRow) && !line.isWrapped) lines.push('');
    lines[lines.length - 1] += line.translateToString(true, start, row === to.row ? to.col + 1 : undefined);
  }
  return lines.map((line) => line.trimEnd()).join('\n');
}

/** The whole line that the program wrote, over all the rows that it wraps to. */
export function getLineRange(emulator: Emulator, { row }: BufferPosition): BufferRange {
  let [first, last] = [row, row];
  while (first > emulator.firstRow && isWrappedRow(emulator, first)) first--;
  while (isWrappedRow(emulator, last + 1)) last++;
  return { from: { col: 0, row: first }, to: { col: emulator.size.cols - 1, row: last } };
}

/** The word at `point`, or only that cell if it holds no word character. */
export function getWordRange(emulator: Emulator, point: BufferPosition): BufferRange {
  const { cols } = emulator.size;
  const isWordCell = (position: BufferPosition) => {
    const col = getCellStart(emulator, position);
    const char = emulator.getLine(position.row)?.translateToString(true, col, col + 1);
    // A wide character that wraps leaves an empty cell behind.
    return char ? WORD_CHARACTER.test(char) : isWrappedRow(emulator, position.row + 1);
  };
  const getAdjacentPosition = (
    { col, row }: BufferPosition,
    direction: 1 | -1,
  ): BufferPosition | undefined => {
    if (col + direction >= 0 && col + direction < cols) return { col: col + direction, row };
    return isWrappedRow(emulator, Math.max(row, row + direction))
      ? { col: cols - 1 - col, row: row + direction }
      : undefined;
  };
  const findWordEdge = (direction: 1 | -1) => {
    let position = point;
    for (
      let next = getAdjacentPosition(position, direction);
      next && isWordCell(next);
      next = getAdjacentPosition(position, direction)
    )
      position = next;
    return position;
  };
  return isWordCell(point) ? { from: findWordEdge(-1), to: findWordEdge(1) } : { from: point, to: point };
}
