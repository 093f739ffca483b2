import { execFile, execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { UserTerminal } from './user-terminal';
import { isAlive, waitUntil } from './wait-until';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const HUDDLE = [process.execPath, join(ROOT, 'dist/cli.js')];
/** Matches the default prompt of `sh` and `bash`, for a user and for root. */
export const SHELL_PROMPT = /[$#]/;

/** A temporary directory with its own home and project, and an environment that inherits no variable. */
export class Sandbox {
  #terminals = [];

  /** `huddle` is the command under test, and `user` the uid and gid to run it as. */
  constructor({ huddle = HUDDLE, user = {} } = {}) {
    this.huddle = huddle;
    this.user = user;
    this.rootDirectory = realpathSync(mkdtempSync(join(tmpdir(), 'huddle-')));
    for (const name of ['home', 'tmp', 'run', 'project', 'bin', 'huddle'])
      mkdirSync(this.getPath(name), { mode: 0o700 });
    this.home = this.getPath('home');
    this.project = this.getPath('project');
    this.env = {
      PATH: `${this.getPath('bin')}:/usr/bin:/bin`,
      HOME: this.home,
      TMPDIR: this.getPath('tmp'),
      XDG_RUNTIME_DIR: this.getPath('run'),
      HUDDLE_HOME: this.getPath('huddle'),
      TERM: 'xterm-256color',
      COLORTERM: 'truecolor',
      LANG: 'C.UTF-8',
      SHELL: '/bin/bash',
    };
    this.installScript('node', `exec '${huddle[0]}' "$@"`);
    this.installScript('huddle-scripted-agent', `exec node '${join(ROOT, 'dist/scripted-agent.js')}' "$@"`);
  }

  getPath(...parts) {
    return join(this.rootDirectory, ...parts);
  }

  /** Writes `content`, as JSON unless it is a string, and returns its path. */
  writeFile(relativePath, content = '', options = {}) {
    const path = this.getPath(relativePath);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content), options);
    return path;
  }

  /** Whether the project has this file. */
  hasProjectFile = (name) => existsSync(join(this.project, name));

  /** Makes `user` the owner of every file written so far. */
  chownToUser() {
    const { uid, gid } = this.user;
    if (uid) execFileSync('chown', ['-Rh', `${uid}:${gid}`, this.rootDirectory]);
  }

  /** Puts a shell script on PATH. */
  installScript(name, script) {
    return this.writeFile(`bin/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  installHuddle() {
    return this.installScript('huddle', `exec '${this.huddle.join("' '")}' "$@"`);
  }

  /** A scripted agent: `paneArgument` is its argument for `huddle up`; `getInputs()` returns the texts that its model received. */
  createScriptedAgent(name, rules = [], script = {}) {
    const log = this.getPath(`${name}.log`);
    const command = `huddle-scripted-agent ${this.writeFile(`${name}.json`, { rules, log, ...script })}`;
    const readLogEntries = () =>
      existsSync(log)
        ? readFileSync(log, 'utf8')
            .split('\n')
            .slice(0, -1)
            .map((line) => JSON.parse(line))
        : [];
    const getInputs = () => readLogEntries().flatMap((entry) => entry.took ?? []);
    const waitForLog = (description, predicate) =>
      waitUntil(`${name} to ${description}`, predicate, () => JSON.stringify(readLogEntries(), null, 1));
    return {
      paneArgument: `${name}=${command}`,
      command,
      readLogEntries,
      getInputs,
      waitForInput: (text) =>
        waitForLog(`receive "${text}"`, () => getInputs().find((input) => input.includes(text))),
      waitForLogEntry: (field) =>
        waitForLog(`log a "${field}"`, () => readLogEntries().find((entry) => field in entry)),
    };
  }

  /** Runs a huddle command with no terminal. */
  runHuddle(args, { input = '', cwd = this.project, env = {} } = {}) {
    return new Promise((resolve) => {
      const options = { cwd, env: { ...this.env, ...env }, maxBuffer: 1 << 28, ...this.user };
      const child = execFile(this.huddle[0], [this.huddle[1], ...args], options, (error, stdout, stderr) =>
        resolve({ status: error ? error.code : 0, stdout, stderr }),
      );
      child.stdin.on('error', () => {}).end(input);
    });
  }

  async runJson(...args) {
    const { stdout, stderr } = await this.runHuddle([...args, '--json']);
    if (stdout === '') throw new Error(`huddle ${args.join(' ')}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Starts panes with no terminal, and waits until none is starting. */
  async startPanes(...panes) {
    await this.runJson('up', '--detach', ...panes);
    await this.waitForRows('ls', (rows) => rows.every(({ state }) => state !== 'starting'));
  }

  /** Runs a listing command until `predicate(rows)` is truthy, and resolves to that value. */
  async waitForRows(command, predicate) {
    let rows = [];
    const check = async () => {
      rows = await this.runJson(command);
      return predicate(rows);
    };
    return waitUntil(
      `huddle ${command} to match ${predicate}`,
      check,
      async () => `${JSON.stringify(rows, null, 1)}\n${await this.#captureAllPanes()}`,
    );
  }

  waitForPaneState(name, state) {
    return this.waitForRows('ls', (panes) =>
      panes.find((pane) => pane.name === name && pane.state === state),
    );
  }

  /** Waits for the newest message that contains `text` to be in `state`, for a reason that starts with `reason`. */
  waitForMessageState(text, state, reason = '') {
    return this.waitForRows('messages', (messages) => {
      const message = messages.findLast((candidate) => candidate.text.includes(text));
      return message?.state === state && (message.reason ?? '').startsWith(reason) && message;
    });
  }

  async capturePane(name) {
    return (await this.runHuddle(['capture', name])).stdout;
  }

  /** Resolves to the match of `expected`. Its `input` is the whole capture. */
  waitForPaneText(name, expected) {
    return waitUntil(
      `${expected} in ${name}`,
      async () => (await this.capturePane(name)).match(expected),
      () => this.capturePane(name),
    );
  }

  /** Runs a huddle command in a terminal window. */
  openHuddle(args = [], options = {}) {
    return this.openTerminal([...this.huddle, ...args], options);
  }

  /** Like `openHuddle`, but resolves once the status bar is drawn and keys are accepted. */
  async attachClient(args = [], options = {}) {
    const screen = this.openHuddle(args, options);
    await screen.waitForText('undelivered');
    return screen;
  }

  /** `startPanes`, then `attachClient`. */
  async startAndAttach(...panes) {
    await this.startPanes(...panes);
    return this.attachClient();
  }

  openTerminal(argv, { env = {}, ...options } = {}) {
    const terminal = new UserTerminal(argv, {
      cwd: this.project,
      env: { ...this.env, ...env },
      user: this.user,
      ...options,
    });
    this.#terminals.push(terminal);
    return terminal;
  }

  /** The data directories of the workspaces that have been started. */
  listWorkspaceDirectories() {
    const parent = join(this.env.HUDDLE_HOME, 'workspaces');
    return existsSync(parent) ? readdirSync(parent).map((name) => join(parent, name)) : [];
  }

  /** The `place.json` record (paths and pid) of each workspace whose server is running. */
  listServers() {
    return this.listWorkspaceDirectories()
      .map((directory) => join(directory, 'place.json'))
      .filter(existsSync)
      .map((file) => JSON.parse(readFileSync(file, 'utf8')))
      .filter(({ pid }) => isAlive(pid));
  }

  async killServers(signal = 'SIGKILL') {
    for (const { pid } of this.listServers()) {
      try {
        process.kill(pid, signal);
      } catch {
        // The process has already exited.
      }
      await waitUntil('the server to exit', () => !isAlive(pid));
    }
  }

  /** Throws if a server logged a fault: the server survives it, so the test could otherwise pass. */
  async dispose() {
    await Promise.all(this.#terminals.map((terminal) => terminal.close()));
    await this.killServers('SIGTERM');
    const logs = this.listWorkspaceDirectories()
      .map((directory) => join(directory, 'huddle.log'))
      .filter(existsSync);
    const faultyLog = logs
      .map((log) => readFileSync(log, 'utf8'))
      .find((log) => /^\S+ (fault|\S+ failed):/m.test(log));
    rmSync(this.rootDirectory, { recursive: true, force: true, maxRetries: 10 });
    if (faultyLog && !this.expectsFaults) throw new Error(`The server logged a fault:\n${faultyLog}`);
  }

  async #captureAllPanes() {
    const panes = await this.runJson('ls').catch(() => []);
    const screens = await Promise.all(
      panes.map(async ({ name }) => `--- ${name}\n${await this.capturePane(name)}`),
    );
    return screens.join('').replace(/\n{3,}/g, '\n\n');
  }
}

/** Creates a sandbox that is disposed when the current test finishes. */
export function createSandbox(options = {}) {
  const sandbox = new Sandbox(options);
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}
