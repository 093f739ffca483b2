import type { Duplex } from 'node:stream';
import { InputDecoder } from '../../terminal/input/input-decoder';
import type { InputEvent } from '../../terminal/input/input-event';
import type { TerminalColors } from '../../terminal/model/colors';
import type { Size } from '../../terminal/model/terminal-view';
import type { TerminalEnvironment } from '../../terminal/pty/environment';
import { detectColorDepth } from './color-depth';
import type { Compositor, RowRange } from './compositor';
import { FrameEncoder } from './frame-encoder';
import { applyColorReport, isLastResponse, isThemeChangeReport, STARTUP_QUERIES } from './terminal-queries';

export type TerminalStream = {
  readonly stream: Duplex;
  readonly size: Size;
  readonly env: TerminalEnvironment;
};

/** The callbacks from a connection to its screen. */
type ClientListener = {
  onInput(event: InputEvent): void;
  onColors(colors: TerminalColors | undefined): void;
  onResize(): void;
  onPaintNeeded(): void;
  onDetach(): void;
};

/** How long a terminal may take to answer the queries over a slow connection. */
const RESPONSE_TIMEOUT_MS = 2000;
/** Beyond this backlog, a stalled terminal's bells and clipboard writes are dropped. */
const MAX_BACKLOG_BYTES = 1 << 20;

/** One attached terminal. */
export class ClientConnection {
  readonly env: TerminalEnvironment;
  readonly #stream: Duplex;
  readonly #listener: ClientListener;
  readonly #decoder: InputDecoder;
  #size: Size;
  /** Absent when the terminal's contents are unknown. */
  #frameEncoder: FrameEncoder | undefined;
  #state: 'live' | 'suspended' | 'detached' = 'live';
  #hasSkippedFrame = false;
  #colors: TerminalColors | undefined;
  #responseDeadline = 0;

  constructor({ stream, size, env }: TerminalStream, listener: ClientListener) {
    this.env = env;
    this.#stream = stream;
    this.#size = size;
    this.#listener = listener;
    this.#decoder = new InputDecoder((event) => {
      if (this.#state === 'detached') return;
      if (event.type === 'report') this.#handleReport(event.text);
      else listener.onInput(event);
    });
    stream.on('data', this.#handleData).on('close', this.detach).on('error', this.detach).resume();
    this.#sendQueries();
  }

  get size(): Size {
    return this.#size;
  }

  get isLive(): boolean {
    return this.#state === 'live';
  }

  resize(size: Size): void {
    if (this.#state === 'detached') return;
    this.#size = size;
    this.#frameEncoder = undefined;
    this.#listener.onResize();
  }

  /** Stops reading and painting while another program uses the client's terminal. */
  suspend(): void {
    if (!this.isLive) return;
    this.#state = 'suspended';
    this.#stream.pause();
  }

  resume(): void {
    if (this.#state !== 'suspended') return;
    this.#state = 'live';
    this.#stream.resume();
    this.#frameEncoder = undefined;
    this.#listener.onPaintNeeded();
  }

  /** Stops using the stream, and leaves closing it to the caller. */
  readonly detach = (): void => {
    if (this.#state === 'detached') return;
    this.#state = 'detached';
    this.#stream.off('data', this.#handleData);
    this.#decoder.dispose();
    this.#listener.onDetach();
  };

  send(sequence: string): void {
    const stream = this.#stream;
    if (this.isLive && stream.writable && stream.writableLength < MAX_BACKLOG_BYTES)
      stream.write(sequence, this.#handleWritten);
  }

  /**
   * Returns the size of the change. A terminal that has not consumed the last frame skips this one, and is
   * repainted later.
   */
  paint(frameBuffer: Compositor, rowRange?: RowRange): number {
    if (!this.isLive) return 0;
    this.#hasSkippedFrame = this.#stream.writableLength > 0;
    if (this.#hasSkippedFrame) return 0;
    const isFirst = !this.#frameEncoder;
    this.#frameEncoder ??= new FrameEncoder(this.#size, detectColorDepth(this.env));
    const frame = this.#frameEncoder.encodeFrame(frameBuffer, rowRange);
    if (frame) this.send(frame);
    return isFirst ? 0 : frame.length;
  }

  readonly #handleWritten = (): void => {
    if (this.#hasSkippedFrame) this.#listener.onPaintNeeded();
  };

  readonly #handleData = (data: Buffer): void => {
    this.#decoder.expectsReport = this.#responseDeadline > 0 && performance.now() < this.#responseDeadline;
    this.#decoder.push(data);
  };

  #sendQueries(): void {
    this.#responseDeadline = performance.now() + RESPONSE_TIMEOUT_MS;
    this.send(STARTUP_QUERIES);
  }

  #handleReport(report: string): void {
    this.#colors = applyColorReport(this.#colors, report);
    if (isThemeChangeReport(report)) this.#sendQueries();
    if (!isLastResponse(report)) return;
    this.#responseDeadline = 0;
    this.#decoder.expectsReport = false;
    this.#listener.onColors(this.#colors);
  }
}
