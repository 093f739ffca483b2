import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../../lib/errors';
import { isFile, isWithinDirectory, resolveRealPath } from '../../lib/files';
import { type GitEnvironment, runGit } from '../../lib/git/git';
import {
  openTree,
  readGitLink,
  readRegisteredPath,
  recordMainTree,
  type WorkingTree,
} from '../../lib/git/working-tree';
import {
  linkWorktree,
  listRegistrations,
  type WorktreeRegistration,
  writeGitLink,
} from '../../lib/git/worktrees';
import { getSiblingDirectory } from './location';
import { deleteMetadata, isCreatedByHuddle, readMetadata, writeMetadata } from './metadata';
import { resumeRemoval } from './removal';

function getRepositoryId({ commonDirectory }: WorkingTree): string {
  return String(statSync(commonDirectory, { bigint: true }).ino);
}

/** Records which repository and main tree the worktree with `gitDirectory` belongs to. */
export function recordOwnership(mainTree: WorkingTree, gitDirectory: string): void {
  writeMetadata({ gitDirectory }, 'repositoryId', getRepositoryId(mainTree));
  recordMainTree(gitDirectory, mainTree.topLevel);
}

/** Whether `path` is an intact worktree of a repository other than the one that holds `gitDirectory`. */
function belongsToOtherRepository(path: string, gitDirectory: string): boolean {
  const linkedDirectory = readGitLink(path);
  if (!linkedDirectory || linkedDirectory === gitDirectory) return false;
  return readRegisteredPath(linkedDirectory) === path;
}

/** Where the files of a broken `registration` are, after the project or its parent was moved or copied. */
function findMovedWorktree(mainTree: WorkingTree, registration: WorktreeRegistration): string | undefined {
  const { path, gitDirectory } = registration;
  const { topLevel: mainTopLevel } = mainTree;
  const segments = path.split('/');
  const candidates = [
    ...segments.map((_segment, index) => join(mainTopLevel, ...segments.slice(index))),
    join(getSiblingDirectory(mainTopLevel), basename(path)),
    join(dirname(mainTopLevel), ...segments.slice(-2)),
    path,
  ];
  // Outside the project's own directories, a copy of the project must not adopt the original's worktree.
  const isOriginalRepository = readMetadata(registration, 'repositoryId') === getRepositoryId(mainTree);
  const isOwnPath = (candidate: string): boolean =>
    [mainTopLevel, getSiblingDirectory(mainTopLevel)].some((directory) =>
      isWithinDirectory(candidate, directory),
    );
  return candidates
    .filter((candidate) => isFile(join(candidate, '.git')))
    .map(resolveRealPath)
    .find(
      (candidate) =>
        readGitLink(candidate)?.endsWith(`/worktrees/${basename(gitDirectory)}`) &&
        !belongsToOtherRepository(candidate, gitDirectory) &&
        (isOriginalRepository || isOwnPath(candidate)),
    );
}

/** Relinks moved worktrees and finishes interrupted removals. Returns the registrations as they are then. */
export async function repairWorktrees(mainTree: WorkingTree): Promise<WorktreeRegistration[]> {
  const registrations = await listRegistrations(mainTree);
  const brokenRegistrations = registrations.filter(({ isIntact }) => !isIntact);
  for (const registration of brokenRegistrations) {
    if (await resumeRemoval(mainTree, registration.gitDirectory)) continue;
    const path = findMovedWorktree(mainTree, registration);
    if (!path) continue;
    await linkWorktree(path, registration.gitDirectory);
    recordOwnership(mainTree, registration.gitDirectory);
  }
  for (const registration of registrations) {
    const tree = registration.isIntact && isCreatedByHuddle(registration) && openTree(registration.path);
    if (!tree) continue;
    // A move can leave the links intact and only the recorded main tree or id outdated.
    const hasLostMainTree = tree.mainTopLevel === tree.topLevel && tree.topLevel !== mainTree.topLevel;
    const hasOutdatedId =
      tree.mainTopLevel === mainTree.topLevel &&
      readMetadata(tree, 'repositoryId') !== getRepositoryId(mainTree);
    if (hasOutdatedId || (hasLostMainTree && !mainTree.isBare)) recordOwnership(mainTree, tree.gitDirectory);
  }
  return brokenRegistrations.length > 0 ? listRegistrations(mainTree) : registrations;
}

/**
 * Gives a broken `registration` a new directory at `newPath`, checked out from its index, so that staged work
 * survives. Applies when the old directory was deleted, or belongs to the project that this one is a copy of.
 */
export async function restoreWorktree(
  mainTree: WorkingTree,
  registration: WorktreeRegistration,
  newPath: string,
  env: GitEnvironment,
): Promise<void> {
  const { path, gitDirectory, branch, lockReason } = registration;
  if (!belongsToOtherRepository(path, gitDirectory)) {
    if (existsSync(path))
      throw new UserError(
        `The worktree of ${branch}, ${path}, no longer links to this repository. Nothing was changed. If it is this project's, run git worktree repair. If this project is a copy, give the worktree another name.`,
      );
    if (lockReason !== undefined)
      throw new UserError(
        `The worktree of ${branch} is locked, and ${path} is missing. Nothing was changed.`,
      );
  }
  // The directory appears complete and linked, so that a retry after a crash finds no partial checkout.
  const stagingPath = `${newPath}.${randomUUID()}.tmp`;
  mkdirSync(stagingPath, { recursive: true });
  try {
    const globalArgs = ['--git-dir', gitDirectory, '--work-tree', stagingPath];
    await runGit(stagingPath, ['checkout-index', '--all', '--index'], { env, globalArgs });
  } catch (error) {
    rmSync(stagingPath, { recursive: true, force: true });
    throw error;
  }
  deleteMetadata(registration, 'setupComplete');
  if (!isCreatedByHuddle(registration)) writeMetadata(registration, 'createdBranch');
  recordOwnership(mainTree, gitDirectory);
  writeGitLink(stagingPath, gitDirectory);
  renameSync(stagingPath, newPath);
  await linkWorktree(newPath, gitDirectory);
}
