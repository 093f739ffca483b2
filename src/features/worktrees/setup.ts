import { once } from 'node:events';
import { lstatSync } from 'node:fs';
import { cp, readlink, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Environment } from '../../agents/contract';
import { withPaneTag } from '../../ipc/pane-origin';
import { spawnChild } from '../../lib/child-process';
import { UserError } from '../../lib/errors';
import { isWithinDirectory } from '../../lib/files';
import { readGitRecords } from '../../lib/git/git';
import type { WorkingTree } from '../../lib/git/working-tree';
import { formatSingleLine } from '../../lib/text/escape-characters';
import type { Pane } from '../../panes/pane';
import { hasMetadata, isCreatedByHuddle, writeMetadata } from './metadata';
import { recordGeneratedFiles } from './reproducible-files';

/** A background process of the setup command can hold its pipes open indefinitely. */
const OUTPUT_DRAIN_TIMEOUT_MS = 200;

/** Copies the main tree's ignored files that match `patterns`. It replaces no existing file. */
async function copyIgnoredFiles(
  { mainTopLevel, topLevel }: WorkingTree,
  patterns: readonly string[],
): Promise<void> {
  if (patterns.length === 0) return;
  const pathspecs = patterns.map((pattern) => `:(glob)${pattern}`);
  const paths = await readGitRecords(mainTopLevel, [
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--',
    ...pathspecs,
  ]);
  // A path that ends in a slash is a nested repository or worktree.
  for (const path of paths.filter((name) => !name.endsWith('/'))) {
    const [source, destination] = [join(mainTopLevel, path), join(topLevel, path)];
    if (lstatSync(destination, { throwIfNoEntry: false })) continue;
    // A relative link that leaves the main tree would point elsewhere from the worktree.
    const isInternalLink =
      lstatSync(source).isSymbolicLink() &&
      isWithinDirectory(resolve(dirname(source), await readlink(source)), mainTopLevel);
    // The rename ensures that a retry does not take a partial copy for a complete one.
    const temporaryPath = `${destination}.huddle-copy`;
    await rm(temporaryPath, { force: true });
    await cp(source, temporaryPath, { verbatimSymlinks: isInternalLink });
    await rename(temporaryPath, destination);
  }
}

/** Shows the output of `command` in `pane`, and kills its process group when `signal` aborts. */
async function runSetupCommand(
  pane: Pane,
  command: string,
  cwd: string,
  env: Environment,
  signal: AbortSignal,
) {
  signal.throwIfAborted();
  const writeOutput = (text: string): void => pane.terminal.emulator.write(text.replace(/\r?\n/g, '\r\n'));
  writeOutput(`huddle: setting up the worktree: ${formatSingleLine(command)}\n`);
  const child = withPaneTag(env, () =>
    spawnChild('/bin/sh', ['-c', command], { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] }),
  );
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.setEncoding('utf8').on('data', writeOutput);
  const killGroup = (): void => void (child.pid && process.kill(-child.pid, 'SIGKILL'));
  signal.addEventListener('abort', killGroup);
  const closed = new Promise((resolveClosed) => child.once('close', resolveClosed));
  const [status, exitSignal] = await once(child, 'exit').finally(() =>
    signal.removeEventListener('abort', killGroup),
  );
  await Promise.race([closed, delay(OUTPUT_DRAIN_TIMEOUT_MS)]);
  for (const stream of streams) stream.destroy();
  if (status !== 0) throw new UserError(`The set-up command ended with ${exitSignal ?? `status ${status}`}.`);
}

/** Applies the `copy` and `setup` of `pane` to `tree`, at every start until both have succeeded once. */
export async function setUpWorktree(
  tree: WorkingTree,
  pane: Pane,
  env: Environment,
  signal: AbortSignal,
): Promise<void> {
  if (!isCreatedByHuddle(tree) || hasMetadata(tree, 'setupComplete')) return;
  const { copy = [], setup } = pane.record.spec.worktree ?? {};
  await copyIgnoredFiles(tree, copy);
  if (setup) await recordGeneratedFiles(tree, () => runSetupCommand(pane, setup, tree.topLevel, env, signal));
  writeMetadata(tree, 'setupComplete');
}
