import { readSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { privateDescriptors } from '../../lib/child-process';

/** `data` is valid only during the call. */
export type DataListener = (data: Buffer) => void;

/** Short enough to catch every frame of a program that draws 30 a second. */
const POLL_INTERVAL_MS = 28;
const MAX_EMPTY_POLLS = 3;
/** About the size of one kernel read. A program that writes more per poll interval could block. */
const FULL_READ_BYTES = process.platform === 'linux' ? 4000 : 1000;
/** How long reading stays event-driven after input or a full read. */
const EVENT_DRIVEN_MS = 500;
/** How long flooding panes pause, so that an echo gets the CPU to reach the screen. */
const ECHO_YIELD_MS = 2;
/** More than the kernel holds for a terminal, so that only a background job's flood is cut short. */
const MAX_DRAIN_BYTES = 1 << 20;

/** Shared by all readers: each read is handled before the next. */
const readBuffer = Buffer.allocUnsafe(64 << 10);

/**
 * Reads a pseudo-terminal. A wake-up costs more than parsing a spinner's frame, so programs with little output are
 * polled together on one timer. Echoes and floods are read as they arrive.
 */
export class PtyReader {
  static readonly #polledReaders = new Set<PtyReader>();
  /** The reader whose program has just received a key, and the time until which floods yield to it. */
  static #echo: { reader: PtyReader; until: number } | undefined;
  static #pollTimer: NodeJS.Timeout | undefined;

  readonly #fd: number;
  readonly #stream: ReadStream;
  readonly #onData: DataListener;
  #eventDrivenUntil = performance.now() + EVENT_DRIVEN_MS;
  #countedSince = 0;
  #countedBytes = 0;
  #emptyPollCount = 0;
  #isClosed = false;

  constructor(fd: number, onData: DataListener) {
    this.#fd = fd;
    this.#onData = onData;
    privateDescriptors.add(fd);
    const callback = (length: number): boolean => {
      this.#handleRead(length);
      return true;
    };
    this.#stream = new ReadStream(fd, { onread: { buffer: readBuffer, callback } });
    this.#stream
      .on('error', () => this.close())
      .on('end', () => this.close())
      .resume();
  }

  /** Once closed, the descriptor's number may belong to something else. */
  get isOpen(): boolean {
    return !this.#stream.destroyed;
  }

  /** Switches to event-driven reads, since the program has just received input. */
  expectOutput(): void {
    this.#eventDrivenUntil = performance.now() + EVENT_DRIVEN_MS;
    this.#stopPolling();
  }

  expectEcho(): void {
    PtyReader.#echo = { reader: this, until: performance.now() + ECHO_YIELD_MS };
  }

  /** Reads the remaining output of an exited program. */
  drain(): void {
    for (let total = 0; total < MAX_DRAIN_BYTES;) {
      const length = this.#read();
      if (length === 0) return;
      total += length;
      this.#onData(readBuffer.subarray(0, length));
    }
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    privateDescriptors.delete(this.#fd);
    this.#stopPolling();
    this.#stream.destroy();
  }

  #handleRead(length: number): void {
    const now = performance.now();
    if (now - this.#countedSince > POLL_INTERVAL_MS / 2) {
      this.#countedSince = now;
      this.#countedBytes = 0;
    }
    this.#countedBytes += length;
    this.#emptyPollCount = 0;
    if (this.#countedBytes >= FULL_READ_BYTES) {
      this.expectOutput();
      this.#yieldToEcho(now);
    } else if (now > this.#eventDrivenUntil) this.#startPolling();
    this.#onData(readBuffer.subarray(0, length));
  }

  #yieldToEcho(now: number): void {
    const echo = PtyReader.#echo;
    if (!echo || echo.reader === this || now > echo.until) return;
    this.#stream.pause();
    setTimeout(() => this.#stream.resume(), ECHO_YIELD_MS);
  }

  #startPolling(): void {
    if (PtyReader.#polledReaders.has(this)) return;
    PtyReader.#polledReaders.add(this);
    this.#stream.pause();
    PtyReader.#pollTimer ??= setInterval(() => {
      for (const reader of PtyReader.#polledReaders) reader.#poll();
    }, POLL_INTERVAL_MS);
  }

  #stopPolling(): void {
    if (!PtyReader.#polledReaders.delete(this)) return;
    this.#stream.resume();
    if (PtyReader.#polledReaders.size > 0) return;
    clearInterval(PtyReader.#pollTimer);
    PtyReader.#pollTimer = undefined;
  }

  #poll(): void {
    const length = this.#read();
    if (length > 0) this.#handleRead(length);
    else if (++this.#emptyPollCount >= MAX_EMPTY_POLLS) this.#stopPolling();
  }

  #read(): number {
    // An empty read throws EAGAIN, and its stack trace would cost more than the read.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    try {
      return this.isOpen ? readSync(this.#fd, readBuffer, 0, readBuffer.length, null) : 0;
    } catch {
      return 0;
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
    }
  }
}
