// Reads the files that gitrepository-layout(5) documents. It runs no git, since an agent's edit hook waits for it.
import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, join, relative, resolve } from 'node:path';
import { UserError } from '../errors';
import { isDirectory, readOptionalFile, resolveRealPath, writeFileAtomically } from '../files';

/** In a linked tree's git directory. git itself stores no main tree for a bare or separate git directory. */
const MAIN_TREE_FILE = 'main-tree-path';

type RepositoryLocation = {
  /** The tree's top-level directory, with symbolic links resolved. */
  readonly topLevel: string;
  /** Holds this tree's HEAD and index. */
  readonly gitDirectory: string;
  /** Holds the objects and refs that all trees share. */
  readonly commonDirectory: string;
  /** Whether `topLevel` only holds a bare repository, and so has no files checked out. */
  readonly isBare: boolean;
};

/** One working tree of a repository. */
export type WorkingTree = RepositoryLocation & {
  /** The tree that this one is compared with and merged into. Equals `topLevel` in the main tree. */
  readonly mainTopLevel: string;
};

export function isLinkedTree({ topLevel, mainTopLevel }: WorkingTree): boolean {
  return topLevel !== mainTopLevel;
}

function readPathFile(directory: string, name: string): string | undefined {
  const path = readOptionalFile(join(directory, name))?.replace(/^gitdir: |\r?\n$/g, '');
  return path ? resolveRealPath(resolve(directory, path)) : undefined;
}

/** The git directory that `topLevel/.git` is or names. It may not exist. */
export function readGitLink(topLevel: string): string | undefined {
  const dotGit = join(topLevel, '.git');
  return isDirectory(dotGit) ? resolveRealPath(dotGit) : readPathFile(topLevel, '.git');
}

/** The path that a linked tree's `gitDirectory` has registered for that tree. It may not exist. */
export function readRegisteredPath(gitDirectory: string): string | undefined {
  const dotGit = readPathFile(gitDirectory, 'gitdir');
  return dotGit && dirname(dotGit);
}

/** git reads `core.bare` and `core.worktree` from these two files only, and follows no include. */
function readCoreSetting(commonDirectory: string, key: 'bare' | 'worktree'): string | undefined {
  const pattern = new RegExp(`^\\[core\\](?:(?!^\\[)[^])*?^\\s*${key}\\s*=\\s*"?(.*?)"?\\s*$`, 'im');
  return ['config.worktree', 'config']
    .values()
    .map((name) => pattern.exec(readOptionalFile(join(commonDirectory, name)) ?? '')?.[1])
    .find(Boolean);
}

function openRepository(topLevel: string): RepositoryLocation | undefined {
  const gitDirectory = readGitLink(topLevel);
  if (!gitDirectory || !existsSync(join(gitDirectory, 'HEAD'))) return undefined;
  const commonDirectory = readPathFile(gitDirectory, 'commondir') ?? gitDirectory;
  if (commonDirectory === gitDirectory)
    return {
      topLevel,
      gitDirectory,
      commonDirectory,
      isBare: readCoreSetting(gitDirectory, 'bare') === 'true',
    };
  // A copy of a linked tree still names the original's git directory, and must not act on it.
  const registeredPath = readRegisteredPath(gitDirectory) ?? topLevel;
  if (registeredPath !== topLevel && readGitLink(registeredPath) === gitDirectory) return undefined;
  return { topLevel, gitDirectory, commonDirectory, isBare: false };
}

function* walkUpwards(path: string): Generator<string> {
  yield path;
  if (dirname(path) !== path) yield* walkUpwards(dirname(path));
}

function* listMainTreeCandidates({ topLevel, gitDirectory, commonDirectory }: RepositoryLocation) {
  yield dirname(commonDirectory);
  const configuredPath = readCoreSetting(commonDirectory, 'worktree');
  if (configuredPath) yield resolveRealPath(resolve(commonDirectory, configuredPath));
  const recordedPath = readPathFile(gitDirectory, MAIN_TREE_FILE);
  if (recordedPath) yield recordedPath;
  yield* walkUpwards(dirname(topLevel));
}

/** The tree whose top is exactly `topLevel`, which must be a resolved path. */
export function openTree(topLevel: string): WorkingTree | undefined {
  const repository = openRepository(topLevel);
  if (!repository) return undefined;
  if (repository.gitDirectory === repository.commonDirectory)
    return { ...repository, mainTopLevel: topLevel };
  const mainTopLevel = listMainTreeCandidates(repository).find((path) => {
    const candidate = openRepository(path);
    return candidate?.commonDirectory === repository.commonDirectory && !candidate.isBare;
  });
  return { ...repository, mainTopLevel: mainTopLevel ?? topLevel };
}

/** The innermost tree that contains `path`. */
export function findWorkingTree(path: string): WorkingTree | undefined {
  const ceilings = process.env.GIT_CEILING_DIRECTORIES?.split(delimiter) ?? [];
  for (const directory of walkUpwards(resolveRealPath(path))) {
    const tree = openTree(directory);
    if (tree || ceilings.includes(dirname(directory))) return tree;
  }
  return undefined;
}

export function requireTree(path: string): WorkingTree {
  const tree = findWorkingTree(path);
  if (tree?.topLevel !== path) throw new UserError(`${path} is no longer a working tree.`);
  return tree;
}

/** The directory that identifies the repository around `path`. It is the same for all of its worktrees. */
export function findRepositoryRoot(path: string): string | undefined {
  const tree = findWorkingTree(path);
  return (
    tree && (basename(tree.commonDirectory) === '.git' ? dirname(tree.commonDirectory) : tree.mainTopLevel)
  );
}

/** Takes effect only where git knows no main tree. */
export function recordMainTree(gitDirectory: string, mainTopLevel: string): void {
  writeFileAtomically(join(gitDirectory, MAIN_TREE_FILE), `${mainTopLevel}\n`);
}

/** The path of the same file in the main tree, which identifies it across worktrees. */
export function toMainTreePath(path: string): string {
  const tree = findWorkingTree(path);
  return tree
    ? join(tree.mainTopLevel, relative(tree.topLevel, resolveRealPath(path)))
    : resolveRealPath(path);
}
