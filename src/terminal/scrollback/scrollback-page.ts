import { CLUSTER, CODE_POINT, EXTENDED, WORDS_PER_CELL } from '../model/cell-row';
import { clearCells } from '../xterm/line';
import type { XtermExtendedAttributes, XtermLine } from '../xterm/xterm';

// A packed row is one of the first two words, then a word for each cell's content, at a third of a line's size.
// A cluster's content has the index of its text in place of a code point.
const ROW = -1;
const WRAPPED_ROW = -2;
/** Followed by the fg and bg words of the next cells. */
const STYLE = -3;
/** Followed by the index of the next cell's underline and link. */
const EXTENSION = -4;
const MAX_WORDS_PER_CELL = 6;

/** Consecutive rows of history, packed into one array. */
export class ScrollbackPage {
  /** The number of its first row. */
  firstRow = 0;
  rowCount = 0;
  /** How many of its rows begin a line. */
  lineCount = 0;
  readonly #words: Int32Array;
  #length = 0;
  /** The style of the last cell that was packed. */
  #fg = 0;
  #bg = 0;
  #rowOffsets: number[] = [];
  #clusters: string[] = [];
  #extensions: XtermExtendedAttributes[] = [];

  static getMaxWordCount(cells: number): number {
    return 1 + cells * MAX_WORDS_PER_CELL;
  }

  constructor(words: number) {
    this.#words = new Int32Array(words);
  }

  /** An upper bound on the length that `writeText` writes. */
  get textLength(): number {
    return this.#clusters.reduce((sum, cluster) => sum + cluster.length, 2 * this.#length);
  }

  hasCapacity(cells: number): boolean {
    return this.#length + ScrollbackPage.getMaxWordCount(cells) <= this.#words.length;
  }

  reset(first: number): void {
    this.firstRow = first;
    this.rowCount = this.lineCount = this.#length = 0;
    this.#clusters = [];
    this.#extensions = [];
  }

  /** Adds the line's first `cells` cells as a row. */
  push(line: XtermLine, cells: number): void {
    this.#rowOffsets[this.rowCount++] = this.#length;
    this.#words[this.#length++] = line.isWrapped ? WRAPPED_ROW : ROW;
    if (!line.isWrapped) this.lineCount++;
    this.#fg = this.#bg = 0;
    const end = cells * WORDS_PER_CELL;
    for (
      let word = this.#packPlainCells(line._data, 0, end);
      word < end;
      word = this.#packPlainCells(line._data, word + WORDS_PER_CELL, end)
    ) {
      this.#packExtraCell(line, word / WORDS_PER_CELL);
    }
  }

  /** Drops the rows from number `row` on. */
  truncate(row: number): void {
    for (let removedRow = row; removedRow < this.firstRow + this.rowCount; removedRow++)
      if (!this.isWrapped(removedRow)) this.lineCount--;
    this.#length = this.#getRowEnd(row - this.firstRow - 1);
    this.rowCount = row - this.firstRow;
  }

  /** Returns the row that begins the last `count` lines. `count` must not exceed `lineCount`. */
  findStartOfLastLines(count: number): number {
    let row = this.firstRow + this.rowCount;
    for (let remainingCount = count; remainingCount > 0;) if (!this.isWrapped(--row)) remainingCount--;
    return row;
  }

  isWrapped(row: number): boolean {
    return this.#words[this.#rowOffsets[row - this.firstRow] as number] === WRAPPED_ROW;
  }

  /** Fills `line`, which must be long enough, and returns how many cells the row has. */
  unpack(row: number, line: XtermLine): number {
    const words = this.#words;
    const data = line._data;
    const end = this.#getRowEnd(row - this.firstRow);
    let col = 0;
    let fg = 0;
    let bg = 0;
    line.isWrapped = this.isWrapped(row);
    for (let index = (this.#rowOffsets[row - this.firstRow] as number) + 1; index < end; index++) {
      const word = words[index] as number;
      if (word === STYLE) {
        fg = words[++index] as number;
        bg = words[++index] as number;
      } else if (word === EXTENSION) {
        line._extendedAttrs[col] = this.#extensions[words[++index] as number] as XtermExtendedAttributes;
      } else {
        if (word & CLUSTER) line._combined[col] = this.#clusters[word & CODE_POINT] as string;
        data[col * WORDS_PER_CELL] = word & CLUSTER ? word & ~CODE_POINT : word;
        data[col * WORDS_PER_CELL + 1] = fg;
        data[col * WORDS_PER_CELL + 2] = bg;
        col++;
      }
    }
    clearCells(line, col, line.length);
    return col;
  }

  /**
   * Writes the text as UTF-16 from `start`, with a line feed before each row that is not wrapped, and adds
   * where each row begins to `offsets`. Returns the end.
   */
  writeText(text: Uint16Array, start: number, offsets: number[]): number {
    const words = this.#words;
    const length = this.#length;
    let end = start;
    for (let index = 0; index < length; index++) {
      const word = words[index] as number;
      const code = word & (CODE_POINT | CLUSTER);
      if (word > 0 && code <= 0xffff) text[end++] = code || 0x20;
      else if (word > 0) {
        const chars =
          code & CLUSTER ? (this.#clusters[code & CODE_POINT] as string) : String.fromCodePoint(code);
        for (let unit = 0; unit < chars.length; unit++) text[end++] = chars.charCodeAt(unit);
      } else if (word === STYLE) index += 2;
      else if (word === EXTENSION) index += 1;
      else if (word !== 0) {
        if (word === ROW) text[end++] = 0x0a;
        offsets.push(end);
      }
    }
    return end;
  }

  /** Stops at a cell with a cluster or an extension, after its style. A call in this loop would double its cost. */
  #packPlainCells(data: Uint32Array, start: number, end: number): number {
    const words = this.#words;
    let index = this.#length | 0;
    let fg = this.#fg | 0;
    let bg = this.#bg | 0;
    let word = start | 0;
    for (; word < end; word = (word + WORDS_PER_CELL) | 0) {
      const cellBg = (data[(word + 2) | 0] as number) | 0;
      const cellFg = (data[(word + 1) | 0] as number) | 0;
      const content = (data[word] as number) | 0;
      if (((cellFg ^ fg) | (cellBg ^ bg)) !== 0) {
        words[index++] = STYLE;
        words[index++] = fg = cellFg;
        words[index++] = bg = cellBg;
      }
      if ((content & CLUSTER) | (bg & EXTENDED)) break;
      words[index] = content;
      index = (index + 1) | 0;
    }
    this.#length = index;
    this.#fg = fg;
    this.#bg = bg;
    return word;
  }

  #packExtraCell(line: XtermLine, col: number): void {
    let content = line._data[col * WORDS_PER_CELL] as number;
    if (content & CLUSTER)
      content = (content & ~CODE_POINT) | (this.#clusters.push(line._combined[col] ?? ' ') - 1);
    if (this.#bg & EXTENDED) {
      const extension = line._extendedAttrs[col] as XtermExtendedAttributes;
      if (extension !== this.#extensions.at(-1)) this.#extensions.push(extension);
      this.#words[this.#length++] = EXTENSION;
      this.#words[this.#length++] = this.#extensions.length - 1;
    }
    this.#words[this.#length++] = content;
  }

  #getRowEnd(index: number): number {
    return index + 1 < this.rowCount ? (this.#rowOffsets[index + 1] as number) : this.#length;
  }
}
