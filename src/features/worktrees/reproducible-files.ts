import { type BigIntStats, lstatSync } from 'node:fs';
import { lstat, mkdtemp, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { hasSameContent, isWithinDirectory, resolveRealPath } from '../../lib/files';
import { readGitRecords, runGit } from '../../lib/git/git';
import { listIndexEntries } from '../../lib/git/status';
import { openTree, type WorkingTree } from '../../lib/git/working-tree';
import { readMetadata, writeMetadata } from './metadata';

/**
 * Where package managers and builds write. Elsewhere, a file that appears while `setup` runs may be a
 * generated key or the user's own, so it is never taken for reproducible.
 */
const GENERATED_PATH =
  /(^|\/)(node_modules|vendor|deps|_?build|dist|out|target|obj|Pods|\.?venv|__pycache__|[^/]+\.egg-info|\.(bundle|dart_tool|gradle|next|nuxt|terraform|tox|yarn)|\.husky\/_)(\/|$)/;

/** Maps a path, relative to the top of a worktree, to its fingerprint. */
export type FileFingerprints = Map<string, string>;

/** Everything below `topLevel` except directories. A nested repository is one entry, so that it stays whole. */
export async function listFiles(topLevel: string, directory = ''): Promise<string[]> {
  const entries = await readdir(join(topLevel, directory), { withFileTypes: true }).catch(() => undefined);
  if (!entries || entries.some((entry) => entry.name === '.git' && entry.isDirectory())) return [directory];
  const pathLists = await Promise.all(
    entries.map((entry) =>
      entry.isDirectory() ? listFiles(topLevel, join(directory, entry.name)) : [join(directory, entry.name)],
    ),
  );
  return pathLists.flat();
}

/** Any write or replacement changes it. Linking a file elsewhere changes ctime too, as pnpm does. */
function formatFingerprint({ ino, size, mtimeNs, ctimeNs, nlink }: BigIntStats): string {
  return [ino, size, mtimeNs, nlink > 1n ? '' : ctimeNs].join(':');
}

async function readFileStats(path: string): Promise<BigIntStats | undefined> {
  const stats = await lstat(path, { bigint: true }).catch(() => undefined);
  return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
}

export async function getFingerprint(path: string): Promise<string | undefined> {
  const stats = await readFileStats(path);
  return stats && formatFingerprint(stats);
}

export async function snapshotFiles(topLevel: string): Promise<FileFingerprints> {
  const fingerprints: FileFingerprints = new Map();
  for (const path of await listFiles(topLevel)) {
    const fingerprint = await getFingerprint(join(topLevel, path));
    if (fingerprint) fingerprints.set(path, fingerprint);
  }
  return fingerprints;
}

/** Runs `setup`, and records the dependencies and build output that it created in `tree`. */
export async function recordGeneratedFiles(tree: WorkingTree, runSetup: () => Promise<void>): Promise<void> {
  const existingPaths = new Set(await listFiles(tree.topLevel));
  writeMetadata(tree, 'generatedFiles', '[]');
  // The write above sets this ctime from the same clock as the files' timestamps.
  const startTimeNs = lstatSync(tree.gitDirectory, { bigint: true }).ctimeNs;
  await runSetup();
  const generatedFiles: [path: string, fingerprint: string][] = [];
  for (const path of await listFiles(tree.topLevel)) {
    const stats =
      !existingPaths.has(path) &&
      GENERATED_PATH.test(path) &&
      (await readFileStats(join(tree.topLevel, path)));
    if (!stats) continue;
    const isMovedIn = stats.nlink === 1n && (stats.birthtimeNs || stats.ctimeNs) < startTimeNs;
    if (!isMovedIn) generatedFiles.push([path, formatFingerprint(stats)]);
  }
  writeMetadata(tree, 'generatedFiles', JSON.stringify(generatedFiles));
}

/** A clean filter can drop content, such as a notebook's output, from a file that git calls unchanged. */
async function listLossyFilteredPaths({ topLevel, gitDirectory }: WorkingTree): Promise<string[]> {
  const paths = await readGitRecords(topLevel, ['ls-files', '-z', '--', ':(exclude,attr:!filter)']);
  if (paths.length === 0) return [];
  const checkoutDirectory = await mkdtemp(join(gitDirectory, 'checkout-'));
  try {
    // A file that cannot be checked out compares as different below.
    await runGit(topLevel, ['checkout-index', '-z', '--stdin', `--prefix=${checkoutDirectory}/`], {
      input: paths.join('\0'),
      acceptedStatuses: [1, 128],
    });
    return paths.filter((path) => !hasSameContent(join(topLevel, path), join(checkoutDirectory, path)));
  } finally {
    await rm(checkoutDirectory, { recursive: true, force: true });
  }
}

/** The files of `tree` and its submodules that a checkout would write again as they are, and their `.git` links. */
async function listCheckedOutPaths(tree: WorkingTree): Promise<string[]> {
  const entries = await listIndexEntries(tree.topLevel);
  const modifiedPaths = await readGitRecords(tree.topLevel, ['ls-files', '-z', '--modified']);
  const excludedPaths = new Set([...modifiedPaths, ...(await listLossyFilteredPaths(tree))]);
  const pathLists = [['.git']];
  for (const { path, isGitlink, isHiddenFromStatus } of entries) {
    const submodule = isGitlink && openTree(join(tree.topLevel, path));
    if (submodule) pathLists.push((await listCheckedOutPaths(submodule)).map((name) => join(path, name)));
    else if (!isHiddenFromStatus && !excludedPaths.has(path)) pathLists.push([path]);
  }
  return pathLists.flat();
}

/**
 * The part of `snapshot` that is safe to delete: checked-out files, untouched output of `setup`, and files
 * that the main tree has too. `snapshot` must be older than the check that the worktree holds no work.
 */
export async function selectReproducibleFiles(
  tree: WorkingTree,
  snapshot: FileFingerprints,
): Promise<FileFingerprints> {
  const { topLevel, mainTopLevel } = tree;
  const checkedOutPaths = new Set(await listCheckedOutPaths(tree));
  const generatedFiles: FileFingerprints = new Map(JSON.parse(readMetadata(tree, 'generatedFiles') ?? '[]'));
  // The main tree's path can be a symbolic link into this very worktree.
  const hasCopyInMainTree = (path: string): boolean =>
    hasSameContent(join(topLevel, path), join(mainTopLevel, path)) &&
    !isWithinDirectory(resolveRealPath(dirname(join(mainTopLevel, path))), topLevel);
  const reproducibleFiles: FileFingerprints = new Map();
  for (const [path, fingerprint] of snapshot) {
    if (!checkedOutPaths.has(path) && generatedFiles.get(path) !== fingerprint) {
      // The comparison blocks, and there can be thousands of them.
      await setImmediate();
      if (!hasCopyInMainTree(path)) continue;
    }
    reproducibleFiles.set(path, fingerprint);
  }
  return reproducibleFiles;
}
