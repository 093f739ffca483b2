import { EventEmitter } from 'node:events';
import type { InputModes } from './input/input-modes';
import type { CellRow } from './model/cell-row';
import { DEFAULT_TERMINAL_COLORS, type TerminalColors } from './model/colors';
import type { ScreenRow, Size, TerminalView } from './model/terminal-view';
import { attachScrollback, resizeWithScrollback } from './scrollback/attach-scrollback';
import { Scrollback } from './scrollback/scrollback';
import { ScrollbackPage } from './scrollback/scrollback-page';
import { buildTranscript, type TerminalTranscript } from './scrollback/transcript';
import { FastPathParser } from './xterm/fast-path-parser';
import { copyLine, getUndimmedText, getUsedLength, patchBufferLinePrototype } from './xterm/line';
import { trackModes } from './xterm/modes';
import { type OscEvents, registerOscEventHandlers } from './xterm/osc-events';
import { formatThemeReport, registerQueryHandlers } from './xterm/queries';
import { createXterm, type Xterm, type XtermBuffer, type XtermLine } from './xterm/xterm';

type EmulatorEvents = OscEvents & {
  /** These rows of the live screen, or the cursor, may have changed. */
  change: [first: number, last: number];
  /** A resize has renumbered the rows. */
  reflow: [];
  /** The program set or reset the mode, as a line editor does at each prompt. */
  bracketedPaste: [isEnabled: boolean];
  /** A query response, to be written to the program. */
  reply: [data: string];
};

const CURSOR_SHAPES = { block: 2, underline: 4, bar: 6 };

/** Ends a half-sent sequence, then undoes what a program may have left on, without moving the cursor. */
const RESET_MODES = '\x18\x1b[!p\x1b[20l\x1b[?1000;1006;2031l\x1b[?1007h\x1b[<99u\x1b[>4m\x1b]2;\x07';

/** xterm.js needs two columns to hold a wide character. */
function clampSize({ cols, rows }: Size): Size {
  return { cols: Math.max(2, cols), rows: Math.max(1, rows) };
}

/** A terminal emulator with no process and no display. `write` parses synchronously. */
export class Emulator extends EventEmitter<EmulatorEvents> implements TerminalView {
  title = '';
  readonly #xterm: Xterm;
  readonly #parser: FastPathParser;
  readonly #history: Scrollback;
  readonly #modes: () => InputModes;
  #size: Size;
  #bufferSwitchCount = 0;
  #colors = DEFAULT_TERMINAL_COLORS;

