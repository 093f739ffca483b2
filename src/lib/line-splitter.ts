const LINE_FEED = 0x0a;

/**
 * Splits a byte stream at line feeds. Node's readline also ends a line at U+2028, which is valid inside
 * a JSON string.
 */
export class LineSplitter {
  #pendingChunks: Buffer[] = [];
  #pendingBytes = 0;

  /** At most `maxPendingBytes` of an unterminated line are retained between chunks. */
  constructor(private readonly maxPendingBytes = Number.POSITIVE_INFINITY) {}

  /** Returns the lines that `chunk` completes, without their line feeds. They may share memory with `chunk`. */
  push(chunk: Buffer): Buffer[] {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      const suffix = chunk.subarray(start, end);
      lines.push(this.#pendingBytes > 0 ? Buffer.concat([this.flush(), suffix]) : suffix);
      start = end + 1;
    }
    const remainder = chunk.subarray(start, start + this.maxPendingBytes - this.#pendingBytes);
    // Copied, because the caller may reuse `chunk`.
    if (remainder.length > 0) this.#pendingChunks.push(Buffer.from(remainder));
    this.#pendingBytes += remainder.length;
    return lines;
  }

  /** Removes and returns the unterminated last line. */
  flush(): Buffer {
    this.#pendingBytes = 0;
    return Buffer.concat(this.#pendingChunks.splice(0));
  }
}
