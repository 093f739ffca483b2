import { writeSync } from 'node:fs';

/** Far more than any paste. Beyond it the program is not reading, and more input is dropped. */
const MAX_QUEUED_BYTES = 64 << 20;
const MAX_RETRY_MS = 50;
/** A program that is reading empties the kernel's 4 KB within a few turns of the event loop. */
const IMMEDIATE_RETRY_COUNT = 20;

/** Writes to a pseudo-terminal in order, without blocking, and without spinning while it is full. */
export class PtyWriter {
  readonly #fd: number;
  #queue: Buffer[] = [];
  #queuedBytes = 0;
  #retryCount = 0;

  constructor(fd: number) {
    this.#fd = fd;
  }

  write(data: Buffer): void {
    if (this.#queuedBytes > MAX_QUEUED_BYTES) return;
    this.#queuedBytes += data.length;
    if (this.#queue.push(data) === 1) this.#flush();
  }

  discard(): void {
    this.#queue = [];
    this.#queuedBytes = 0;
  }

  readonly #flush = (): void => {
    for (let data = this.#queue[0]; data; data = this.#queue[0]) {
      try {
        const written = writeSync(this.#fd, data);
        this.#retryCount = 0;
        this.#queuedBytes -= written;
        if (written === data.length) this.#queue.shift();
        else this.#queue[0] = data.subarray(written);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') this.discard();
        else if (++this.#retryCount <= IMMEDIATE_RETRY_COUNT) setImmediate(this.#flush);
        else setTimeout(this.#flush, Math.min(this.#retryCount - IMMEDIATE_RETRY_COUNT, MAX_RETRY_MS));
        return;
      }
    }
  };
}
