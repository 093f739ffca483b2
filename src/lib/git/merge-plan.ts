import { randomUUID } from 'node:crypto';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../errors';
import { formatTruncatedList } from '../text/format';
import { readGitLines, runGit, runGitWithStatus, toLiteralPathspec } from './git';
import { getCurrentBranch, listBranchesContaining } from './refs';
import { getOperationInProgress, listIndexEntries, listPathsBetween } from './status';
import { assertGitlinksResolvable, assertNoUntrackedRepository } from './submodules';
import { isLinkedTree, openTree, type WorkingTree } from './working-tree';

/** How many of the target's commits are tested for being the squash of a branch. */
const MAX_SQUASH_CANDIDATES = 50;

/** What a merge would do. Computing it changes no file, index or branch. */
export type MergePlan = {
  readonly branch: string;
  readonly into: string;
  /** The id of a tree object with the worktree's current files, so that only what was shown is merged. */
  readonly content: string;
  readonly uncommittedPaths: readonly string[];
  readonly conflictingPaths: readonly string[];
  /** How many of the main tree's files would change. */
  readonly fileCount: number;
};

/** A copy of the index of `tree`, deleted on disposal. */
export async function copyIndex({ gitDirectory }: WorkingTree): Promise<{ path: string } & AsyncDisposable> {
  const path = join(gitDirectory, `index-${randomUUID()}.tmp`);
  // git detects racily clean entries by the index's own mtime.
  await cp(join(gitDirectory, 'index'), path, { preserveTimestamps: true });
  return { path, [Symbol.asyncDispose]: () => rm(path, { force: true }) };
}

/** Merges in the object database only. `result` is a tree object. */
export async function mergeInMemory(cwd: string, ours: string, theirs: string) {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
  const { status, stdout } = await runGitWithStatus(cwd, args, { acceptedStatuses: [1] });
  const [result = '', ...paths] = stdout.split('\0').filter(Boolean);
  // Some conflicts, such as a directory that was split in two, have no path.
  return { result, conflicts: status === 0 || paths.length > 0 ? paths : ['.'] };
}

/** Whether the main tree's branch has the changes of `commit`, by a merge, a rebase or a squash. */
export async function isMerged({ topLevel, mainTopLevel }: WorkingTree, commit: string): Promise<boolean> {
  const [branch, mainBranch] = await Promise.all([
    getCurrentBranch(topLevel),
    getCurrentBranch(mainTopLevel),
  ]);
  // A detached HEAD preserves nothing, and a branch cannot be merged into itself.
  if (mainBranch === undefined || mainBranch === branch)
    return (await listBranchesContaining(mainTopLevel, commit)).some((name) => name !== branch);
  const base = await runGit(mainTopLevel, ['merge-base', 'HEAD', commit], { acceptedStatuses: [1] });
  if (base === commit) return true;
  const [changedPath] = base ? await listPathsBetween(mainTopLevel, base, commit) : [];
  // Commits that cancel each other out still count as unmerged.
  if (changedPath === undefined) return false;
  // The same lines can change again after a squash, so earlier commits are tested too.
  const range = ['--reverse', `${base}..HEAD`, '--', toLiteralPathspec(changedPath)];
  const candidates = await readGitLines(mainTopLevel, ['rev-list', ...range]);
  if (candidates.length === 0) return false;
  for (const target of ['HEAD', ...candidates.slice(0, MAX_SQUASH_CANDIDATES)]) {
    const { result, conflicts } = await mergeInMemory(mainTopLevel, target, commit);
    if (conflicts.length === 0 && result === (await runGit(mainTopLevel, ['rev-parse', `${target}^{tree}`])))
      return true;
  }
  return false;
}

async function assertMergeable(tree: WorkingTree): Promise<void> {
  const mainTree = openTree(tree.mainTopLevel);
  if (!isLinkedTree(tree) || !mainTree)
    throw new UserError('This is the main tree: only a worktree can be merged.');
  for (const [label, checkedTree] of [
    ['worktree', tree],
    ['main tree', mainTree],
  ] as const) {
    const operation = getOperationInProgress(checkedTree);
    if (operation)
      throw new UserError(`A ${operation} is under way in the ${label}: have it finished first.`);
  }
  const unmergedEntries = (await listIndexEntries(tree.topLevel)).filter(({ isUnmerged }) => isUnmerged);
  const unmergedPaths = [...new Set(unmergedEntries.map(({ path }) => path))];
  if (unmergedPaths.length > 0)
    throw new UserError(
      `The worktree has unresolved conflicts in ${formatTruncatedList(unmergedPaths)}: have them resolved first.`,
    );
  await assertNoUntrackedRepository(tree);
}

/** Stages every file of `tree` in `indexFile`, a copy of its index. `target` is the main tree's commit. */
export async function computeMerge(tree: WorkingTree, indexFile: string) {
  const { topLevel, mainTopLevel } = tree;
  await assertMergeable(tree);
  const [branch, into] = await Promise.all([getCurrentBranch(topLevel), getCurrentBranch(mainTopLevel)]);
  if (!branch || !into)
    throw new UserError(`${branch ? mainTopLevel : topLevel} is on no branch: check one out first.`);
  if (branch === into)
    throw new UserError(`The main tree is on ${branch} too: check out another branch there.`);
  const [head, target] = await Promise.all([
    runGit(topLevel, ['rev-parse', 'HEAD']),
    runGit(mainTopLevel, ['rev-parse', 'HEAD']),
  ]);
  await runGit(topLevel, ['add', '--all'], { indexFile });
  const content = await runGit(topLevel, ['write-tree'], { indexFile });
  const uncommittedPaths = await listPathsBetween(topLevel, head, content);
  const tip =
    uncommittedPaths.length === 0
      ? head
      : await runGit(topLevel, ['commit-tree', content, '-p', head, '-m', 'Preview']);
  const { result, conflicts } = await mergeInMemory(mainTopLevel, target, tip);
  await assertGitlinksResolvable(tree, target, result);
  const fileCount = (await listPathsBetween(mainTopLevel, target, result)).length;
  if (conflicts.length === 0 && fileCount === 0)
    throw new UserError(`${into} already has everything in ${branch}.`);
  const plan: MergePlan = {
    branch,
    into,
    content,
    uncommittedPaths,
    conflictingPaths: conflicts,
    fileCount,
  };
  return { plan, head, target };
}
