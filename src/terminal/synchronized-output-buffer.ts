const MODE = Buffer.from('?2026');
const [SET, RESET] = Buffer.from('hl');
/**
 * A program that queries the cursor position or the device attributes waits for the response before it ends its
 * frame.
 */
const BLOCKING_QUERIES = ['\x1b[6n', '\x1b[c'];
const FLUSH_TIMEOUT_MS = 150;
const MAX_BUFFERED_BYTES = 256 << 10;

/** Returns the offset of an unterminated synchronized update, or `data.length` if there is none. */
function findUnterminatedFrame(data: Buffer): number {
  let from = data.length;
  for (
    let offset = data.lastIndexOf(MODE);
    offset >= 0;
    offset = offset > 0 ? data.lastIndexOf(MODE, offset - 1) : -1
  ) {
    const action = data[offset + MODE.length];
    if (action === RESET) break;
    if (action === SET) from = offset;
  }
  return from;
}

/**
 * Buffers a synchronized update (mode 2026) until it is complete, so that neither the screen nor an adapter that
 * reads an input box sees a partial frame.
 */
export class SynchronizedOutputBuffer {
  readonly #onData: (data: Buffer) => void;
  #buffered: Buffer | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(onData: (data: Buffer) => void) {
    this.#onData = onData;
  }

  /** Keeps no reference to `chunk`. */
  push(chunk: Buffer): void {
    const data = this.#buffered ? Buffer.concat([this.#buffered, chunk]) : chunk;
    const from = findUnterminatedFrame(data);
    const frame = from < data.length ? data.subarray(from) : undefined;
    if (
      !frame ||
      frame.length > MAX_BUFFERED_BYTES ||
      BLOCKING_QUERIES.some((query) => frame.includes(query))
    ) {
      this.#emitData(data);
      return;
    }
    if (from > 0) this.#emitData(data.subarray(0, from));
    this.#buffered = data === chunk ? Buffer.from(frame) : frame;
    this.#timer ??= setTimeout(() => this.flush(), FLUSH_TIMEOUT_MS);
  }

  flush(): void {
    if (this.#buffered) this.#emitData(this.#buffered);
  }

  #emitData(data: Buffer): void {
    clearTimeout(this.#timer);
    this.#timer = this.#buffered = undefined;
    this.#onData(data);
  }
}