  constructor(size: Size, { scrollback = 10_000 }: { scrollback?: number } = {}) {
    super();
    patchBufferLinePrototype();
    this.#size = clampSize(size);
    this.#xterm = createXterm(this.#size);
    this.#history = new Scrollback(scrollback, this.#size.cols);
    attachScrollback(this.#xterm, this.#history);
    this.#modes = trackModes(this.#xterm, (isEnabled) => this.emit('bracketedPaste', isEnabled));
    registerOscEventHandlers(this.#xterm, this);
    registerQueryHandlers(this.#xterm, () => this.#colors);
    this.#parser = new FastPathParser(this.#xterm);
    this.#xterm.buffer.onBufferChange(() => this.#bufferSwitchCount++);
    this.#xterm.onData((data) => this.emit('reply', data));
    this.on('title', (title) => {
      this.title = title;
    });
  }

  get size(): Size {
    return this.#size;
  }

  get modes(): InputModes {
    return this.#modes();
  }

  get bracketedPaste(): boolean {
    return this.modes.bracketedPaste;
  }

  get tracksMouse(): boolean {
    return this.modes.mouse !== 'none';
  }

  get alternateScreen(): boolean {
    return this.#buffer !== this.#xterm._core._bufferService.buffers.normal;
  }

  get cursor(): { col: number; row: number } {
    return { col: Math.min(this.#buffer.x, this.#size.cols - 1), row: this.#buffer.y };
  }

  /** DECSCUSR's number, where 0 is the user's own shape. Undefined while the cursor is hidden. */
  get cursorShape(): number | undefined {
    const { isCursorHidden, decPrivateModes: modes } = this.#xterm._core.coreService;
    if (isCursorHidden) return undefined;
    return modes.cursorStyle ? CURSOR_SHAPES[modes.cursorStyle] - (modes.cursorBlink ? 1 : 0) : 0;
  }

  /** Rows are numbered through the history and on into the live screen. This is the oldest one kept. */
  get firstRow(): number {
    return this.#history.first;
  }

  /** The number of the live screen's top row. */
  get liveRow(): number {
    return this.#history.end;
  }

  get #buffer(): XtermBuffer {
    return this.#xterm._core._bufferService.buffers._activeBuffer;
  }

  write(data: string | Uint8Array): void {
    const switches = this.#bufferSwitchCount;
    this.#parser.write(typeof data === 'string' ? Buffer.from(data) : data);
    const { start, end } = this.#xterm._core._inputHandler._dirtyRowTracker;
    if (switches === this.#bufferSwitchCount) this.emit('change', start, end);
    else this.emit('change', 0, this.#size.rows - 1);
  }

  resize(size: Size): void {
    this.#size = clampSize(size);
    resizeWithScrollback(this.#xterm, this.#history, this.#size);
    this.emit('reflow');
    this.emit('change', 0, Number.POSITIVE_INFINITY);
  }

  /** Resets the modes for the next program, and moves the cursor below the previous program's output. */
  resetModes(): void {
    this.write(`${this.alternateScreen ? '\x18\x1b[?1049l' : ''}${RESET_MODES}`);
    const lastUsed = this.rows().findLastIndex((row) => row.text !== '');
    this.write(lastUsed < 0 ? '\x1b[H' : `\x1b[${lastUsed + 1}H\n`);
  }

  setColors(colors: TerminalColors): void {
    const changed = colors.background !== this.#colors.background;
    this.#colors = colors;
    if (changed && this.modes.themeReports) this.emit('reply', formatThemeReport(colors));
  }

  /** A numbered row, valid until the next call or write. */
  getLine(row: number): XtermLine | undefined {
    const onScreen = row - this.liveRow;
    if (onScreen < 0) return this.#history.getLine(row);
    return onScreen < this.#size.rows ? this.#buffer.lines.get(onScreen) : undefined;
  }

  /** Copies the first `count` cells of a numbered row to column `targetCol`. */
  copyRow(row: number, target: CellRow, targetCol: number, count: number): void {
    const line = this.getLine(row);
    if (line) copyLine(line, target, targetCol, count);
    else target.fillBlank(targetCol, targetCol + count);
  }

  rows(): ScreenRow[] {
    return this.#getLiveLines().map((line) => {
      const text = line.translateToString(true).trimEnd();
      return { text, undimmed: getUndimmedText(line) ?? text };
    });
  }

  /** The rows as they are on screen, without trailing blanks. */
  getText({ history = false }: { history?: boolean } = {}): string {
    const first = history ? this.firstRow : this.liveRow;
    const rows = Array.from({ length: this.liveRow + this.#size.rows - first }, (_, index) =>
      this.getLine(first + index)
        ?.translateToString(true, 0, this.#size.cols)
        .trimEnd(),
    );
    return rows.join('\n');
  }

  /** All the text, for searching. It may begin with rows that are older than `firstRow`. */
  getTranscript(): TerminalTranscript {
    const live = new ScrollbackPage(ScrollbackPage.getMaxWordCount(this.#size.cols) * this.#size.rows);
    live.reset(this.liveRow);
    for (const line of this.#getLiveLines()) live.push(line, getUsedLength(line));
    return buildTranscript([...this.#history.pages, live]);
  }

  dispose(): void {
    this.removeAllListeners();
    this.#history.clear();
    this.#xterm.dispose();
  }

  #getLiveLines(): XtermLine[] {
    return Array.from({ length: this.#size.rows }, (_, row) => this.#buffer.lines.get(row));
  }
}
