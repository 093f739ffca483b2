import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describeError, UsageError, UserError } from '../../lib/errors';
import {
  FAST_FORWARD_ARGS,
  type GitEnvironment,
  readGitConfig,
  readGitLines,
  runGit,
} from '../../lib/git/git';
import { getHookArgs } from '../../lib/git/hooks';
import { getCurrentBranch, resolveCommit } from '../../lib/git/refs';
import { getOperationInProgress, listStatusRecords } from '../../lib/git/status';
import { openTree, type WorkingTree } from '../../lib/git/working-tree';
import type { WorktreeRegistration } from '../../lib/git/worktrees';
import { readMetadata, writeMetadata } from './metadata';
import { discardWorktree } from './removal';
import { recordOwnership } from './repair';

/** A worktree is locked with this reason from its first moment until it is complete. */
const CREATION_LOCK_PREFIX = 'huddle is creating ';

/** The branch of a worktree whose creation has not finished. */
export function getIncompleteBranch({ lockReason }: Pick<WorktreeRegistration, 'lockReason'>) {
  return lockReason?.startsWith(CREATION_LOCK_PREFIX)
    ? lockReason.slice(CREATION_LOCK_PREFIX.length)
    : undefined;
}

/** The remote-tracking ref that `git switch BRANCH` would choose. */
async function findRemoteBranch(cwd: string, branch: string): Promise<string | undefined> {
  const commitByRemote = new Map<string, string>();
  for (const remote of await readGitLines(cwd, ['remote'])) {
    if (branch.startsWith(`${remote}/`) && (await resolveCommit(cwd, `refs/remotes/${branch}`)))
      throw new UsageError(
        `${branch} is a remote branch: write ${branch.slice(remote.length + 1)} to track it.`,
      );
    const commit = await resolveCommit(cwd, `refs/remotes/${remote}/${branch}`);
    if (commit) commitByRemote.set(remote, commit);
  }
  const remotes = [...commitByRemote.keys()];
  if (remotes.length === 0) return undefined;
  const isUnambiguous = new Set(commitByRemote.values()).size === 1;
  const preferences = [
    await readGitConfig(cwd, 'checkout.defaultRemote'),
    ...(isUnambiguous ? ['origin', ...remotes] : []),
  ];
  const remote = preferences.find((name) => name && commitByRemote.has(name));
  if (remote) return `refs/remotes/${remote}/${branch}`;
  throw new UsageError(
    `The branch ${branch} differs between the remotes ${remotes.join(' and ')}: choose one with git branch ${branch} ${remotes[0]}/${branch}.`,
  );
}

/** git-crypt looks for its keys in each tree's own git directory. */
function linkGitCryptKeys({ gitDirectory, commonDirectory }: WorkingTree, sourceTree: WorkingTree): void {
  const keyDirectory = [commonDirectory, sourceTree.gitDirectory]
    .map((directory) => join(directory, 'git-crypt'))
    .find(existsSync);
  if (keyDirectory) symlinkSync(relative(gitDirectory, keyDirectory), join(gitDirectory, 'git-crypt'));
}

async function checkOutFiles({ topLevel }: WorkingTree, env: GitEnvironment): Promise<void> {
  try {
    await runGit(topLevel, ['reset', '--quiet', '--hard', '--no-recurse-submodules'], { env });
  } catch (error) {
    // git wrote no index, so a later step could not tell its partial checkout from work.
    for (const name of readdirSync(topLevel))
      if (name !== '.git') rmSync(join(topLevel, name), { recursive: true });
    throw error;
  }
}

/** The steps that follow the checkout. They can run again after a crash. */
export async function completeCreation(tree: WorkingTree, env: GitEnvironment): Promise<void> {
  const commit = await runGit(tree.topLevel, ['rev-parse', 'HEAD']);
  const args = [
    'hook',
    'run',
    '--ignore-missing',
    'post-checkout',
    '--',
    '0'.repeat(commit.length),
    commit,
    '1',
  ];
  await runGit(tree.topLevel, args, { env, globalArgs: await getHookArgs(tree) }).catch((error) => {
    throw new UserError(describeError(error).replace(/^git hook/, 'the post-checkout hook failed'));
  });
  await runGit(tree.mainTopLevel, ['worktree', 'unlock', tree.topLevel]);
}

/**
 * Performs the steps of `git worktree add` one by one, so that each can be undone. A new branch starts at
 * the remote branch of its name, or else at the commit of `sourceTree`.
 */
export async function createWorktree(
  { sourceTree, mainTree }: { sourceTree: WorkingTree; mainTree: WorkingTree },
  branch: string,
  path: string,
  env: GitEnvironment,
): Promise<WorkingTree> {
  const { topLevel: mainTopLevel } = mainTree;
  const branchRef = `refs/heads/${branch}`;
  const existingCommit = await resolveCommit(mainTopLevel, branchRef);
  const remoteRef = existingCommit ? undefined : await findRemoteBranch(mainTopLevel, branch);
  const commit = existingCommit ?? (await resolveCommit(sourceTree.topLevel, remoteRef ?? 'HEAD'));
  if (!commit)
    throw new UsageError(`${mainTopLevel} has no commit yet, and a worktree needs one: commit first.`);

  const lockArgs = ['--lock', '--reason', `${CREATION_LOCK_PREFIX}${branch}`];
  await runGit(
    mainTopLevel,
    ['worktree', 'add', '--quiet', '--no-checkout', '--detach', ...lockArgs, path, commit],
    {
      env,
    },
  );
  const createdTree = openTree(path);
  if (!createdTree) throw new UserError(`git created no worktree at ${path}.`);
  const tree: WorkingTree = { ...createdTree, mainTopLevel };
  try {
    recordOwnership(mainTree, tree.gitDirectory);
    writeMetadata(tree, 'requestedBranch', branch);
    writeMetadata(tree, 'createdBranch', existingCommit ? '' : branch);
    if (!existingCommit)
      await runGit(
        mainTopLevel,
        ['branch', remoteRef ? '--track' : '--no-track', branch, remoteRef ?? commit],
        { env },
      );
    await runGit(path, ['symbolic-ref', 'HEAD', branchRef], { env });
    linkGitCryptKeys(tree, mainTree);
    await checkOutFiles(tree, env);
    await completeCreation(tree, env);
    return tree;
  } catch (error) {
    const backupPath = await discardWorktree(tree);
    const suffix = backupPath ? ` The files that it left are in ${backupPath}.` : '';
    throw new UserError(`Cannot create the worktree ${branch}: ${describeError(error)}${suffix}`);
  }
}

/** Moves a branch that huddle created, and that has no work of its own, to the commit of `sourceTree`. */
export async function fastForwardBranch(
  tree: WorkingTree,
  sourceTree: WorkingTree,
  env: GitEnvironment,
): Promise<void> {
  const [commit, branch] = await Promise.all([
    resolveCommit(sourceTree.topLevel, 'HEAD'),
    getCurrentBranch(tree.topLevel),
  ]);
  if (!commit || !branch || readMetadata(tree, 'createdBranch') !== branch || getOperationInProgress(tree))
    return;
  if (await readGitConfig(tree.topLevel, `branch.${branch}.merge`)) return;
  if ((await listStatusRecords(tree.topLevel)).length > 0) return;
  // git refuses if the branch has commits of its own.
  await runGit(tree.topLevel, [...FAST_FORWARD_ARGS, commit], { env, acceptedStatuses: [1, 128] });
}
