import { EventEmitter } from 'node:events';
import type { InputEvent } from '../../terminal/input/input-event';
import type { TerminalColors } from '../../terminal/model/colors';
import { stripControlCharacters } from '../../terminal/model/strip-control-characters';
import type { Size } from '../../terminal/model/terminal-view';
import type { CellSource } from './cell-source';
import { ClientConnection, type TerminalStream } from './client-connection';
import { Compositor, type RowRange, type Scene } from './compositor';
import { FrameScheduler } from './frame-scheduler';
import { encodeNotification } from './notification';

export type { ClientConnection } from './client-connection';
export type { Layer, Scene } from './compositor';

type ScreenEvents = {
  input: [event: InputEvent, connection: ClientConnection];
  resize: [size: Size];
  /** A terminal has answered the start-up queries. `colors` is undefined if it reported none. */
  colors: [colors: TerminalColors | undefined];
};

/** An echo may arrive in several chunks, or after a spinner's frame. */
const ECHO_PAINT_COUNT = 3;

/** A workspace's frame buffer, mirrored to every attached terminal. */
export class Screen extends EventEmitter<ScreenEvents> {
  /** The last one is active, and sets the screen's size. */
  #clients: ClientConnection[] = [];
  #echo: { readonly source: CellSource; paints: number } | undefined;
  #title = '';
  readonly #frameBuffer = new Compositor({ cols: 80, rows: 24 }, (source, rowRange) =>
    this.#schedulePaint(source, rowRange),
  );
  readonly #frameScheduler = new FrameScheduler((rowRange) =>
    this.#clients.reduce(
      (largest, client) => Math.max(largest, client.paint(this.#frameBuffer, rowRange)),
      0,
    ),
  );

  get size(): Size {
    return this.#frameBuffer.size;
  }

  setScene(scene: Scene): void {
    this.#frameBuffer.setScene(scene);
    this.#frameScheduler.requestFullPaint();
    this.#schedulePaint();
  }

  /** Paints the next changes of `source` immediately, since they are a key's echo. */
  expectEcho(source: CellSource): void {
    this.#echo = { source, paints: ECHO_PAINT_COUNT };
  }

  attach(connection: TerminalStream): ClientConnection {
    const client: ClientConnection = new ClientConnection(connection, {
      onInput: (event) => {
        const isTyping = event.type === 'key' || event.type === 'paste';
        if (isTyping && client !== this.#clients.at(-1)) this.#activateClient(client);
        this.emit('input', event, client);
      },
      onColors: (colors) => this.emit('colors', colors),
      onResize: () => this.#activateClient(client),
      onPaintNeeded: () => this.#schedulePaint(),
      onDetach: () => {
        this.#clients = this.#clients.filter((candidate) => candidate !== client);
        const last = this.#clients.at(-1);
        if (last) this.#activateClient(last);
      },
    });
    client.send(this.#title);
    this.#activateClient(client);
    return client;
  }

  /** Goes only to the active terminal's clipboard. */
  writeClipboard(text: string): void {
    this.#clients.at(-1)?.send(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  }

  ringBell(): void {
    for (const client of this.#clients) client.send('\x07');
  }

  sendNotification(text: string): void {
    for (const client of this.#clients) client.send(encodeNotification(text, client.env));
  }

  setTitle(text: string): void {
    const title = `\x1b]2;${stripControlCharacters(text, 200)}\x07`;
    if (title === this.#title) return;
    this.#title = title;
    for (const client of this.#clients) client.send(title);
  }

  #activateClient(client: ClientConnection): void {
    this.#clients = [...this.#clients.filter((candidate) => candidate !== client), client];
    const { cols, rows } = client.size;
    if (cols !== this.size.cols || rows !== this.size.rows) {
      this.#frameBuffer.resize({ cols, rows });
      this.emit('resize', this.size);
    }
    this.#schedulePaint();
  }

  #schedulePaint(source?: CellSource, rowRange?: RowRange): void {
    if (!this.#clients.some((client) => client.isLive)) return;
    if (rowRange && this.#echo && this.#echo.source === source && this.#echo.paints-- > 0)
      this.#frameScheduler.scheduleImmediatePaint(rowRange);
    else this.#frameScheduler.scheduleFrame();
  }
}
