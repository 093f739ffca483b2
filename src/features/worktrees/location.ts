import { accessSync, constants, existsSync, lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isFile, resolveRealPath } from '../../lib/files';
import { findWorkingTree } from '../../lib/git/working-tree';

/** Beside the project: test runners, compilers and linters would find a worktree inside it. */
export function getSiblingDirectory(mainTopLevel: string): string {
  return `${mainTopLevel}.worktrees`;
}

function canUseSiblingDirectory(mainTopLevel: string): boolean {
  const siblingDirectory = getSiblingDirectory(mainTopLevel);
  // Beside a submodule or a nested repository, the outer project's tools would find it.
  if (findWorkingTree(dirname(mainTopLevel))?.isBare === false) return false;
  try {
    accessSync(existsSync(siblingDirectory) ? siblingDirectory : dirname(mainTopLevel), constants.W_OK);
    return !isFile(siblingDirectory);
  } catch {
    return false;
  }
}

/** A path for a new worktree that neither exists nor is in `registeredPaths`. */
export function chooseWorktreePath(
  mainTopLevel: string,
  branch: string,
  fallbackDirectory: string,
  registeredPaths: readonly string[],
): string {
  const parentDirectory = canUseSiblingDirectory(mainTopLevel)
    ? getSiblingDirectory(mainTopLevel)
    : join(fallbackDirectory, basename(mainTopLevel));
  const basePath = join(resolveRealPath(parentDirectory), branch.replaceAll('/', '+'));
  for (let suffix = 1; ; suffix++) {
    const path = suffix === 1 ? basePath : `${basePath}-${suffix}`;
    if (!lstatSync(path, { throwIfNoEntry: false }) && !registeredPaths.includes(path)) return path;
  }
}

/** On the worktree's own file system, so that moving it there is one atomic rename. */
export function chooseBackupPath(topLevel: string): string {
  return join(dirname(topLevel), '.kept', `${basename(topLevel)}-${Date.now()}`);
}
