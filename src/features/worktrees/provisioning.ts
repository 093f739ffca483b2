import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UsageError } from '../../lib/errors';
import type { GitEnvironment } from '../../lib/git/git';
import { getCurrentBranch } from '../../lib/git/refs';
import { openTree, recordMainTree, requireTree, type WorkingTree } from '../../lib/git/working-tree';
import { getCheckedOutBranches, type WorktreeRegistration } from '../../lib/git/worktrees';
import { completeCreation, createWorktree, getIncompleteBranch } from './creation';
import { chooseWorktreePath } from './location';
import { isCreatedByHuddle, readMetadata, writeMetadata } from './metadata';
import { deleteRegistration, discardWorktree } from './removal';
import { repairWorktrees, restoreWorktree } from './repair';

/** The tree that has the branch which the repository's own HEAD names. */
async function findDefaultTree({ topLevel, commonDirectory }: WorkingTree): Promise<WorkingTree | undefined> {
  const branch = await getCurrentBranch(commonDirectory);
  const [path] = (await getCheckedOutBranches(topLevel)).entries().find((entry) => entry[1] === branch) ?? [];
  return path === undefined ? undefined : openTree(path);
}

/** The main tree of `tree`. For the directory of a bare repository, that is the default branch's tree. */
export async function findMainTree(tree: WorkingTree): Promise<WorkingTree | undefined> {
  return tree.isBare ? findDefaultTree(tree) : openTree(tree.mainTopLevel);
}

/** A worktree from release 0.1 has no `requestedBranch`, and its directory has the branch's name. */
function isCreatedForBranch(registration: WorktreeRegistration, branch: string): boolean {
  const requestedBranch = readMetadata(registration, 'requestedBranch');
  if (requestedBranch !== undefined) return requestedBranch === branch;
  return isCreatedByHuddle(registration) && basename(registration.path) === branch.replaceAll('/', '+');
}

/** Returns the worktree of `branch`, which is repaired or created if necessary. */
export async function ensureWorktree(
  sourceTree: WorkingTree,
  branch: string,
  { env, fallbackDirectory }: { env: GitEnvironment; fallbackDirectory: string },
): Promise<{ tree: WorkingTree; isNew: boolean }> {
  const mainTree = await findMainTree(sourceTree);
  if (!mainTree)
    throw new UsageError(
      `${sourceTree.topLevel} is a bare repository: start huddle in one of its working trees.`,
    );
  const { topLevel: mainTopLevel } = mainTree;
  const createCheckedOutError = (path: string): UsageError =>
    new UsageError(`The branch ${branch} is checked out in ${path}: give the worktree another name.`);
  if ((await getCurrentBranch(mainTopLevel)) === branch) throw createCheckedOutError(mainTopLevel);

  const registrations = await repairWorktrees(mainTree);
  const registeredPaths = registrations.map(({ path }) => path);
  // The last two find a worktree in which an agent has left the branch, as during a rebase.
  const registration =
    registrations.find((candidate) => (getIncompleteBranch(candidate) ?? candidate.branch) === branch) ??
    registrations.find((candidate) => readMetadata(candidate, 'createdBranch') === branch) ??
    registrations.find((candidate) => isCreatedForBranch(candidate, branch));
  const choosePath = (): string =>
    chooseWorktreePath(
      mainTopLevel,
      branch,
      fallbackDirectory,
      registeredPaths.filter((path) => path !== registration?.path),
    );

  // An interrupted creation without an index has checked nothing out, and starts over.
  const isIncomplete = registration && getIncompleteBranch(registration) !== undefined;
  const mustRestart = isIncomplete && !existsSync(join(registration.gitDirectory, 'index'));
  if (mustRestart) {
    const { path: topLevel, gitDirectory, isIntact } = registration;
    await (isIntact
      ? discardWorktree({ ...mainTree, mainTopLevel, topLevel, gitDirectory })
      : deleteRegistration(gitDirectory));
  }
  if (!registration || mustRestart)
    return { tree: await createWorktree({ sourceTree, mainTree }, branch, choosePath(), env), isNew: true };

  const path = registration.isIntact ? registration.path : choosePath();
  if (!registration.isIntact) {
    await restoreWorktree(mainTree, registration, path, env);
    writeMetadata(registration, 'requestedBranch', branch);
  }
  // In a bare repository, a worktree that the user added has no main tree yet.
  if (requireTree(path).mainTopLevel === path && (await findDefaultTree(mainTree))?.topLevel !== path)
    recordMainTree(registration.gitDirectory, mainTopLevel);
  const tree = requireTree(path);
  if (tree.mainTopLevel !== mainTopLevel) throw createCheckedOutError(path);
  if (isIncomplete) await completeCreation(tree, env);
  return { tree, isNew: false };
}
