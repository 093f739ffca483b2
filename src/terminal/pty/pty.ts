import { closeSync, constants, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { getForegroundGroup } from '../../lib/libc';
import type { Size } from '../model/terminal-view';
import { buildPaneEnvironment, type TerminalEnvironment } from './environment';
import { type DataListener, PtyReader } from './pty-reader';
import { PtyWriter } from './pty-writer';

export type SpawnOptions = {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: TerminalEnvironment;
};

/** `signal` is the number of the signal that ended the program, if one did. */
export type ExitStatus = { readonly code: number; readonly signal: number | undefined };

type NativeBinding = {
  fork(
    file: string,
    args: string[],
    env: string[],
    cwd: string,
    cols: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    helper: string,
    onExit: (code: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number, pixelWidth: number, pixelHeight: number): void;
  process(fd: number, device?: string): string | undefined;
};

// Only node-pty's native half is used. Its streams lose a program's last output and spin on a full terminal.
const requireModule = createRequire(import.meta.url);
const utils = requireModule.resolve('node-pty/lib/utils.js');
const { module: native, dir } = requireModule(utils).loadNativeModule('pty') as {
  module: NativeBinding;
  dir: string;
};
const SPAWN_HELPER = join(dirname(utils), dir, 'spawn-helper');
const SAME_USER = -1;

/** One program in a pseudo-terminal of its own. */
export class Pty {
  readonly pid: number;
  /** Settles after the last output. */
  readonly exited: Promise<ExitStatus>;
  readonly #fd: number;
  readonly #device: string;
  readonly #program: string;
  readonly #reader: PtyReader;
  readonly #writer: PtyWriter;

  constructor(
    { argv: [file = '', ...args], cwd, env }: SpawnOptions,
    { cols, rows }: Size,
    onData: DataListener,
  ) {
    const { promise, resolve: settle } = Promise.withResolvers<ExitStatus>();
    this.exited = promise;
    const onExit = (code: number, signal: number) => {
      this.#reader.drain();
      this.close();
      closeSync(slaveFd);
      settle({ code, signal: signal || undefined });
    };
    const environment = buildPaneEnvironment(env, cwd);
    const child = native.fork(
      file,
      args,
      environment,
      cwd,
      cols,
      rows,
      SAME_USER,
      SAME_USER,
      true,
      SPAWN_HELPER,
      onExit,
    );
    // Keeping the slave side open prevents a hang-up, which libuv would report as the end of the output.
    const slaveFd = openSync(child.pty, constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK);
    this.pid = child.pid;
    this.#fd = child.fd;
    this.#device = child.pty;
    this.#program = file;
    this.#writer = new PtyWriter(child.fd);
    this.#reader = new PtyReader(child.fd, onData);
  }

  getForegroundProcessName(): string {
    const isMac = process.platform === 'darwin';
    const name =
      this.#reader.isOpen && (isMac ? native.process(this.#fd) : native.process(this.#fd, this.#device));
    // A login shell's name starts with a dash.
    return basename(name || this.#program).replace(/^-/, '');
  }

  getForegroundGroup(): number | undefined {
    return this.#reader.isOpen ? getForegroundGroup(this.#fd) : undefined;
  }

  write(data: Buffer): void {
    if (!this.#reader.isOpen || data.length === 0) return;
    this.#writer.write(data);
    this.#reader.expectOutput();
  }

  /** Briefly pauses flooding panes, so that this program's echo is read first. */
  expectEcho(): void {
    this.#reader.expectEcho();
  }

  resize({ cols, rows }: Size): void {
    if (this.#reader.isOpen) native.resize(this.#fd, cols, rows, 0, 0);
  }

  close(): void {
    this.#writer.discard();
    this.#reader.close();
  }
}
