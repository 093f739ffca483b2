import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describeError, UserError } from '../errors';
import { readOptionalFile, writeFileAtomically } from '../files';
import { isProcessRunning } from '../processes';
import { formatTruncatedList } from '../text/format';
import { type GitEnvironment, readGitConfig, readGitRecords, runGit } from './git';
import { hasAnyHook } from './hooks';
import { copyIndex } from './merge-plan';
import { backUpCommits, resolveCommit } from './refs';
import { listPathsBetween } from './status';
import { readGitLink, requireTree } from './working-tree';

/** Goes from one tree object to another. Like `git merge`, it leaves submodules alone despite `submodule.recurse`. */
const SWITCH_TREE_ARGS = ['read-tree', '-m', '-u', '--no-recurse-submodules'];

/** `target` and `tip` are the parents, and `result` is the merged tree object. */
type PendingMerge = { readonly target: string; readonly tip: string; readonly result: string };

/** Exists while `mergeInPlace` runs, so that the next merge can undo one that a crash interrupted. */
function getJournalPath(mainTopLevel: string): string {
  return join(readGitLink(mainTopLevel) ?? mainTopLevel, 'pending-merge');
}

/** Whether a hook or a setting applies that only `git merge` honors. Hooks expect the merged files on disk. */
export async function requiresInPlaceMerge(mainTopLevel: string): Promise<boolean> {
  if (await hasAnyHook(mainTopLevel, ['pre-merge-commit', 'prepare-commit-msg', 'commit-msg'])) return true;
  const pattern = '^(merge\\.verifysignatures|branch\\..*\\.mergeoptions)$';
  return (await readGitConfig(mainTopLevel, '--get-regexp', pattern)) !== undefined;
}

function listPathAndAncestors(path: string): string[] {
  return path.split('/').map((_segment, index, segments) => segments.slice(0, index + 1).join('/'));
}

/**
 * When `git merge` finds a local edit in its way, it stashes, resets and applies the stash. The stash omits
 * edits that `assume-unchanged` hides, so they would be lost. This dry run refuses first.
 */
async function assertNoEditInMergedFiles(
  mainTopLevel: string,
  { target, result }: PendingMerge,
): Promise<void> {
  await runGit(mainTopLevel, ['update-index', '-q', '--refresh'], { acceptedStatuses: [1] });
  await runGit(mainTopLevel, [...SWITCH_TREE_ARGS, '--dry-run', target, result]).catch((error) => {
    throw new UserError(
      `Nothing was merged, since a local change in the main tree is in the way. ${describeError(error)}`,
    );
  });
}

/** A merge that is not a fast-forward disregards `--no-overwrite-ignore`, and overwrites ignored files. */
async function assertNoLocalChangeAtRisk(
  mainTopLevel: string,
  { target, result }: PendingMerge,
): Promise<void> {
  const stagedPaths = await readGitRecords(mainTopLevel, [
    'diff-index',
    '-z',
    '--cached',
    '--name-only',
    target,
    '--',
  ]);
  if (stagedPaths.length > 0)
    throw new UserError(
      `The main tree has staged changes to ${formatTruncatedList(stagedPaths)}: commit or unstage them first.`,
    );
  const normalizeCase = (path: string): string => (process.platform === 'darwin' ? path.toLowerCase() : path);
  const addedPaths = new Set(
    (await listPathsBetween(mainTopLevel, target, result, '--diff-filter=A')).map(normalizeCase),
  );
  if (addedPaths.size === 0) return;
  const addedPathsAndAncestors = new Set(addedPaths.values().flatMap(listPathAndAncestors));
  const overwrittenPaths = (await readGitRecords(mainTopLevel, ['ls-files', '-z', '--others'])).filter(
    (untrackedPath) => {
      const path = normalizeCase(untrackedPath.replace(/\/$/, ''));
      return (
        addedPathsAndAncestors.has(path) || listPathAndAncestors(path).some((part) => addedPaths.has(part))
      );
    },
  );
  if (overwrittenPaths.length > 0)
    throw new UserError(
      `The merge would overwrite ${formatTruncatedList(overwrittenPaths)} in the main tree: nothing was merged.`,
    );
}

