import { StringDecoder } from 'node:string_decoder';
import { type DecodedInput, decodeNextEvent, isAmbiguous } from './decode-event';
import { PASTE_END, PASTE_START } from './key-codes';

/** How long a lone Escape waits for the rest of a sequence. */
const ESCAPE_TIMEOUT_MS = 30;
/** Timeout for input that can only be the start of a sequence. */
const SEQUENCE_TIMEOUT_MS = 1000;
/** Timeout for a paste with no end marker, which would otherwise consume all later input. */
const PASTE_TIMEOUT_MS = 5000;
/** No key or reply is this long. */
const MAX_SEQUENCE_LENGTH = 4096;

/** Turns the outer terminal's bytes into events, however they were split. */
export class InputDecoder {
  /** While set, a lone Escape gets the sequence timeout, since it more likely starts a report than a key. */
  expectsReport = false;
  readonly #utf8 = new StringDecoder();
  readonly #emit: (event: DecodedInput) => void;
  #pendingText = '';
  #paste: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(emit: (event: DecodedInput) => void) {
    this.#emit = emit;
  }

  push(data: Buffer): void {
    clearTimeout(this.#timer);
    this.#decode(this.#pendingText + this.#utf8.write(data), false);
    if (this.#pendingText === '' && this.#paste === undefined) return;
    const isKey = isAmbiguous(this.#pendingText) && !this.expectsReport;
    const timer = setTimeout(
      // After a stall, timers run before reads, so let pending input arrive first.
      () => setImmediate(() => timer === this.#timer && this.#flushPendingText()),
      this.#paste !== undefined ? PASTE_TIMEOUT_MS : isKey ? ESCAPE_TIMEOUT_MS : SEQUENCE_TIMEOUT_MS,
    );
    this.#timer = timer;
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #flushPendingText(): void {
    this.#decode(this.#paste === undefined ? this.#pendingText : this.#pendingText + PASTE_END, true);
  }

  #decode(text: string, isLast: boolean): void {
    let offset = 0;
    while (offset < text.length) {
      if (this.#paste !== undefined) {
        const end = text.indexOf(PASTE_END, offset);
        // The tail may be the first part of the end marker.
        const consumedEnd = end < 0 ? Math.max(offset, text.length - PASTE_END.length) : end;
        this.#paste += text.slice(offset, consumedEnd);
        offset = consumedEnd;
        if (end < 0) break;
        offset += PASTE_END.length;
        this.#emit({ type: 'paste', text: this.#paste });
        this.#paste = undefined;
      } else if (text.startsWith(PASTE_START, offset)) {
        offset += PASTE_START.length;
        this.#paste = '';
      } else {
        const result = decodeNextEvent(text, offset, isLast);
        if (!result) break;
        offset += result.length;
        if (result.event) this.#emit(result.event);
      }
    }
    this.#pendingText = text.slice(offset, offset + MAX_SEQUENCE_LENGTH);
  }
}
