import { UserError } from '../../lib/errors';
import { type ChangedFile, getDiffBase, getFileDiff, listChangedFiles } from '../../lib/git/changes';
import { findWorkingTree, isLinkedTree, type WorkingTree } from '../../lib/git/working-tree';
import type { Pane } from '../../panes/pane';
import { findPendingWork } from './pending-work';

/** About 15,000 tokens. */
const MAX_TOOL_RESULT_LENGTH = 60_000;
const MAX_OMITTED_PATHS = 200;

/** Above this many files, counting lines causes a visible delay. */
const MAX_EAGERLY_COUNTED_FILES = 500;

export type TreeChanges = {
  readonly base: string;
  readonly files: readonly ChangedFile[];
  /** The paths with a reported edit conflict. */
  readonly conflictingPaths: readonly string[];
  readonly isMerged: boolean;
  /** Whether `files` is approximate: it has no line counts, and can include unchanged files. */
  readonly isApproximate: boolean;
};

/** With `allowApproximate`, a long list is returned without reading any file. */
export async function getTreeChanges(
  tree: WorkingTree,
  conflictingPaths: readonly string[],
  allowApproximate: boolean,
): Promise<TreeChanges> {
  const base = await getDiffBase(tree);
  const approximateFiles = allowApproximate
    ? await listChangedFiles(tree, base, { isApproximate: true })
    : [];
  if (approximateFiles.length > MAX_EAGERLY_COUNTED_FILES)
    return { base, files: approximateFiles, conflictingPaths: [], isMerged: false, isApproximate: true };
  const [files, hasWork] = await Promise.all([
    listChangedFiles(tree, base),
    !isLinkedTree(tree) || findPendingWork(tree),
  ]);
  return {
    base,
    files,
    conflictingPaths,
    isMerged: files.length > 0 && !hasWork,
    isApproximate: false,
  };
}

/** The diffs of the files under `pathPrefix` in the tree of `pane`, as text for a model. */
export async function formatPaneChanges(pane: Pane, pathPrefix = ''): Promise<string> {
  const tree = findWorkingTree(pane.cwd);
  if (!tree) throw new UserError(`@${pane.name} does not work in a git repository.`);
  const base = await getDiffBase(tree);
  const files = (await listChangedFiles(tree, base)).filter(({ path }) => path.startsWith(pathPrefix));
  let text = `Changed files in ${tree.topLevel}: ${files.length}.`;
  for (const [index, file] of files.entries()) {
    text += `\n\n${file.path} (${file.status})\n${await getFileDiff(tree, base, file)}`;
    if (text.length <= MAX_TOOL_RESULT_LENGTH) continue;
    const omittedPaths = files.slice(index, index + MAX_OMITTED_PATHS).map(({ path }) => path);
    return `${text.slice(0, MAX_TOOL_RESULT_LENGTH)}\n\nCut here. Ask by path for:\n${omittedPaths.join('\n')}`;
  }
  return text;
}