/** Unlike `git merge --abort`, a two-way `read-tree` touches only the paths that the merge changed. */
async function revertMerge(mainTopLevel: string, { target, tip, result }: PendingMerge): Promise<void> {
  const mergeHead = await resolveCommit(mainTopLevel, 'MERGE_HEAD');
  if ((await resolveCommit(mainTopLevel, 'HEAD')) !== target || (mergeHead ?? tip) !== tip) return;
  await runGit(mainTopLevel, ['update-index', '-q', '--refresh'], { acceptedStatuses: [1] });
  await runGit(mainTopLevel, [...SWITCH_TREE_ARGS, result, target]);
  await runGit(mainTopLevel, ['merge', '--quit']);
}

/**
 * Reverts a merge whose files have changed since, as by a formatter in a hook. The change could also be the
 * user's, so it first goes to the reflog of `backupRef`. Returns the id of that commit.
 */
async function revertEditedMerge(
  mainTopLevel: string,
  merge: PendingMerge,
  backupRef: string,
): Promise<string> {
  const { target, result } = merge;
  const input = (await listPathsBetween(mainTopLevel, target, result, '--diff-filter=d')).join('\0');
  const stageArgs = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
  await using index = await copyIndex(requireTree(mainTopLevel));
  const indexFile = index.path;
  await runGit(mainTopLevel, ['read-tree', '--no-recurse-submodules', result], { indexFile });
  await runGit(mainTopLevel, stageArgs, { input, indexFile });
  const editedTree = await runGit(mainTopLevel, ['write-tree'], { indexFile });
  const message = 'Edited during a failed merge';
  const commit = await runGit(mainTopLevel, ['commit-tree', editedTree, '-p', target, '-m', message]);
  await backUpCommits(mainTopLevel, backupRef, [commit], { message });
  await runGit(mainTopLevel, stageArgs, { input });
  await revertMerge(mainTopLevel, { ...merge, result: editedTree });
  return commit;
}

/** Undoes a failed `git merge`, and describes the state that it leaves. */
async function rollBackMerge(mainTopLevel: string, merge: PendingMerge, backupRef: string): Promise<string> {
  try {
    await revertMerge(mainTopLevel, merge);
    return 'Nothing was merged.';
  } catch {
    if (!(await resolveCommit(mainTopLevel, 'MERGE_HEAD'))) return 'Nothing was merged.';
    return revertEditedMerge(mainTopLevel, merge, backupRef).then(
      (commit) =>
        `Nothing was merged. Edits made to the merged files meanwhile are in commit ${commit.slice(0, 10)}.`,
      () => `A merged file has changed since, so the merge is left open in ${mainTopLevel}.`,
    );
  }
}

export async function abortInterruptedMerge(mainTopLevel: string): Promise<void> {
  const journalPath = getJournalPath(mainTopLevel);
  const [pid, target = '', tip = '', result = ''] = readOptionalFile(journalPath)?.split(' ') ?? [];
  if (!pid) return;
  if (isProcessRunning(Number(pid)))
    throw new UserError(`An earlier merge is still running in the main tree, as process ${pid}.`);
  // Any other index has changes by the user, who then finishes or aborts the merge.
  const isIndexUnchanged =
    (await runGit(mainTopLevel, ['diff-index', '--cached', '--name-only', result, '--'])) === '';
  try {
    if (isIndexUnchanged) await revertMerge(mainTopLevel, { target, tip, result });
  } finally {
    rmSync(journalPath, { force: true });
  }
}

/** Runs `git merge` in the main tree, and reverts its changes if a hook or the signature fails. */
export async function mergeInPlace(
  mainTopLevel: string,
  merge: PendingMerge,
  message: string,
  { env, backupRef }: { env: GitEnvironment; backupRef: string },
) {
  await assertNoLocalChangeAtRisk(mainTopLevel, merge);
  await assertNoEditInMergedFiles(mainTopLevel, merge);
  const { target, tip, result } = merge;
  const journalPath = getJournalPath(mainTopLevel);
  const flags = ['--quiet', '--no-ff', '--no-squash', '--commit', '--no-edit', '--no-autostash'];
  const onSpawn = (pid: number): void =>
    writeFileAtomically(journalPath, [pid, target, tip, result].join(' '));
  try {
    await runGit(mainTopLevel, ['merge', ...flags, '-m', message, tip], { env, onSpawn });
  } catch (error) {
    const cause = describeError(error).replace(/\s*Not committing merge;.*$/, '');
    throw new UserError(`${await rollBackMerge(mainTopLevel, merge, backupRef)} ${cause}`);
  } finally {
    rmSync(journalPath, { force: true });
  }
}
