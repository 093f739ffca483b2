import { EXTENDED, NARROW, WIDE, WORDS_PER_CELL } from '../model/cell-row';
import {
  expectsEmoji,
  getInitialState,
  getNextState,
  isOverlong,
  PLAIN_WIDTHS,
} from '../model/character-width';
import type { XtermCore } from './xterm';

/** How many bytes a character of valid UTF-8 has, by its first. */
export function getUtf8Length(first: number): number {
  return first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
}

export function decodeCodePoint(bytes: Uint8Array, index: number, size: number): number {
  const first = bytes[index] as number;
  if (size === 1) return first;
  const two = ((first & (0x7f >> size)) << 6) | ((bytes[index + 1] as number) & 0x3f);
  if (size === 2) return two;
  const three = (two << 6) | ((bytes[index + 2] as number) & 0x3f);
  return size === 3 ? three : (three << 6) | ((bytes[index + 3] as number) & 0x3f);
}

/** Returns the next cell's index. `| 0` spares V8 its overflow checks. */
function writeCell(data: Uint32Array, word: number, content: number, fg: number, bg: number): number {
  data[word] = content;
  data[(word + 1) | 0] = fg;
  data[(word + 2) | 0] = bg;
  return (word + WORDS_PER_CELL) | 0;
}

/**
 * Writes characters that fit the line and start their own cell straight into it. Returns the index of the first
 * unhandled byte. This is the hottest loop: a call that V8 cannot inline would reload the arrays on each iteration.
 */
export function printPlainRun(core: XtermCore, bytes: Uint8Array, start: number, end: number): number {
  const handler = core._inputHandler;
  const fg = handler._curAttrData.fg | 0;
  const bg = handler._curAttrData.bg | 0;
  if (bg & EXTENDED || core._charsetService.charset || core.coreService.modes.insertMode) return start;
  if (expectsEmoji(handler._parser.precedingJoinState)) return start;
  const buffer = core._bufferService.buffers._activeBuffer;
  const data = buffer.lines.get(buffer.y)._data;
  const limit = data.length;
  const widths = PLAIN_WIDTHS;
  let word = (buffer.x * WORDS_PER_CELL) | 0;
  // On the right half of a wide cell, xterm.js has the left half to clear.
  if (word >= limit || data[word] === 0) return start;
  let index = start | 0;
  let last = 0;
  while (index < end && word < limit) {
    const first = bytes[index] as number;
    if (first < 0x7f) {
      if (first < 0x20) break;
      word = writeCell(data, word, first | NARROW, fg, bg);
      last = first;
      index = (index + 1) | 0;
      continue;
    }
    const size = getUtf8Length(first);
    const code = decodeCodePoint(bytes, index, size);
    const width = widths[code];
    if (width === 1) word = writeCell(data, word, code | NARROW, fg, bg);
    else if (width === 2 && word + WORDS_PER_CELL < limit)
      word = writeCell(data, writeCell(data, word, code | WIDE, fg, bg), 0, fg, bg);
    else break;
    last = code;
    index = (index + size) | 0;
  }
  if (index === start) return start;
  if (word < limit && data[word] === 0) writeCell(data, word, NARROW, fg, bg);
  handler._parser.precedingJoinState = getInitialState(last);
  buffer.x = (word / WORDS_PER_CELL) | 0;
  handler._dirtyRowTracker.markDirty(buffer.y);
  return index;
}

const singleCodePoint = new Uint32Array(1);

/** Wrapping, joining, links, insertion and character sets stay with xterm.js. */
export function printCodePoint({ _inputHandler: handler }: XtermCore, code: number): void {
  if (isOverlong(getNextState(code, handler._parser.precedingJoinState))) return;
  singleCodePoint[0] = code;
  handler.print(singleCodePoint, 0, 1);
}
