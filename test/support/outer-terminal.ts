import { Duplex } from 'node:stream';
import { onTestFinished, vi } from 'vitest';
import { Emulator } from '../../src/terminal/emulator';
import type { Size } from '../../src/terminal/model/terminal-view';
import type { TerminalEnvironment } from '../../src/terminal/pty/environment';
import type { ClientConnection, Screen } from '../../src/tui/renderer/screen';
import { TERMINAL_SETUP } from '../../src/tui/renderer/terminal-modes';

/** Retries `check` until it stops throwing. */
export function waitForAssertion<Result>(check: () => Result): Promise<Result> {
  return vi.waitFor(check, { timeout: 30_000, interval: 2 });
}

/** The user's terminal, attached to a screen. */
export class OuterTerminal {
  readonly emulator: Emulator;
  readonly connection: ClientConnection;
  /** Everything that the screen has sent. */
  received = '';
  readonly #stream: Duplex;
  #isStalled = false;
  #flushPendingWrite: (() => void) | undefined;

  constructor(screen: Screen, size: Size, env: TerminalEnvironment = { COLORTERM: 'truecolor' }) {
    this.emulator = new Emulator(size, { scrollback: 0 });
    this.emulator.write(TERMINAL_SETUP);
    this.emulator.on('reply', (data) => queueMicrotask(() => this.type(data)));
    this.#stream = new Duplex({
      read: () => {},
      write: (data: Buffer, _encoding, done) => {
        this.#flushPendingWrite = () => {
          this.#flushPendingWrite = undefined;
          this.received += data;
          this.emulator.write(data);
          done();
        };
        if (!this.#isStalled) this.#flushPendingWrite();
      },
    });
    this.connection = screen.attach({ stream: this.#stream, size, env });
    onTestFinished(() => this.connection.detach());
  }

  /** The rows, without the empty ones at the bottom. */
  get text(): string {
    return this.emulator.getText().trimEnd();
  }

  type(data: string | Buffer): void {
    this.#stream.push(data);
  }

  /** Stops reading, until the returned function is called. */
  stall(): () => void {
    this.#isStalled = true;
    return () => {
      this.#isStalled = false;
      this.#flushPendingWrite?.();
    };
  }

  resetConnection(): void {
    this.#stream.destroy(new Error('connection reset'));
  }
}
