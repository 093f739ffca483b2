import {
  CellRow,
  CLUSTER,
  CODE_POINT,
  EXTENDED,
  hasExtra,
  isBlank,
  isSameExtra,
  NO_EXTRA,
  WIDTH_SHIFT,
  WORDS_PER_CELL,
} from '../../terminal/model/cell-row';
import {
  getInitialState,
  hasUnreliableWidth,
  isJoinedToPrevious,
} from '../../terminal/model/character-width';
import type { Size } from '../../terminal/model/terminal-view';
import type { CursorState } from './cell-source';
import type { ColorDepth } from './color-depth';
import type { Compositor, RowRange } from './compositor';
import { containsPoint } from './geometry';
import { SgrEncoder } from './sgr-encoder';

const UNKNOWN = -1;
/** From this many blanks on, erasing is shorter than writing spaces. */
const MIN_ERASE_LENGTH = 10;
/** A shorter frame reaches the terminal in one write, and needs no synchronized update. */
const MAX_UNSYNCHRONIZED_LENGTH = 512;

/** Tracks what one terminal shows, and encodes the difference to the next frame. */
export class FrameEncoder {
  readonly #size: Size;
  readonly #sgrEncoder: SgrEncoder;
  readonly #displayedRows: CellRow[];
  readonly #versions: number[];
  readonly #blankRow: CellRow;
  #output = '\x1b[0m\x1b[?25l\x1b[2J';
  #col = UNKNOWN;
  #row = UNKNOWN;
  #fg = 0;
  #bg = 0;
  #isCursorVisible = false;
  #cursorShape = UNKNOWN;

  constructor(size: Size, depth: ColorDepth) {
    this.#size = size;
    this.#sgrEncoder = new SgrEncoder(depth);
    this.#displayedRows = Array.from({ length: size.rows }, () => new CellRow(size.cols));
    this.#versions = this.#displayedRows.map(() => UNKNOWN);
    this.#blankRow = new CellRow(size.cols);
  }

