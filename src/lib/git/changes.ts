import { lstatSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readGitRecords, runGit, runGitWithStatus, toLiteralPathspec } from './git';
import { resolveCommit } from './refs';
import { listPathsBetween, listUntrackedPaths } from './status';
import { isLinkedTree, type WorkingTree } from './working-tree';

/** More than anyone reads, and small enough to lay out in one pass. */
const MAX_DIFF_BYTES = 5_000_000;

const NO_INDEX_DIFF_ARGS = ['diff', '--no-index', '--no-color', '--no-ext-diff', '--no-textconv', '--'];

export type ChangedFile = {
  readonly path: string;
  readonly status: 'added' | 'modified' | 'deleted' | 'untracked';
  /** Line counts. Undefined for an untracked or binary file. */
  readonly lines?: { readonly added: number; readonly removed: number };
};

/** The merge base with the main tree for a worktree, and otherwise HEAD, or the empty tree before any commit. */
export async function getDiffBase(tree: WorkingTree): Promise<string> {
  const { topLevel, mainTopLevel } = tree;
  const mainCommit = isLinkedTree(tree) && (await resolveCommit(mainTopLevel, 'HEAD'));
  // Status 1 means unrelated histories, and 128 an unborn branch.
  const mergeBase =
    mainCommit &&
    (await runGit(topLevel, ['merge-base', 'HEAD', mainCommit], { acceptedStatuses: [1, 128] }));
  return (
    mergeBase ||
    (await resolveCommit(topLevel, 'HEAD')) ||
    runGit(topLevel, ['hash-object', '-t', 'tree', '--stdin'])
  );
}

/** The `--raw` records give each status. The `--numstat` records omit files whose content is unchanged. */
function parseChanges(records: readonly string[], isApproximate: boolean): ChangedFile[] {
  const statusByPath = new Map<string, ChangedFile['status']>();
  let index = 0;
  for (; records[index]?.startsWith(':'); index += 2) {
    const letter = records[index]?.at(-1);
    statusByPath.set(
      records[index + 1] ?? '',
      letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified',
    );
  }
  if (isApproximate) return [...statusByPath].map(([path, status]) => ({ path, status }));
  return records.slice(index).map((record) => {
    const [, added, removed, path = ''] = /^(\S+)\t(\S+)\t(.*)$/s.exec(record) ?? [];
    const lines = added === '-' ? undefined : { added: Number(added), removed: Number(removed) };
    return { path, status: statusByPath.get(path) ?? 'modified', lines };
  });
}

/**
 * Committed, uncommitted and untracked changes since `base`, sorted by path. With `isApproximate` it reads
 * no file, so it is several times faster, has no line counts, and includes files whose content is unchanged.
 */
export async function listChangedFiles(
  { topLevel }: WorkingTree,
  base: string,
  { isApproximate = false } = {},
): Promise<ChangedFile[]> {
  const [records, untrackedPaths] = await Promise.all([
    readGitRecords(topLevel, [
      'diff-index',
      '-z',
      '--raw',
      ...(isApproximate ? [] : ['--numstat']),
      base,
      '--',
    ]),
    listUntrackedPaths(topLevel),
  ]);
  const files = [
    ...parseChanges(records, isApproximate),
    ...untrackedPaths.map((path): ChangedFile => ({ path, status: 'untracked' })),
  ];
  return [...new Map(files.map((file) => [file.path, file])).values()].sort((a, b) =>
    a.path < b.path ? -1 : 1,
  );
}

export async function listChangedPaths(tree: WorkingTree): Promise<string[]> {
  return (await listChangedFiles(tree, await getDiffBase(tree))).map(({ path }) => path);
}

/** The paths that the main tree's branch has changed since its merge base with `tree`. */
export async function listIncomingPaths(tree: WorkingTree): Promise<string[]> {
  return listPathsBetween(tree.mainTopLevel, await getDiffBase(tree), 'HEAD');
}

/** The paths in the commits made since `timeMs`. Merges are skipped, since they bring in others' work. */
export async function listPathsCommittedSince({ topLevel }: WorkingTree, timeMs: number): Promise<string[]> {
  const flags = ['--ignore-missing', '--first-parent', '--no-merges', '--no-renames', '--no-show-signature'];
  const maxAge = `--max-age=${Math.floor(timeMs / 1000)}`;
  return readGitRecords(topLevel, ['log', '-z', '--format=', '--name-only', ...flags, maxAge, 'HEAD', '--']);
}

/**
 * The diff of a file that is binary as git stores it. One with a filter, such as git-crypt, is compared as it is
 * checked out, since `git-crypt diff` can print nothing for a decrypted file. Any other goes through its textconv.
 */
async function getDecodedDiff(
  topLevel: string,
  base: string,
  { path, status }: ChangedFile,
): Promise<string> {
  const [, , filter] = await readGitRecords(topLevel, ['check-attr', '-z', 'filter', '--', path]);
  if (filter === 'unspecified')
    return runGit(topLevel, ['diff-index', '-p', '--textconv', base, '--', toLiteralPathspec(path)]);
  const input =
    status === 'added'
      ? ''
      : (await runGitWithStatus(topLevel, ['cat-file', '--filters', `${base}:${path}`])).stdout;
  // Outside the repository, git applies no clean filter to the file.
  const args = [...NO_INDEX_DIFF_ARGS, '-', status === 'deleted' ? '/dev/null' : join(topLevel, path)];
  return runGit('/', args, { input, acceptedStatuses: [1] });
}

/** One file's unified diff from its first hunk on, or one line that says why there is none. */
export async function getFileDiff(
  { topLevel }: WorkingTree,
  base: string,
  { path, status }: ChangedFile,
): Promise<string> {
  const stats = status === 'deleted' ? undefined : lstatSync(join(topLevel, path), { throwIfNoEntry: false });
  const tooLargeNote = `Over ${MAX_DIFF_BYTES / 1e6} MB: not shown.`;
  if (stats?.isSymbolicLink()) return `A link to ${readlinkSync(join(topLevel, path))}`;
  if (status === 'untracked' && stats?.isDirectory()) return 'A repository of its own.';
  if (status === 'untracked' && (stats?.size ?? 0) > MAX_DIFF_BYTES) return tooLargeNote;
  const args =
    status === 'untracked'
      ? [...NO_INDEX_DIFF_ARGS, '/dev/null', `./${path}`]
      : ['diff-index', '-p', base, '--', toLiteralPathspec(path)];
  let diff = await runGit(topLevel, args, { acceptedStatuses: [1] });
  const isBinary = (): boolean => /^Binary files/m.test(diff);
  if (isBinary() && status !== 'untracked' && (stats?.size ?? 0) <= MAX_DIFF_BYTES)
    diff = (await getDecodedDiff(topLevel, base, { path, status }).catch(() => '')) || diff;
  if (diff.length > MAX_DIFF_BYTES) return tooLargeNote;
  const firstHunkIndex = diff.search(/^@@ /m);
  if (firstHunkIndex >= 0) return diff.slice(firstHunkIndex);
  return isBinary() ? 'A binary file.' : 'No line changed.';
}
