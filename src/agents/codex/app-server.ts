import { EventEmitter } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { withPaneTag } from '../../ipc/pane-origin';
import { type PipedChildProcess, spawnChild } from '../../lib/child-process';
import { LineSplitter } from '../../lib/line-splitter';
import type { LaunchConfig } from '../contract';
import { parseJson } from '../shared/files';
import { RpcMessage, type RpcParams } from './protocol';

/** The server normally exits within milliseconds of its standard input closing. */
const EXIT_TIMEOUT_MS = 3000;
const MAX_STDERR_LENGTH = 500;

/**
 * A private `codex app-server` on standard input and output. It exits and terminates its tools when its input
 * closes, so it cannot outlive huddle.
 */
export class AppServer extends EventEmitter<{ message: [message: RpcMessage]; exit: [why: string] }> {
  readonly #child: PipedChildProcess;
  readonly #exited: Promise<void>;
  readonly #responseHandlers = new Map<unknown, (response: RpcMessage) => void>();
  #lastId = 0;
  #exitReason: string | undefined;

  constructor([file = '', ...args]: readonly string[], { cwd, env, dataDirectory }: LaunchConfig) {
    super();
    // A separate process group, so that a wrapper and its child can be killed together.
    this.#child = withPaneTag(env, () =>
      spawnChild(file, args, {
        cwd,
        env,
        detached: true,
        stdio: ['pipe', 'pipe', 'pipe'],
      }),
    );
    const { stdin, stdout, stderr } = this.#child;
    let stderrTail = '';
    const splitter = new LineSplitter();
    stdin.on('error', () => {});
    stderr.setEncoding('utf8').on('data', (text: string) => {
      stderrTail = (stderrTail + text).slice(-MAX_STDERR_LENGTH);
    });
    stdout.on('data', (chunk: Buffer) => {
      for (const line of splitter.push(chunk)) this.#handleLine(line.toString());
    });
    this.#exited = new Promise<void>((resolve) => {
      this.#child.on('exit', () => resolve()).on('error', () => resolve());
    }).then(async () => {
      // Standard error may quote a message or an API key, so it goes to a private file instead of huddle's log.
      const file = join(dataDirectory, 'app-server.txt');
      const isSaved =
        stderrTail &&
        (await writeFile(file, stripVTControlCharacters(stderrTail), { mode: 0o600 }).then(
          () => true,
          () => false,
        ));
      this.#handleExit(`Codex's app-server ended.${isSaved ? ` Its standard error is in ${file}.` : ''}`);
    });
  }

  /** Sends `request` with an id that huddle allocates. `onResponse` runs before any later message is handled. */
  sendRequest(request: RpcMessage, onResponse: (response: RpcMessage) => void): void {
    if (this.#exitReason) {
      onResponse({ error: { code: -32_603, message: this.#exitReason } });
      return;
    }
    this.#responseHandlers.set(++this.#lastId, onResponse);
    this.sendMessage({ ...request, id: this.#lastId });
  }

  callMethod(method: string, params: RpcParams): Promise<unknown> {
    return new Promise((resolve, reject) =>
      this.sendRequest({ method, params }, ({ result, error }) =>
        error ? reject(new Error(error.message)) : resolve(result),
      ),
    );
  }

  sendMessage(message: RpcMessage): void {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async stop(): Promise<void> {
    this.removeAllListeners();
    this.#child.stdin.end();
    const { pid } = this.#child;
    const killTimer = setTimeout(() => pid && process.kill(-pid, 'SIGKILL'), EXIT_TIMEOUT_MS);
    await this.#exited;
    clearTimeout(killTimer);
  }

  #handleLine(line: string): void {
    const message = parseJson(line, RpcMessage);
    if (message?.method) {
      this.emit('message', message);
    } else if (message) {
      const onResponse = this.#responseHandlers.get(message.id);
      this.#responseHandlers.delete(message.id);
      onResponse?.(message);
    }
  }

  #handleExit(reason: string): void {
    this.#exitReason = reason;
    for (const onResponse of this.#responseHandlers.values()) this.sendRequest({}, onResponse);
    this.#responseHandlers.clear();
    this.emit('exit', reason);
  }
}
