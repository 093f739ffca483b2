import { isUtf8 } from 'node:buffer';
import { decodeCodePoint, getUtf8Length, printCodePoint, printPlainRun } from './print';
import { type CsiHandler, parseSync, type Xterm, type XtermCore } from './xterm';

const GROUND = 0;
const [LINE_FEED, RETURN, ESCAPE] = [0x0a, 0x0d, 0x1b];
const [ZERO, NINE, SEMICOLON, PRIVATE, BRACKET] = [0x30, 0x39, 0x3b, 0x3f, 0x5b];
const [FIRST_FINAL, FINAL_BYTE_COUNT] = [0x40, 0x3f];
/** xterm.js clamps what could overflow. */
const MAX_PARAMETER = 99_999;
const BYTE_ORDER_MARK = 0xfeff;

function isContinuation(byte: number | undefined): boolean {
  return byte !== undefined && byte >> 6 === 2;
}

/**
 * Dispatches text, control characters and numeric CSI sequences such as `CSI 1;31 m` straight to xterm.js's
 * handlers, in one pass where its decoder and parser make three. All other input goes to that parser.
 */
export class FastPathParser {
  readonly #xterm: Xterm;
  readonly #core: XtermCore;
  /** By final byte, and then again for those with a `?`. xterm.js has them in a hash table. */
  readonly #csiHandlers: readonly (readonly CsiHandler[])[];

  /** Every handler must have been registered by now. */
  constructor(xterm: Xterm) {
    this.#xterm = xterm;
    this.#core = xterm._core;
    const parser = this.#core._inputHandler._parser;
    this.#csiHandlers = [0, PRIVATE << 8].flatMap((prefix) =>
      Array.from(
        { length: FINAL_BYTE_COUNT },
        (_, index) => parser._csiHandlers[prefix | (FIRST_FINAL + index)] ?? [],
      ),
    );
    parser.setPrintHandler((codes, start, end) => {
      for (let index = start; index < end; index++) printCodePoint(this.#core, codes[index] as number);
    });
  }

  write(bytes: Uint8Array): void {
    const { _dirtyRowTracker: dirty, _parser: parser, _utf8Decoder: decoder } = this.#core._inputHandler;
    dirty.clearRange();
    // A read may begin and end inside a character.
    let index = 0;
    let end = bytes.length;
    while (isContinuation(bytes[index])) index++;
    while (end > index && isContinuation(bytes[end - 1])) end--;
    if (end > index && (bytes[end - 1] as number) > 0x7f) end--;
    this.#parseWithXterm(bytes, 0, index);
    if (!isUtf8(end - index === bytes.length ? bytes : bytes.subarray(index, end))) end = index;
    while (index < end) {
      if (parser.currentState === GROUND && decoder.interim[0] === 0)
        index = this.#parseFastPath(bytes, index, end);
      if (index === end) break;
      const from = index;
      do index++;
      while (index < end && (bytes[index] as number) >= 0x20);
      this.#parseWithXterm(bytes, from, index);
    }
    this.#parseWithXterm(bytes, end, bytes.length);
  }

  #parseWithXterm(bytes: Uint8Array, from: number, to: number): void {
    if (from === to) return;
    const dirty = this.#core._inputHandler._dirtyRowTracker;
    const { start, end } = dirty;
    parseSync(this.#xterm, bytes.subarray(from, to));
    dirty.markRangeDirty(start, end);
  }

  /** Returns the index of the first byte that the fast path cannot handle. */
  #parseFastPath(bytes: Uint8Array, start: number, end: number): number {
    const core = this.#core;
    const handler = core._inputHandler;
    let index = start;
    while (index < end) {
      const first = bytes[index] as number;
      if (first >= 0x20) {
        const next = printPlainRun(core, bytes, index, end);
        const nextIndex = next > index ? next : this.#printCharacter(bytes, index);
        if (nextIndex === index) break;
        index = nextIndex;
        continue;
      }
      if (first === ESCAPE) {
        const next = this.#dispatchCsi(bytes, index, end);
        if (next === index) break;
        index = next;
      } else {
        if (first === RETURN) handler.carriageReturn();
        else if (first === LINE_FEED) handler.lineFeed();
        else handler._parser._executeHandlers[first]?.();
        index++;
      }
      handler._parser.precedingJoinState = 0;
    }
    return index;
  }

  #printCharacter(bytes: Uint8Array, index: number): number {
    const size = getUtf8Length(bytes[index] as number);
    const code = decodeCodePoint(bytes, index, size);
    if ((code >= 0x7f && code < 0xa0) || code === BYTE_ORDER_MARK) return index;
    printCodePoint(this.#core, code);
    return index + size;
  }

  /** Runs the sequence at `start` and returns its end, if it is a whole CSI with only numbers. */
  #dispatchCsi(bytes: Uint8Array, start: number, end: number): number {
    if (start + 2 >= end || bytes[start + 1] !== BRACKET) return start;
    const params = this.#core._inputHandler._parser._params;
    const isPrivate = bytes[start + 2] === PRIVATE;
    params.reset();
    for (let index = start + (isPrivate ? 3 : 2), value = 0; index < end && value <= MAX_PARAMETER; index++) {
      const byte = bytes[index] as number;
      if (byte >= ZERO && byte <= NINE) {
        value = value * 10 + byte - ZERO;
        continue;
      }
      params.addParam(value);
      value = 0;
      if (byte === SEMICOLON) continue;
      if (byte < FIRST_FINAL || byte >= FIRST_FINAL + FINAL_BYTE_COUNT) break;
      const handlers = this.#csiHandlers[
        byte - FIRST_FINAL + (isPrivate ? FINAL_BYTE_COUNT : 0)
      ] as CsiHandler[];
      for (let last = handlers.length - 1; last >= 0 && (handlers[last] as CsiHandler)(params) !== true;)
        last--;
      return index + 1;
    }
    return start;
  }
}
