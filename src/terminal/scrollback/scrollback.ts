import { WIDTH_SHIFT, WORDS_PER_CELL } from '../model/cell-row';
import { copyCell, getUsedLength } from '../xterm/line';
import { BufferLine, type XtermLine } from '../xterm/xterm';
import { ScrollbackPage } from './scrollback-page';

/** 64 KB, or about 250 rows: the unit in which history is allocated and freed. */
const PAGE_WORDS = 16_384;
/** How far back a resize looks for the start of a wrapped line. */
const MAX_WRAPPED_ROWS = 100;
/** An average, which bounds the memory that very long lines use. */
const MAX_ROWS_PER_LINE = 5;
/** About one tall screen. A program that redraws adds lines to the history at each narrowing, and removes none. */
const MAX_EXTRA_LINES = 200;

function countLines(pages: readonly ScrollbackPage[]): number {
  return pages.reduce((sum, page) => sum + page.lineCount, 0);
}

/** The scrollback. A row keeps its number as more rows arrive. After a resize, rows are rewrapped on the first read. */
export class Scrollback {
  /** The number that the next row gets. */
  end = 0;
  readonly #limit: number;
  /** In lines. Exceeds `#limit` by the lines that a resize moved off the screen, so that a resize discards nothing. */
  #capacity: number;
  /** The cached number of the oldest row. */
  #first: number | undefined;
  #pages: ScrollbackPage[] = [];
  #cols: number;
  #needsWrapping = false;
  /** Holds the row that was read last. As wide as the terminal has ever been. */
  #scratchLine: XtermLine;

  /** `limit` counts lines, however they are wrapped. */
  constructor(limit: number, cols: number) {
    this.#limit = this.#capacity = limit;
    this.#cols = cols;
    this.#scratchLine = new BufferLine(cols);
  }

  get pages(): readonly ScrollbackPage[] {
    if (this.#needsWrapping) this.#rewrapAllRows();
    return this.#pages;
  }

  get first(): number {
    if (this.#needsWrapping) this.#rewrapAllRows();
    this.#first ??= this.#findFirstRow();
    return this.#first;
  }

  /** Valid until the next call. */
  getLine(row: number): XtermLine | undefined {
    if (row < this.first) return undefined;
    this.#findPage(row)?.unpack(row, this.#scratchLine);
    return this.#scratchLine;
  }

  push(line: XtermLine, cells = getUsedLength(line)): void {
    if (this.#limit === 0) return;
    const last = this.#pages[this.#pages.length - 1];
    (last?.hasCapacity(cells) ? last : this.#addPage(cells)).push(line, cells);
    this.end++;
    this.#first = undefined;
  }

  clear(): void {
    this.#pages = [];
    this.#capacity = this.#limit;
    this.#first = undefined;
  }

  /** Passes about the last `count` rows to `reflow`, and stores the rows of the new width that it returns. */
  resize(cols: number, count: number, reflow: (tail: XtermLine[]) => XtermLine[]): void {
    const before = countLines(this.#pages);
    const lines = reflow(this.#takeTail(count));
    this.#needsWrapping ||= cols !== this.#cols;
    this.#cols = cols;
    if (cols > this.#scratchLine.length) this.#scratchLine = new BufferLine(cols);
    const added = countLines(this.#pages) + lines.filter((line) => !line.isWrapped).length - before;
    this.#capacity =
      this.#limit + Math.min(Math.max(0, this.#capacity + added - this.#limit), MAX_EXTRA_LINES);
    this.#first = undefined;
    for (const line of lines) this.push(line);
  }

  #findFirstRow(): number {
    const bound = Math.max(this.#pages[0]?.firstRow ?? this.end, this.end - MAX_ROWS_PER_LINE * this.#limit);
    let remainingLines = this.#capacity;
    for (const page of this.#pages.toReversed()) {
      if (page.lineCount >= remainingLines) return Math.max(bound, page.findStartOfLastLines(remainingLines));
      remainingLines -= page.lineCount;
    }
    return bound;
  }

  #takeTail(count: number): XtermLine[] {
    const oldest = this.#pages[0]?.firstRow ?? this.end;
    let from = Math.max(oldest, this.end - count);
    const earliest = Math.max(oldest, from - MAX_WRAPPED_ROWS);
    while (from > earliest && this.#findPage(from)?.isWrapped(from)) from--;
    const lines: XtermLine[] = [];
    this.#wrapRows(this.#pages, from, this.end, (line, cells) => {
      const copy = new BufferLine(this.#cols);
      for (let col = 0; col < cells; col++) copyCell(line, col, copy, col);
      copy.isWrapped = line.isWrapped;
      lines.push(copy);
    });
    this.#pages = this.#pages.filter((page) => page.firstRow < from);
    this.#pages.at(-1)?.truncate(from);
    this.end = from;
    return lines;
  }

  #findPage(row: number): ScrollbackPage | undefined {
    return this.#pages.findLast((page) => page.firstRow <= row);
  }

  #addPage(cells: number): ScrollbackPage {
    let page: ScrollbackPage | undefined;
    const first = this.#findFirstRow();
    while ((this.#pages[1]?.firstRow ?? this.end + 1) <= first) page = this.#pages.shift();
    page?.reset(this.end);
    if (!page?.hasCapacity(cells))
      page = new ScrollbackPage(Math.max(PAGE_WORDS, ScrollbackPage.getMaxWordCount(cells)));
    page.firstRow = this.end;
    this.#pages.push(page);
    return page;
  }

  #rewrapAllRows(): void {
    const [pages, end] = [this.#pages, this.end];
    const from = this.#findFirstRow();
    this.#needsWrapping = false;
    this.#pages = [];
    this.#wrapRows(pages, from, end, (line, cells) => this.push(line, cells));
    // The live screen's row numbers stay fixed, so the oldest row's number shifts.
    const count = this.end - end;
    for (const page of this.#pages) page.firstRow -= count;
    this.end = end;
    this.#first = undefined;
  }

  /** Breaks the rows from `from` up to `to` at the current width. `emit` must copy what it keeps. */
  #wrapRows(
    pages: readonly ScrollbackPage[],
    from: number,
    to: number,
    emit: (line: XtermLine, cells: number) => void,
  ): void {
    const [source, target] = [this.#scratchLine, new BufferLine(this.#cols)];
    let filled = 0;
    const flush = (wraps: boolean) => {
      emit(target, filled);
      filled = 0;
      target.isWrapped = wraps;
    };
    for (const page of pages) {
      for (let row = Math.max(from, page.firstRow); row < page.firstRow + page.rowCount; row++) {
        const cells = page.unpack(row, source);
        if (row === from) target.isWrapped = source.isWrapped;
        else if (!source.isWrapped) flush(false);
        for (let col = 0; col < cells; col++) {
          const width = (source._data[col * WORDS_PER_CELL] as number) >> WIDTH_SHIFT;
          if (filled + Math.max(1, width) > this.#cols) flush(true);
          copyCell(source, col, target, filled++);
        }
      }
    }
    if (from < to) flush(false);
  }
}
