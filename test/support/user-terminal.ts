import xterm from '@xterm/headless';
import { spawn } from 'node-pty';
import { PtyWriter } from '../../src/terminal/pty/pty-writer';
import { renderSvg } from './render-svg';
import { waitUntil } from './wait-until';

export const PREFIX = '\x1c';
export const ENTER = '\r';
/** The kitty protocol's form, which cannot be mistaken for the start of the next key. */
export const ESCAPE = '\x1b[27u';

const DARK = { foreground: '#d4d4d4', background: '#14171f' };
export const LIGHT = { foreground: '#1f2328', background: '#ffffff' };

function containsText(text, expected) {
  return typeof expected === 'string' ? text.includes(expected) : expected.test(text);
}

/** The user's terminal window, with a program running in it. */
export class UserTerminal {
  /** Every byte that the program wrote. */
  output = '';
  exitCode = undefined;
  #writer;

  constructor([file, ...args], { cwd, env, user, cols = 200, rows = 50, colors = DARK }) {
    this.colors = colors;
    this.xterm = new xterm.Terminal({ cols, rows, allowProposedApi: true });
    this.pty = spawn(file, args, { cwd, env, cols, rows, name: env.TERM, ...user });
    // node-pty's own writer keeps writing after the descriptor is closed, when its number may belong to another terminal.
    this.#writer = new PtyWriter(this.pty.fd);
    this.pty.on('close', () => this.#writer.discard());
    this.pty.onData((data) => {
      this.output += data;
      this.xterm.write(data);
    });
    this.xterm.onData((reply) => this.type(reply));
    for (const [code, color] of [
      [10, colors.foreground],
      [11, colors.background],
    ]) {
      this.xterm.parser.registerOscHandler(code, () => {
        this.type(`\x1b]${code};rgb:${color.match(/\w\w/g).join('/')}\x07`);
        return true;
      });
    }
    this.exited = new Promise((resolve) => {
      this.pty.onExit(({ exitCode }) => {
        this.exitCode = exitCode;
        this.xterm.write('', () => resolve(exitCode));
      });
    });
  }

  getLines() {
    const buffer = this.xterm.buffer.active;
    return Array.from({ length: this.xterm.rows }, (_, row) =>
      buffer.getLine(buffer.baseY + row).translateToString(true),
    );
  }

  getText() {
    return this.getLines().join('\n');
  }

  getStatusBar() {
    return this.getLines().at(-1);
  }

  renderSvg() {
    return renderSvg(this.xterm, this.colors);
  }

  type(keys) {
    if (!this.pty._socket.destroyed) this.#writer.write(Buffer.from(keys));
  }

  paste(text) {
    this.type(`\x1b[200~${text}\x1b[201~`);
  }

  /** Types the prefix key, then `keys`. */
  typeAfterPrefix(keys) {
    this.type(PREFIX + keys);
  }

  /** Sends a line through the composer, and waits for the composer to close. */
  async sendFromComposer(line) {
    this.typeAfterPrefix('m');
    await this.waitForText('sent as your own words');
    this.paste(line);
    this.type(ENTER);
    await this.waitForTextToDisappear('sent as your own words');
  }

  /** Waits for the request queue to be empty, and closes it. */
  async closeQueue() {
    await this.waitForText('╭ Requests');
    this.type(ESCAPE);
    await this.waitForTextToDisappear('╭ Requests');
  }

  resize(cols, rows) {
    this.xterm.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  hasText(expected) {
    return containsText(this.getText(), expected);
  }

  /** Resolves to the text of the first complete frame that contains `expected`, a string or a pattern. */
  waitForText(expected) {
    return this.#waitForFrame(`${expected} on screen`, () => this.hasText(expected));
  }

  waitForTextToDisappear(expected) {
    return this.#waitForFrame(`${expected} to leave the screen`, () => !this.hasText(expected));
  }

  waitForStatusBar(expected) {
    return this.#waitForFrame(`${expected} in the status bar`, () =>
      containsText(this.getStatusBar(), expected),
    );
  }

  /** A frame can span several reads, so `predicate` is not evaluated during a synchronized update. */
  #waitForFrame(description, predicate) {
    return waitUntil(
      description,
      () => !this.xterm.modes.synchronizedOutputMode && predicate() && this.getText(),
      () => this.getText(),
    );
  }

  /** Sends SIGHUP, as closing the window does. */
  async close() {
    this.#writer.discard();
    this.pty.resume();
    if (this.exitCode === undefined) this.pty.kill('SIGHUP');
    await this.exited;
  }
}
