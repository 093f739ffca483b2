// A cell is three words, laid out as xterm.js does it, so that rows are copied and never translated:
//   content  bits 0-20 code point, 21 CLUSTER, 22-23 width (0 for the right half of a wide cell)
//   fg, bg   bits 0-23 colour, 24-25 colour mode, and flags above
export const WORDS_PER_CELL = 3;

export const CODE_POINT = 0x1fffff;
export const CLUSTER = 0x200000;
export const WIDTH_SHIFT = 22;
export const NARROW = 1 << WIDTH_SHIFT;
export const WIDE = 2 << WIDTH_SHIFT;
const SPACE = NARROW | 0x20;

export const COLOR = 0x3ffffff;
export const COLOR_MODE = 0x3000000;
export const PALETTE_16 = 0x1000000;
export const PALETTE_256 = 0x2000000;
export const RGB = 0x3000000;

// In the fg word.
export const INVERSE = 0x4000000;
export const BOLD = 0x8000000;
export const UNDERLINE = 0x10000000;
export const BLINK = 0x20000000;
export const INVISIBLE = 0x40000000;
export const STRIKE = 1 << 31;

// In the bg word.
export const ITALIC = 0x4000000;
export const DIM = 0x8000000;
export const EXTENDED = 0x10000000;
export const OVERLINE = 0x40000000;

/** The cell data that does not fit its three words. Only a cell flagged CLUSTER or EXTENDED has any. */
export type CellExtra = {
  /** A character and the marks or emoji joined to it. */
  readonly cluster: string;
  /** A colour, with the style (1 single to 5 dashed) from bit 26. */
  readonly underline: number;
  readonly link: string;
};

export const NO_EXTRA: CellExtra = { cluster: '', underline: 0, link: '' };

/** One row of cells. */
export class CellRow {
  readonly words: Int32Array;
  readonly #bytes: Buffer;
  #extras: CellExtra[] = [];

  constructor(readonly length: number) {
    this.words = new Int32Array(length * WORDS_PER_CELL);
    this.#bytes = Buffer.from(this.words.buffer);
    this.fillBlank(0, length);
  }

  getContent(col: number): number {
    return this.words[col * WORDS_PER_CELL] as number;
  }

  getForeground(col: number): number {
    return this.words[col * WORDS_PER_CELL + 1] as number;
  }

  getBackground(col: number): number {
    return this.words[col * WORDS_PER_CELL + 2] as number;
  }

  getWidth(col: number): number {
    return this.getContent(col) >> WIDTH_SHIFT;
  }

  getExtra(col: number): CellExtra {
    return hasExtra(this.getContent(col), this.getBackground(col))
      ? (this.#extras[col] as CellExtra)
      : NO_EXTRA;
  }

  /** Empty for the right half of a wide cell. */
  getCharacter(col: number): string {
    const content = this.getContent(col);
    if (content & CLUSTER) return this.getExtra(col).cluster;
    return content === 0 ? '' : String.fromCodePoint(content & CODE_POINT || 0x20);
  }

  set(col: number, content: number, fg: number, bg: number): void {
    const wordIndex = col * WORDS_PER_CELL;
    this.words[wordIndex] = content;
    this.words[wordIndex + 1] = fg;
    this.words[wordIndex + 2] = bg;
  }

  setExtra(col: number, extra: CellExtra): void {
    this.#extras[col] = extra;
  }

  fillBlank(from: number, to: number): void {
    for (let col = from; col < to; col++) this.set(col, SPACE, 0, 0);
  }

  /** Copies every cell of `source`, which must have the same length. */
  assign(source: CellRow): void {
    this.words.set(source.words);
    if (this.#extras.length + source.#extras.length > 0) this.#extras = source.#extras.slice();
  }

  /** A byte comparison. Returns false for any row with extras, even an equal one. */
  hasEqualBytes(other: CellRow): boolean {
    return this.#extras.length === 0 && this.#bytes.equals(other.#bytes);
  }

  /** Replaces a cell's character with a space, and keeps its colours. */
  eraseCell(col: number): void {
    this.words[col * WORDS_PER_CELL] = SPACE;
  }

  /** Copies the first `count` cells of `source` to column `targetCol`, which may lie left of the row. */
  copyCells(targetCol: number, source: CellRow, count: number): void {
    if (targetCol >= 0 && count === source.length && source.#extras.length === 0)
      this.words.set(source.words, targetCol * WORDS_PER_CELL);
    else for (let col = 0; col < count; col++) this.copyCell(targetCol + col, source, col);
  }

  copyCell(col: number, source: CellRow, sourceCol: number): void {
    const content = source.getContent(sourceCol);
    const bg = source.getBackground(sourceCol);
    this.set(col, content, source.getForeground(sourceCol), bg);
    if (hasExtra(content, bg)) this.setExtra(col, source.getExtra(sourceCol));
  }
}

/** A space, or a cell that was never written. */
export function isBlank(content: number): boolean {
  return (content | 0x20) === SPACE;
}

export function hasExtra(content: number, bg: number): boolean {
  return ((content & CLUSTER) | (bg & EXTENDED)) !== 0;
}

export function isSameExtra(a: CellExtra, b: CellExtra): boolean {
  return a.cluster === b.cluster && a.underline === b.underline && a.link === b.link;
}
