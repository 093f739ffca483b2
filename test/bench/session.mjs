// One multiplexer in a headless terminal, observed only through its output.
import { execFileSync } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { constants, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import headless from '@xterm/headless';
import pty from 'node-pty';
import { killProcesses, listProcessTree, readProcessStat } from './processes.mjs';

export const SIZE = { cols: 200, rows: 50 };
const TIMEOUT_MS = 90_000;
/** Reading the whole screen more often would take CPU time from the measured processes. */
const SCAN_INTERVAL_MS = 4;

/** Emits `shown` with the time at which the bytes arrived, once they are parsed. */
export class Session extends EventEmitter {
  bytesReceived = 0;
  directory = mkdtempSync(join(tmpdir(), 'bench-'));
  #terminal = new headless.Terminal({
    ...SIZE,
    scrollback: 0,
    allowProposedApi: true,
    windowOptions: { getWinSizePixels: true, getCellSizePixels: true },
  });
  #lastArrival = 0;
  #scriptPaths;
  #client;
  #clientStartTicks;

  /** Each pane prints `READY-n.`, waits for `startScripts`, and then runs its script with `$PANE` set to n. */
  constructor({ launch, bin, home }, scripts) {
    super();
    this.#scriptPaths = scripts.map((script, index) => {
      const path = join(this.directory, `pane${index}`);
      execFileSync('mkfifo', [`${path}.go`]);
      const preamble = `PANE=${index}; echo $$ >"$0.pid"; echo READY-$PANE.; read _ <"$0.go"`;
      writeFileSync(path, `#!/bin/sh\n${preamble}\n${script}\nexec sleep 600\n`, { mode: 0o700 });
      return path;
    });
    const { argv, env } = launch(this.#scriptPaths, this.directory, bin);
    const directoryVariables = { HOME: home, TMPDIR: this.directory, XDG_RUNTIME_DIR: this.directory };
    const baseVariables = { PATH: '/usr/local/bin:/usr/bin:/bin', SHELL: '/bin/sh', LANG: 'C.UTF-8' };
    this.launchedAt = performance.now();
    this.#client = pty.spawn(argv[0], argv.slice(1), {
      ...SIZE,
      cwd: this.directory,
      encoding: null,
      env: {
        ...baseVariables,
        ...directoryVariables,
        TERM: 'xterm-256color',
        COLORTERM: 'truecolor',
        ...env,
      },
    });
    this.#clientStartTicks = readProcessStat(this.#client.pid)?.startTicks;
    this.#client.onData((data) => {
      const arrival = performance.now();
      this.bytesReceived += data.length;
      this.#terminal.write(data, () => {
        this.#lastArrival = arrival;
        this.emit('shown', arrival);
      });
    });
    this.#answerTerminalQueries();
  }

  /** The client, the server above the panes, and their helpers, but not the panes' programs. */
  get pids() {
    const programPids = this.#programPids;
    const findRootAncestor = (pid) => {
      const parent = readProcessStat(pid)?.parent;
      return parent !== process.pid && readProcessStat(parent)?.startTicks >= this.#clientStartTicks
        ? findRootAncestor(parent)
        : pid;
    };
    return [
      ...new Set(
        [this.#client.pid, ...programPids.map(findRootAncestor)].flatMap((pid) =>
          listProcessTree(pid, programPids),
        ),
      ),
    ];
  }

  get rows() {
    return Array.from({ length: SIZE.rows }, (_, row) => this.getRowText(row));
  }

  get #programPids() {
    const files = this.#scriptPaths.map((path) => `${path}.pid`).filter(existsSync);
    return files.map((file) => Number(readFileSync(file, 'utf8'))).filter(Boolean);
  }

  getRowText(row, from, to) {
    return this.#terminal.buffer.active.getLine(row).translateToString(false, from, to);
  }

  /** Not node-pty's write, which would add a trip through the thread pool to every key. */
  type(text) {
    writeSync(this.#client.fd, text);
    return true;
  }

  resize({ cols, rows }) {
    this.#terminal.resize(cols, rows);
    this.#client.resize(cols, rows);
  }

  startScripts() {
    const flag = constants.O_WRONLY | constants.O_NONBLOCK;
    for (const path of this.#scriptPaths) writeFileSync(`${path}.go`, '\n', { flag });
  }

  /** Resolves to the arrival time of the output that made `isShown` true. */
  waitForOutput(description, isShown) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(this.#createTimeoutError(description)), TIMEOUT_MS);
      const check = (arrival) => {
        if (!isShown()) return;
        clearTimeout(timer);
        this.off('shown', check);
        resolve(arrival);
      };
      this.on('shown', check);
    });
  }

  /** Resolves to the arrival time of the output after which every pane n showed `MARKER-n.`. */
  async waitForMarkerInAllPanes(marker) {
    const deadline = performance.now() + TIMEOUT_MS;
    for (let scannedArrival = 0; performance.now() < deadline; await sleep(SCAN_INTERVAL_MS)) {
      if (scannedArrival === this.#lastArrival) continue;
      scannedArrival = this.#lastArrival;
      const screen = this.rows.join('\n');
      if (this.#scriptPaths.every((_, index) => screen.includes(`${marker}-${index}.`)))
        return scannedArrival;
    }
    throw this.#createTimeoutError(marker);
  }

  close() {
    killProcesses([...this.pids, ...this.#programPids.flatMap((pid) => listProcessTree(pid))]);
    rmSync(this.directory, { recursive: true, force: true, maxRetries: 5 });
  }

  #createTimeoutError(description) {
    return new Error(
      `Timed out after ${TIMEOUT_MS} ms waiting for ${description}. The screen:\n${this.rows.join('\n')}`,
    );
  }

  /** Answers size and colour queries, on which a multiplexer could otherwise block at startup. */
  #answerTerminalQueries() {
    const { parser } = this.#terminal;
    const pixels = { 14: `4;${SIZE.rows * 16};${SIZE.cols * 8}`, 16: '6;16;8' };
    this.#terminal.onData((reply) => this.type(reply));
    parser.registerCsiHandler(
      { final: 't' },
      ([operation]) => operation in pixels && this.type(`\x1b[${pixels[operation]}t`),
    );
    for (const id of [4, 10, 11]) {
      const formatReply = (query) => `\x1b]${id};${query.replace('?', 'rgb:2020/2020/2020')}\x1b\\`;
      parser.registerOscHandler(id, (query) => query.endsWith('?') && this.type(formatReply(query)));
    }
  }
}
