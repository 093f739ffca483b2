import {
  type CellExtra,
  type CellRow,
  CLUSTER,
  COLOR,
  DIM,
  EXTENDED,
  hasExtra,
  NARROW,
  WORDS_PER_CELL,
} from '../model/cell-row';
import { BufferLine, type XtermExtendedAttributes, type XtermLine } from './xterm';

const UNDERLINE_BITS = 0x1fffffff;

function readCellExtra(line: XtermLine, col: number): CellExtra {
  const offset = col * WORDS_PER_CELL;
  const extended = (line._data[offset + 2] as number) & EXTENDED ? line._extendedAttrs[col] : undefined;
  const underline = (extended?._ext ?? 0) & UNDERLINE_BITS;
  return {
    cluster: (line._data[offset] as number) & CLUSTER ? (line._combined[col] ?? ' ') : '',
    // xterm.js stores "the default colour" as all ones.
    underline: (underline & COLOR) === COLOR ? underline & ~COLOR : underline,
    link: extended?._urlId || '',
  };
}

function isEmpty(table: object): boolean {
  for (const _ in table) return false;
  return true;
}

function mayHaveExtras(line: XtermLine): boolean {
  return !isEmpty(line._combined) || !isEmpty(line._extendedAttrs);
}

/** Copies a line's first `count` cells to column `targetCol`, which may lie left of the row. */
export function copyLine(line: XtermLine, target: CellRow, targetCol: number, count: number): void {
  const data = line._data;
  const [from, to] = [Math.max(0, -targetCol), Math.min(count, line.length)];
  target.words.set(
    from === 0 && to === line.length ? data : data.subarray(from * WORDS_PER_CELL, to * WORDS_PER_CELL),
    (targetCol + from) * WORDS_PER_CELL,
  );
  target.fillBlank(targetCol + to, targetCol + count);
  if (!mayHaveExtras(line)) return;
  for (let col = from; col < to; col++) {
    if (hasExtra(target.getContent(targetCol + col), target.getBackground(targetCol + col)))
      target.setExtra(targetCol + col, readCellExtra(line, col));
  }
}

/** How many cells there are up to the last one that was written or coloured. */
export function getUsedLength(line: XtermLine): number {
  const data = line._data;
  let word = (line.length * WORDS_PER_CELL) | 0;
  while (word > 0 && data[(word - WORDS_PER_CELL) | 0] === NARROW && data[(word - 1) | 0] === 0)
    word = (word - WORDS_PER_CELL) | 0;
  return (word / WORDS_PER_CELL) | 0;
}

let emptyLine = new BufferLine(0);
const emptyLines = new Map<number, XtermLine>();

const createLine = (length: number): XtermLine => new BufferLine(length);

export function clearLine(line: XtermLine, bg: number): void {
  if (emptyLine.length !== line.length) emptyLine = emptyLines.getOrInsertComputed(line.length, createLine);
  if (bg === 0) line._data.set(emptyLine._data);
  else clearCells(line, 0, line.length, bg);
}

/** Empties the cells from `from` up to `to`, and gives them the background `bg`. */
export function clearCells(line: XtermLine, from: number, to: number, bg = 0): void {
  const data = line._data;
  for (let word = from * WORDS_PER_CELL; word < to * WORDS_PER_CELL; word += WORDS_PER_CELL) {
    data[word] = NARROW;
    data[word + 1] = 0;
    data[word + 2] = bg;
  }
}

export function copyCell(from: XtermLine, fromCol: number, to: XtermLine, toCol: number): void {
  const offset = fromCol * WORDS_PER_CELL;
  for (let word = 0; word < WORDS_PER_CELL; word++)
    to._data[toCol * WORDS_PER_CELL + word] = from._data[offset + word] as number;
  if ((from._data[offset] as number) & CLUSTER) to._combined[toCol] = from._combined[fromCol] as string;
  if ((from._data[offset + 2] as number) & EXTENDED)
    to._extendedAttrs[toCol] = from._extendedAttrs[fromCol] as XtermExtendedAttributes;
}

const { replaceCells } = BufferLine.prototype;

/** Agents erase every row that they draw, many times a second, and xterm.js does that cell by cell. */
const replaceCellsQuickly: XtermLine['replaceCells'] = function (
  this: XtermLine,
  from,
  to,
  fill,
  respectsProtection,
) {
  if (from === 0 && to >= this.length && !respectsProtection) clearLine(this, fill.bg);
  else replaceCells.call(this, from, to, fill, respectsProtection);
};

/** xterm.js's own also copies the clusters beyond the range, which garbles accents and emoji in a reflow. */
const copyCellRange: XtermLine['copyCellsFrom'] = function (
  this: XtermLine,
  source,
  from,
  to,
  count,
  backwards,
) {
  for (let index = 0; index < count; index++) {
    const offset = backwards ? count - 1 - index : index;
    copyCell(source, from + offset, this, to + offset);
  }
};

/** Replaces two methods for every xterm.js terminal in this process. A second call changes nothing. */
export function patchBufferLinePrototype(): void {
  if (BufferLine.prototype.replaceCells === replaceCellsQuickly) return;
  BufferLine.prototype.replaceCells = replaceCellsQuickly;
  BufferLine.prototype.copyCellsFrom = copyCellRange;
}

/** The line's text with dim cells blanked. Undefined if it has none. */
export function getUndimmedText(line: XtermLine): string | undefined {
  const isDim = (col: number) => ((line._data[col * WORDS_PER_CELL + 2] as number) & DIM) !== 0;
  let firstDim = 0;
  while (firstDim < line.length && !isDim(firstDim)) firstDim++;
  if (firstDim === line.length) return undefined;
  const columns: number[] = [];
  const text = line.translateToString(true, 0, line.length, columns);
  return text
    .replace(/./gsu, (char, offset: number) => (isDim(columns[offset] as number) ? ' ' : char))
    .trimEnd();
}