  /** Returns an empty string when nothing has changed. Rows outside `rowRange` are left for a later call. */
  encodeFrame(frameBuffer: Compositor, rowRange?: RowRange): string {
    this.#displayedRows.forEach((displayedRow, row) => {
      const version = frameBuffer.getRowVersion(row);
      if (version === this.#versions[row] || (rowRange && (row < rowRange.first || row > rowRange.last)))
        return;
      this.#versions[row] = version;
      const next = this.#fitRow(frameBuffer.getRow(row));
      if (next.hasEqualBytes(displayedRow)) return;
      this.#paintRow(row, next, displayedRow);
      displayedRow.assign(next);
    });
    this.#output += this.#sgrEncoder.reset();
    this.#fg = this.#bg = 0;
    const isSynchronized = this.#output.length > MAX_UNSYNCHRONIZED_LENGTH;
    if (isSynchronized && this.#isCursorVisible) {
      this.#output = `\x1b[?25l${this.#output}`;
      this.#isCursorVisible = false;
    }
    this.#updateCursor(frameBuffer.cursor);
    const output = this.#output;
    this.#output = '';
    return isSynchronized ? `\x1b[?2026h${output}\x1b[?2026l` : output;
  }

  /** Clips or pads a row for a terminal whose width differs from the frame buffer's. */
  #fitRow(cells: CellRow | undefined): CellRow {
    const { cols } = this.#size;
    if (!cells) return this.#blankRow;
    if (cells.length === cols) return cells;
    const fitted = new CellRow(cols);
    for (let col = 0; col < Math.min(cols, cells.length); col++) fitted.copyCell(col, cells, col);
    return fitted;
  }

  #paintRow(row: number, next: CellRow, displayedRow: CellRow): void {
    const [nextWords, displayedWords] = [next.words, displayedRow.words];
    /** Cells before this column may have been overdrawn by a cluster that the terminal sees as wider. */
    let overdrawnEnd = 0;
    for (let col = 0, { length } = next; col < length;) {
      const wordIndex = col * WORDS_PER_CELL;
      const content = nextWords[wordIndex] as number;
      const bg = nextWords[wordIndex + 2] as number;
      const isUnchanged =
        (content === displayedWords[wordIndex] ||
          (isBlank(content) && isBlank(displayedWords[wordIndex] as number))) &&
        nextWords[wordIndex + 1] === displayedWords[wordIndex + 1] &&
        bg === displayedWords[wordIndex + 2];
      if (
        isUnchanged &&
        col >= overdrawnEnd &&
        (!hasExtra(content, bg) || isSameExtra(next.getExtra(col), displayedRow.getExtra(col)))
      ) {
        col++;
        continue;
      }
      const end = this.#paintCell(row, col, next);
      if (content & CLUSTER)
        overdrawnEnd = Math.max(overdrawnEnd, col + 2 * [...next.getCharacter(col)].length);
      else if (hasUnreliableWidth(content & CODE_POINT)) overdrawnEnd = Math.max(overdrawnEnd, col + 2);
      // Writing over the left half of a wide cell clears its right half.
      if (displayedRow.getWidth(end - 1) === 2) overdrawnEnd = Math.max(overdrawnEnd, end + 1);
      col = end;
    }
  }

  /** Returns the column after what it drew. */
  #paintCell(row: number, col: number, cells: CellRow): number {
    const content = cells.getContent(col);
    const width = content >> WIDTH_SHIFT;
    this.#moveCursor(col, row);
    this.#setStyle(cells, col);
    const blanks = isBlank(content) ? countPlainBlanks(cells, col) : 0;
    if (blanks >= MIN_ERASE_LENGTH) {
      this.#output += `\x1b[${blanks}X`;
      return col + blanks;
    }
    const char = cells.getCharacter(col);
    const isComplete =
      width === 1 || (width === 2 && col + 1 < cells.length && cells.getContent(col + 1) === 0);
    const isWidthUnreliable = isComplete && (content & CLUSTER || hasUnreliableWidth(content & CODE_POINT));
    // A mark with no character of its own would join the cell before it, which may be a frame's.
    const isDrawable =
      isComplete && !(isWidthUnreliable && isJoinedToPrevious(getInitialState(char.codePointAt(0) ?? 0)));
    const end = col + (isDrawable ? width : 1);
    if (isDrawable && isWidthUnreliable) {
      // The terminal may give it another width, so erase its cells first and reposition the cursor afterwards.
      this.#output += (width === 2 ? '\x1b[2X' : '') + char;
      this.#col = UNKNOWN;
    } else {
      this.#output += isDrawable ? char : ' ';
      this.#col = end < cells.length ? end : UNKNOWN;
    }
    return end;
  }

  #setStyle(cells: CellRow, col: number): void {
    const fg = cells.getForeground(col);
    const bg = cells.getBackground(col);
    if (fg === this.#fg && bg === this.#bg && !(bg & EXTENDED)) return;
    this.#output += this.#sgrEncoder.encodeTransition(fg, bg, bg & EXTENDED ? cells.getExtra(col) : NO_EXTRA);
    this.#fg = fg;
    this.#bg = bg;
  }

  #moveCursor(col: number, row: number): void {
    if (row !== this.#row) this.#output += `\x1b[${row + 1};${col + 1}H`;
    else if (this.#col === UNKNOWN || col < this.#col) this.#output += `\x1b[${col + 1}G`;
    else if (col > this.#col) this.#output += col === this.#col + 1 ? '\x1b[C' : `\x1b[${col - this.#col}C`;
    this.#col = col;
    this.#row = row;
  }

  #updateCursor(cursor: CursorState | undefined): void {
    const isInside = cursor && containsPoint({ col: 0, row: 0, ...this.#size }, cursor);
    if (isInside) this.#moveCursor(cursor.col, cursor.row);
    const shape = isInside ? cursor.shape : undefined;
    if (shape !== undefined && shape !== this.#cursorShape) {
      this.#output += `\x1b[${shape} q`;
      this.#cursorShape = shape;
    }
    if (this.#isCursorVisible === (shape !== undefined)) return;
    this.#isCursorVisible = !this.#isCursorVisible;
    this.#output += this.#isCursorVisible ? '\x1b[?25h' : '\x1b[?25l';
  }
}

/** Counts unstyled spaces. Not every terminal erases with the current background. */
function countPlainBlanks(cells: CellRow, from: number): number {
  let col = from;
  while (
    col < cells.length &&
    isBlank(cells.getContent(col)) &&
    (cells.getForeground(col) | cells.getBackground(col)) === 0
  )
    col++;
  return col - from;
}
