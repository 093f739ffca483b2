import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isDirectory, isWithinDirectory } from '../../lib/files';
import { isMerged } from '../../lib/git/merge-plan';
import { resolveCommit } from '../../lib/git/refs';
import { getOperationInProgress, listIndexEntries, listStatusRecords } from '../../lib/git/status';
import { hasOnlyCheckouts, hasUnpublishedCommits, listModuleDirectories } from '../../lib/git/submodules';
import { openTree, readGitLink, type WorkingTree } from '../../lib/git/working-tree';

/** Checks `tree` and its submodules. Each of their repositories must lie in `rootGitDirectory`. */
async function findUncommittedWork(tree: WorkingTree, rootGitDirectory: string): Promise<string | undefined> {
  const operation = getOperationInProgress(tree);
  if (operation) return `a ${operation} is under way`;
  const records = await listStatusRecords(tree.topLevel);
  if (records.some((record) => !record.startsWith('??'))) return 'it has uncommitted changes';
  if (records.length > 0) return 'it has untracked files';
  for (const { path, isGitlink, isHiddenFromStatus } of await listIndexEntries(tree.topLevel)) {
    const absolutePath = join(tree.topLevel, path);
    if (isHiddenFromStatus && lstatSync(absolutePath, { throwIfNoEntry: false }))
      return 'git was told to overlook changes to some of its files';
    if (!isGitlink || !isDirectory(absolutePath) || readdirSync(absolutePath).length === 0) continue;
    if (!existsSync(join(absolutePath, '.git')))
      return `it has files in the submodule ${path}, which git does not see`;
    const submodule = openTree(absolutePath);
    if (!submodule || !isWithinDirectory(submodule.gitDirectory, rootGitDirectory))
      return 'it holds another repository';
    const work = await findUncommittedWork(submodule, rootGitDirectory);
    if (work) return work;
  }
  return undefined;
}

/** The name of a submodule in which `getRevisions` reach a commit that exists only in this worktree's clone. */
export async function findUnpublishedSubmodule(
  gitDirectory: string,
  mainTopLevel: string,
  getRevisions: (moduleDirectory: string) => readonly string[],
): Promise<string | undefined> {
  const modulesDirectory = join(gitDirectory, 'modules');
  for (const moduleDirectory of listModuleDirectories(modulesDirectory)) {
    const name = relative(modulesDirectory, moduleDirectory);
    const mainModuleDirectory = join(readGitLink(mainTopLevel) ?? mainTopLevel, 'modules', name);
    if (await hasUnpublishedCommits(moduleDirectory, getRevisions(moduleDirectory), mainModuleDirectory))
      return name;
  }
  return undefined;
}

/** Describes the work that removing `tree` would lose, if there is any. */
export async function findPendingWork(tree: WorkingTree): Promise<string | undefined> {
  const uncommittedWork = await findUncommittedWork(tree, tree.gitDirectory);
  if (uncommittedWork) return uncommittedWork;
  // A fetched tag, and the commit that a submodule is pinned to, can lie on no remote branch.
  const submodule = await findUnpublishedSubmodule(
    tree.gitDirectory,
    tree.mainTopLevel,
    (moduleDirectory) => [
      '--exclude=refs/tags/*',
      hasOnlyCheckouts(moduleDirectory) ? '--glob=refs/*' : '--all',
    ],
  );
  if (submodule) return `it has unpushed commits or a stash in the submodule ${submodule}`;
  const head = await resolveCommit(tree.topLevel, 'HEAD');
  return !head || (await isMerged(tree, head)) ? undefined : 'it has unmerged commits';
}
