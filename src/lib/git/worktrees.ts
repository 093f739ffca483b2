import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isFile, readOptionalFile, resolveRealPath, writeFileAtomically } from '../files';
import { runGit } from './git';
import { listIndexEntries } from './status';
import { findWorkingTree, openTree, readGitLink, readRegisteredPath, type WorkingTree } from './working-tree';

/** git's record of one linked tree. */
export type WorktreeRegistration = {
  readonly gitDirectory: string;
  readonly path: string;
  readonly branch: string | undefined;
  /** Undefined if it is not locked. */
  readonly lockReason: string | undefined;
  /** Whether `path` links back to `gitDirectory`. It does not after a move, a copy or a deletion. */
  readonly isIntact: boolean;
};

/** The checked-out branch of each tree, the main one included, by its registered path. */
export async function getCheckedOutBranches(cwd: string): Promise<Map<string, string>> {
  const output = await runGit(cwd, ['worktree', 'list', '--porcelain', '-z']);
  const matches = output.matchAll(/(?:^|\0)worktree ([^\0]+)\0HEAD \w+\0branch refs\/heads\/([^\0]+)/g);
  return new Map(matches.map(([, path = '', branch = '']) => [resolveRealPath(path), branch]));
}

export async function listRegistrations({
  topLevel,
  commonDirectory,
}: WorkingTree): Promise<WorktreeRegistration[]> {
  const parentDirectory = join(commonDirectory, 'worktrees');
  if (!existsSync(parentDirectory)) return [];
  const branches = await getCheckedOutBranches(topLevel);
  return readdirSync(parentDirectory).flatMap((id) => {
    const gitDirectory = join(parentDirectory, id);
    const path = readRegisteredPath(gitDirectory);
    if (!path) return [];
    const lockReason = readOptionalFile(join(gitDirectory, 'locked'))?.trim();
    const isIntact = readGitLink(path) === gitDirectory;
    return { gitDirectory, path, branch: branches.get(path), lockReason, isIntact };
  });
}

/** The main tree of the repository around `cwd`, and its intact linked trees. */
export async function listTrees(cwd: string): Promise<WorkingTree[]> {
  const tree = findWorkingTree(cwd);
  if (!tree) return [];
  const linkedPaths = (await listRegistrations(tree))
    .filter(({ isIntact }) => isIntact)
    .map(({ path }) => path);
  return [...new Set([tree.mainTopLevel, ...linkedPaths])].flatMap((path) => openTree(path) ?? []);
}

export function writeGitLink(topLevel: string, gitDirectory: string): void {
  writeFileAtomically(join(topLevel, '.git'), `gitdir: ${gitDirectory}\n`);
}

/** Each initialized submodule and its git directory name each other by paths that a move invalidates. */
async function relinkSubmodules(topLevel: string, gitDirectory: string): Promise<void> {
  const globalArgs = ['--git-dir', gitDirectory, '--work-tree', topLevel];
  for (const { path, isGitlink } of await listIndexEntries(topLevel, { globalArgs })) {
    const submodulePath = join(topLevel, path);
    if (!isGitlink || !isFile(join(submodulePath, '.git'))) continue;
    const oldSegments = readGitLink(submodulePath)?.split('/modules/') ?? [];
    const moduleDirectory = oldSegments
      .map((_segment, index) => join(gitDirectory, 'modules', oldSegments.slice(index).join('/modules/')))
      .find((candidate) => isFile(join(candidate, 'HEAD')));
    if (!moduleDirectory) continue;
    const configArgs = ['config', '--file', join(moduleDirectory, 'config')];
    await runGit('/', [...configArgs, 'core.worktree', relative(moduleDirectory, submodulePath)]);
    writeFileSync(join(submodulePath, '.git'), `gitdir: ${relative(submodulePath, moduleDirectory)}\n`);
    await relinkSubmodules(submodulePath, moduleDirectory);
  }
}

/**
 * Makes `topLevel` and `gitDirectory` name each other. `git worktree repair` is unsafe here: in a copy of a
 * repository it also rewrites the `.git` files of the original's worktrees.
 */
export async function linkWorktree(topLevel: string, gitDirectory: string): Promise<void> {
  await relinkSubmodules(topLevel, gitDirectory);
  writeGitLink(topLevel, gitDirectory);
  writeFileAtomically(join(gitDirectory, 'gitdir'), `${join(topLevel, '.git')}\n`);
}
