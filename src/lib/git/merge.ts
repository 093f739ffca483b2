import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../errors';
import { FAST_FORWARD_ARGS, type GitEnvironment, readGitConfig, runGit } from './git';
import { getHookArgs } from './hooks';
import { abortInterruptedMerge, mergeInPlace, requiresInPlaceMerge } from './in-place-merge';
import { computeMerge, copyIndex, type MergePlan, mergeInMemory } from './merge-plan';
import { backUpCommits } from './refs';
import { listPathsBetween } from './status';
import type { WorkingTree } from './working-tree';

type MergeOptions = {
  /** The part of the plan that the user confirmed. */
  readonly preview: Pick<MergePlan, 'content' | 'into'>;
  readonly env: GitEnvironment;
  /** Its reflog receives staged content that the merge would otherwise discard. */
  readonly backupRef: string;
};

export async function planMerge(tree: WorkingTree): Promise<MergePlan> {
  await abortInterruptedMerge(tree.mainTopLevel);
  await using index = await copyIndex(tree);
  return (await computeMerge(tree, index.path)).plan;
}

/** A file that was staged and then changed again has content that exists only in the index. */
async function backUpStagedContent(
  tree: WorkingTree,
  head: string,
  { branch, content }: MergePlan,
  backupRef: string,
) {
  await using index = await copyIndex(tree);
  const stagedTree = await runGit(tree.topLevel, ['write-tree'], { indexFile: index.path });
  const stagedPaths = new Set(await listPathsBetween(tree.topLevel, head, stagedTree));
  if (stagedPaths.isDisjointFrom(new Set(await listPathsBetween(tree.topLevel, stagedTree, content)))) return;
  const message = `Staged on ${branch} before a merge`;
  const commit = await runGit(tree.topLevel, ['commit-tree', stagedTree, '-p', head, '-m', message]);
  await backUpCommits(tree.mainTopLevel, backupRef, [commit], { message });
}

/** Creates the merge commit outside the main tree, which then fast-forwards to it atomically. */
async function mergeByFastForward(
  mainTopLevel: string,
  parents: string[],
  result: string,
  message: string,
  env: GitEnvironment,
) {
  const isSigned = (await readGitConfig(mainTopLevel, '--type=bool', 'commit.gpgSign')) === 'true';
  const flags = [...(isSigned ? ['--gpg-sign'] : []), ...parents.flatMap((parent) => ['-p', parent])];
  const commit = await runGit(mainTopLevel, ['commit-tree', ...flags, '-m', message, result], { env });
  await runGit(mainTopLevel, [...FAST_FORWARD_ARGS, commit], { env });
}

/**
 * Commits what is uncommitted in `tree`, then merges its branch into the main tree's. Both commits run
 * hooks and are signed as configured. After a failure, both trees have their previous branch and index.
 */
export async function mergeWorkingTree(
  tree: WorkingTree,
  { preview, env, backupRef }: MergeOptions,
): Promise<MergePlan> {
  const { topLevel, mainTopLevel } = tree;
  await abortInterruptedMerge(mainTopLevel);
  await using originalIndex = await copyIndex(tree);
  await using commitIndex = await copyIndex(tree);
  const { plan, head, target } = await computeMerge(tree, commitIndex.path);
  const { branch, into } = plan;
  if (plan.content !== preview.content || into !== preview.into)
    throw new UserError(`${branch} or ${preview.into} changed while you looked: nothing was merged.`);
  const conflictError = new UserError(`${branch} conflicts with ${into}: nothing was merged.`);
  if (plan.conflictingPaths.length > 0) throw conflictError;

  await backUpStagedContent(tree, head, plan, backupRef);
  let tip = head;
  if (plan.uncommittedPaths.length > 0) {
    const options = { env, indexFile: commitIndex.path, globalArgs: await getHookArgs(tree) };
    await runGit(topLevel, ['commit', '--quiet', '-m', `Commit the remaining work on ${branch}`], options);
    tip = await runGit(topLevel, ['rev-parse', 'HEAD']);
  }
  let isIndexReset = false;
  try {
    await runGit(topLevel, ['reset', '--quiet']);
    isIndexReset = true;
    // A pre-commit hook can change the content, so the result is computed again.
    const { result, conflicts } = await mergeInMemory(mainTopLevel, target, tip);
    if (conflicts.length > 0) throw conflictError;
    const message = `Merge branch '${branch}'`;
    if (await requiresInPlaceMerge(mainTopLevel))
      await mergeInPlace(mainTopLevel, { target, tip, result }, message, { env, backupRef });
    else await mergeByFastForward(mainTopLevel, [target, tip], result, message, env);
  } catch (error) {
    // A commit or a staged change that an agent made meanwhile builds on `tip`, and is not rolled back.
    const hasNewWork =
      (await runGit(topLevel, ['rev-parse', 'HEAD'])) !== tip ||
      (isIndexReset && (await runGit(topLevel, ['diff-index', '--cached', '--name-only', tip, '--'])) !== '');
    if (hasNewWork) throw error;
    await runGit(topLevel, ['update-ref', '-m', 'merge failed', 'HEAD', head, tip]);
    if (isIndexReset) await rename(originalIndex.path, join(tree.gitDirectory, 'index'));
    throw error;
  }
  return plan;
}
