import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { runChildSync, spawnChild } from '../child-process';
import { UserError } from '../errors';

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
/** A hook's background process can hold standard error open after git has exited. */
const STDERR_DRAIN_TIMEOUT_MS = 200;
const MAX_ERROR_LENGTH = 4000;

/** A process that was started from a git hook has these, and they would redirect every command. */
const INHERITED_GIT_STATE = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|\w+_PATHSPECS)$/;

/** Updates the branch, the index and the files together or not at all, and overwrites no local file. */
export const FAST_FORWARD_ARGS = ['merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore'];

export type GitEnvironment = Readonly<Record<string, string | undefined>>;

export type GitOptions = {
  /** Exit statuses that are a result and not a failure. */
  readonly acceptedStatuses?: readonly number[];
  /** Replaces `process.env`. Hooks, filters and signing programs inherit it. */
  readonly env?: GitEnvironment;
  /** Options that precede the subcommand, such as `-c` and `--git-dir`. */
  readonly globalArgs?: readonly string[];
  readonly indexFile?: string;
  readonly input?: string;
  onSpawn?(pid: number): void;
};

function buildGitEnvironment({ env = process.env, indexFile }: GitOptions): GitEnvironment {
  const entries = Object.entries(env).filter(([name]) => !INHERITED_GIT_STATE.test(name));
  return { ...Object.fromEntries(entries), GIT_INDEX_FILE: indexFile };
}

export async function runGitWithStatus(
  cwd: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<{ status: number; stdout: string }> {
  const { acceptedStatuses = [], globalArgs = [], input, onSpawn } = options;
  const createError = (cause: string): UserError => new UserError(`git ${args[0]}: ${cause}`);
  const child = spawnChild('git', [...globalArgs, ...args], {
    cwd,
    env: buildGitEnvironment(options),
    stdio: ['pipe', 'pipe', 'pipe'],
  });
  if (child.pid === undefined)
    throw createError(`cannot start in ${cwd}: ${(await once(child, 'error'))[0].message}`);
  onSpawn?.(child.pid);
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (chunk) => {
    stderr = (stderr + chunk).slice(-MAX_ERROR_LENGTH);
  });
  // git can exit without reading its input; the exit status reports that.
  child.stdin.on('error', () => {}).end(input);
  const closed = new Promise((resolve) => child.once('close', resolve));
  const [[status, signal], stdout] = await Promise.all([once(child, 'exit'), text(child.stdout)]);
  if (status === 0 || acceptedStatuses.includes(status)) return { status, stdout };
  await Promise.race([closed, delay(STDERR_DRAIN_TIMEOUT_MS)]);
  throw createError(
    stderr.replace(/^(fatal|error): /gm, '').trim() || `ended with ${signal ?? `status ${status}`}`,
  );
}

/** Standard output, without the final line feed. */
export async function runGit(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await runGitWithStatus(cwd, args, options)).stdout.replace(/\n$/, '');
}

/** The NUL-separated records of a command that has `-z` in `args`. */
export async function readGitRecords(
  cwd: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string[]> {
  return (await runGit(cwd, args, options)).split('\0').filter(Boolean);
}

export async function readGitLines(
  cwd: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string[]> {
  return (await runGit(cwd, args, options)).split('\n').filter(Boolean);
}

/** Blocks until git exits. Returns undefined if it failed. */
export function runGitSync(cwd: string, args: readonly string[]): string | undefined {
  const options = { cwd, env: buildGitEnvironment({}), maxBuffer: MAX_OUTPUT_BYTES };
  const { status, stdout } = runChildSync('git', args, options);
  return status === 0 ? stdout : undefined;
}

/** A pathspec that matches `path` literally. `GIT_LITERAL_PATHSPECS` would also reach hooks and filters. */
export function toLiteralPathspec(path: string): string {
  return `:(literal)${path}`;
}

export async function readGitConfig(cwd: string, ...args: string[]): Promise<string | undefined> {
  return (await runGit(cwd, ['config', ...args], { acceptedStatuses: [1] })) || undefined;
}
