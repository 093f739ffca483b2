import { existsSync } from 'node:fs';
import { cp, mkdir, rename, rm, rmdir, unlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../../lib/errors';
import { isWithinDirectory } from '../../lib/files';
import { readGitLines, runGit } from '../../lib/git/git';
import { backUpCommits, getCurrentBranch, resolveCommit } from '../../lib/git/refs';
import { readRegisteredPath, type WorkingTree } from '../../lib/git/working-tree';
import { getCheckedOutBranches, listRegistrations } from '../../lib/git/worktrees';
import { chooseBackupPath, getSiblingDirectory } from './location';
import { BACKUP_REF, isCreatedByHuddle, readMetadata, writeMetadata } from './metadata';
import { findPendingWork, findUnpublishedSubmodule } from './pending-work';
import {
  type FileFingerprints,
  getFingerprint,
  listFiles,
  selectReproducibleFiles,
  snapshotFiles,
} from './reproducible-files';

/** Stored as JSON. `branch` is deleted only while it is at `commit`. */
type RemovalJournal = { readonly backupPath: string; readonly branch?: string; readonly commit?: string };

async function removeDirectoryIfEmpty(path: string): Promise<boolean> {
  return rmdir(path).then(
    () => true,
    () => false,
  );
}

export async function deleteRegistration(gitDirectory: string): Promise<void> {
  // git disregards a directory without this file, so a crash leaves no partial registration.
  await rm(join(gitDirectory, 'gitdir'), { force: true });
  await rm(gitDirectory, { recursive: true, force: true });
}

/** Idempotent. Deletes the registration and the branch of a worktree whose directory has moved to the backup path. */
async function unregisterWorktree(
  mainTopLevel: string,
  gitDirectory: string,
  journal: RemovalJournal,
): Promise<void> {
  const { backupPath, branch, commit } = journal;
  const branchRef = `refs/heads/${branch}`;
  const checkoutCount = [...(await getCheckedOutBranches(mainTopLevel))].filter(
    ([path, name]) => name === branch && path !== readRegisteredPath(gitDirectory),
  ).length;
  const isBranchDeletable =
    branch && checkoutCount === 0 && (await resolveCommit(mainTopLevel, branchRef)) === commit;

  const listCommits = (...args: string[]): Promise<string[]> =>
    readGitLines(mainTopLevel, args, { globalArgs: ['--git-dir', gitDirectory], acceptedStatuses: [128] });
  const commitLists = await Promise.all([
    listCommits('rev-list', '--no-walk', 'HEAD', '--glob=refs/worktree/*', '--'),
    listCommits('rev-list', '--walk-reflogs', 'HEAD', '--'),
    isBranchDeletable ? listCommits('rev-list', '--walk-reflogs', branchRef, '--') : [],
  ]);
  await backUpCommits(mainTopLevel, BACKUP_REF, commitLists.flat().reverse(), {
    message: `From the removed worktree ${branch ?? basename(gitDirectory)}`,
    excludedRef: isBranchDeletable ? branchRef : undefined,
  });
  if (await findUnpublishedSubmodule(gitDirectory, mainTopLevel, () => ['--all', '--reflog']))
    await cp(join(gitDirectory, 'modules'), join(backupPath, '.git-modules'), { recursive: true });

  if (isBranchDeletable && commit) {
    await runGit(mainTopLevel, ['update-ref', '-d', branchRef, commit]);
    await runGit(mainTopLevel, ['config', '--remove-section', `branch.${branch}`], {
      acceptedStatuses: [128],
    });
  }
  await deleteRegistration(gitDirectory);
}

/** Deletes the `files` that still have their fingerprint. Returns whether anything remains in `directory`. */
async function deleteUnchangedFiles(directory: string, files: FileFingerprints): Promise<boolean> {
  for (const [path, fingerprint] of files) {
    const absolutePath = join(directory, path);
    if ((await getFingerprint(absolutePath)) === fingerprint) await unlink(absolutePath).catch(() => {});
  }
  if ((await listFiles(directory)).length === 0) {
    await rm(directory, { recursive: true });
    return false;
  }
  for (let path of new Set(files.keys().map(dirname)))
    while (path !== '.' && (await removeDirectoryIfEmpty(join(directory, path)))) path = dirname(path);
  return true;
}

/**
 * Renames the whole directory first, and deletes only the reproducible files from it afterwards. So a file
 * that git does not list, a late write and a crash all lose nothing. Returns the backup path if files remain.
 */
async function dismantleWorktree(tree: WorkingTree, snapshot: FileFingerprints, branch: string | undefined) {
  const { topLevel, mainTopLevel, gitDirectory } = tree;
  const reproducibleFiles = await selectReproducibleFiles(tree, snapshot);
  const backupPath = chooseBackupPath(topLevel);
  const journal: RemovalJournal = { backupPath, branch, commit: await resolveCommit(topLevel, 'HEAD') };
  writeMetadata(tree, 'removalJournal', JSON.stringify(journal));
  await mkdir(dirname(backupPath), { recursive: true });
  await rename(topLevel, backupPath);
  await unregisterWorktree(mainTopLevel, gitDirectory, journal);
  if (await deleteUnchangedFiles(backupPath, reproducibleFiles)) return backupPath;
  await removeDirectoryIfEmpty(dirname(backupPath));
  if (dirname(topLevel) === getSiblingDirectory(mainTopLevel))
    await removeDirectoryIfEmpty(dirname(topLevel));
  return undefined;
}

/** Finishes a removal that was interrupted after its rename. Returns whether there was one. */
export async function resumeRemoval({ topLevel }: WorkingTree, gitDirectory: string): Promise<boolean> {
  const journal: RemovalJournal | null = JSON.parse(
    readMetadata({ gitDirectory }, 'removalJournal') ?? 'null',
  );
  if (!journal || !existsSync(journal.backupPath)) return false;
  await unregisterWorktree(topLevel, gitDirectory, journal);
  return true;
}

/** Undoes the creation of a worktree that no pane has used. Returns the backup path if files remain. */
export async function discardWorktree(tree: WorkingTree): Promise<string | undefined> {
  const snapshot = await snapshotFiles(tree.topLevel);
  return dismantleWorktree(tree, snapshot, readMetadata(tree, 'createdBranch') || undefined);
}

/**
 * Removes a worktree that huddle created, and its branch if huddle created that too. Throws the reason if
 * it must stay. Returns the directory with the files that are not reproducible, if there are any.
 */
export async function removeWorktree(tree: WorkingTree): Promise<string | undefined> {
  if (!isCreatedByHuddle(tree)) throw new UserError('huddle did not make it');
  for (const { gitDirectory, path, lockReason, isIntact } of await listRegistrations(tree)) {
    if (gitDirectory === tree.gitDirectory) {
      if (lockReason !== undefined) throw new UserError('it is locked');
    } else if (isIntact && isWithinDirectory(path, tree.topLevel))
      throw new UserError(`it holds the worktree ${path}`);
  }
  const snapshot = await snapshotFiles(tree.topLevel);
  const work = await findPendingWork(tree);
  if (work) throw new UserError(work);
  const branch = await getCurrentBranch(tree.topLevel);
  return dismantleWorktree(
    tree,
    snapshot,
    branch === readMetadata(tree, 'createdBranch') ? branch : undefined,
  );
}
