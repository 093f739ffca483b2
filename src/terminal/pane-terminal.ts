import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Emulator } from './emulator';
import { encodeInput } from './input/encode-input';
import type { InputEvent } from './input/input-event';
import type { TerminalColors } from './model/colors';
import type { Size } from './model/terminal-view';
import { hasSessionMembers, terminateSessions } from './pty/process-session';
import { type ExitStatus, Pty, type SpawnOptions } from './pty/pty';
import { SynchronizedOutputBuffer } from './synchronized-output-buffer';
import type { OscEvents } from './xterm/osc-events';

type PaneTerminalEvents = OscEvents & { output: [data: Buffer]; exit: [exit: ExitStatus] };

/** Bounds the wait for a program that cannot be killed, such as one run by root. */
const EXIT_TIMEOUT_MS = 5000;

/** A pane's terminal. It outlives its programs, so a restart keeps the history. */
export class PaneTerminal extends EventEmitter<PaneTerminalEvents> {
  readonly emulator: Emulator;
  readonly #outputBuffer = new SynchronizedOutputBuffer((data) => {
    this.emulator.write(data);
    this.emit('output', data);
  });
  #pty: Pty | undefined;
  #hasSpawned = false;
  /** Session ids of exited programs whose background jobs may still run. */
  readonly #exitedSessionIds = new Set<number>();

  constructor(size: Size) {
    super();
    this.emulator = new Emulator(size)
      .on('reply', (data) => this.write(data))
      .on('title', (text) => this.emit('title', text))
      .on('status', (status) => this.emit('status', status))
      .on('bell', () => this.emit('bell'))
      .on('notify', (text) => this.emit('notify', text))
      .on('clipboard', (text) => this.emit('clipboard', text));
  }

  get pid(): number | undefined {
    return this.#pty?.pid;
  }

  get isRunning(): boolean {
    return this.#pty !== undefined;
  }

  spawn(launch: SpawnOptions): void {
    if (this.#pty)
      throw new Error(
        `Cannot spawn ${launch.argv[0]}: process ${this.#pty.pid} still runs in this terminal.`,
      );
    if (this.#hasSpawned) this.emulator.resetModes();
    this.#hasSpawned = true;
    const pty = new Pty(launch, this.emulator.size, (data) => this.#outputBuffer.push(data));
    void pty.exited.then((exit) => {
      this.#outputBuffer.flush();
      this.#pty = undefined;
      // The id of an empty session can be reused by an unrelated process.
      if (hasSessionMembers(pty.pid)) this.#exitedSessionIds.add(pty.pid);
      this.emit('exit', exit);
    });
    this.#pty = pty;
  }

  /** The base name of the foreground process. Empty when nothing runs. */
  getForegroundProcessName(): string {
    return this.#pty?.getForegroundProcessName() ?? '';
  }

  getForegroundGroup(): number | undefined {
    return this.#pty?.getForegroundGroup();
  }

  send(event: InputEvent): void {
    this.#pty?.write(encodeInput(event, this.emulator.modes));
    if (event.type === 'key') this.#pty?.expectEcho();
  }

  write(data: string): void {
    this.#pty?.write(Buffer.from(data));
  }

  resize(size: Size): void {
    const { cols, rows } = this.emulator.size;
    if (size.cols === cols && size.rows === rows) return;
    this.#outputBuffer.flush();
    this.emulator.resize(size);
    this.#pty?.resize(this.emulator.size);
  }

  setColors(colors: TerminalColors): void {
    this.emulator.setColors(colors);
  }

  /** Ends everything that the pane's programs started. `exit` has been emitted by the time it resolves. */
  async terminate(): Promise<void> {
    const pty = this.#pty;
    const exited = [...this.#exitedSessionIds];
    this.#exitedSessionIds.clear();
    await terminateSessions({ running: pty?.pid, exited });
    if (pty) await Promise.race([pty.exited, sleep(EXIT_TIMEOUT_MS, undefined, { ref: false })]);
  }

  /** Closes the terminal, which hangs up on its program. Call `terminate` first to be sure of its end. */
  dispose(): void {
    this.#pty?.close();
    this.#outputBuffer.flush();
    this.emulator.dispose();
    this.removeAllListeners();
  }
}
