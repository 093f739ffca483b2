import { createStore } from 'zustand/vanilla';
import { getDiff, listChanges, listWorkingTrees } from '../../../actions/changes';
import type { TreeChanges } from '../../../features/worktrees/tree-changes';
import type { TreeReport } from '../../../features/worktrees/worktree-service';
import { describeError } from '../../../lib/errors';
import type { ChangedFile } from '../../../lib/git/changes';
import { type DiffLine, parseDiff } from '../../document/parse-diff';
import type { UiContext } from '../../hooks/ui-context';

export type ChangesState = {
  /** Undefined until git has answered, as is `changes`. */
  readonly trees?: readonly TreeReport[];
  readonly tree?: TreeReport;
  readonly changes?: TreeChanges;
  readonly fileIndex: number;
  /** The last diff that was loaded. It is another file's until git has answered for the selected one. */
  readonly diff?: { readonly path: string; readonly source: string; readonly lines: readonly DiffLine[] };
};

export type ChangesStore = ReturnType<typeof createChangesStore>;

export function getSelectedFile({ changes, fileIndex }: ChangesState): ChangedFile | undefined {
  return changes?.files[fileIndex];
}

/** Loads the trees, the files and the selected diff from git, and drops each answer that the user has moved on from. */
export function createChangesStore(ui: UiContext, initialPaneName: string | undefined) {
  const store = createStore<ChangesState>(() => ({ fileIndex: 0 }));
  const { getState, setState } = store;
  let isLoadingDiff = false;

  /** Runs one git process at a time, however fast the selection moves. */
  async function loadDiff(): Promise<void> {
    const { tree, changes } = getState();
    const file = getSelectedFile(getState());
    if (isLoadingDiff || !tree || !changes || !file) return;
    const { path, status } = file;
    isLoadingDiff = true;
    const source = await ui
      .call(getDiff, { tree: tree.path, base: changes.base, path, status })
      .catch(describeError);
    isLoadingDiff = false;
    if (getSelectedFile(getState()) !== file) return loadDiff();
    const { diff } = getState();
    if (diff?.path !== path || diff.source !== source)
      setState({ diff: { path, source, lines: parseDiff(source) } });
  }

  async function loadFiles(tree: TreeReport): Promise<void> {
    const changes = await ui.call(listChanges, { tree: tree.path, allowApproximate: !getState().changes });
    if (getState().tree !== tree) return;
    const selectedPath = getSelectedFile(getState())?.path;
    setState({
      changes,
      fileIndex: Math.max(
        0,
        changes.files.findIndex(({ path }) => path === selectedPath),
      ),
    });
    await loadDiff();
    if (changes.isApproximate) await loadFiles(tree);
  }

  async function showTree(tree: TreeReport | undefined): Promise<void> {
    const isSameTree = tree?.path === getState().tree?.path;
    setState(isSameTree ? { tree } : { tree, changes: undefined, diff: undefined });
    if (tree) await loadFiles(tree);
  }

  return {
    ...store,
    async reload(): Promise<void> {
      const trees = await ui.call(listWorkingTrees, {});
      setState({ trees });
      const currentTree = trees.find(({ path }) => path === getState().tree?.path);
      await showTree(
        currentTree ?? trees.find(({ panes }) => panes.includes(initialPaneName ?? '')) ?? trees[0],
      );
    },
    async showAdjacentTree(direction: 1 | -1): Promise<void> {
      const { trees = [], tree } = getState();
      if (tree) await showTree(trees.at((trees.indexOf(tree) + direction) % trees.length));
    },
    /** Ignores a `fileIndex` outside the list. */
    selectFile(fileIndex: number): void {
      if (fileIndex === getState().fileIndex || !getState().changes?.files[fileIndex]) return;
      setState({ fileIndex });
      loadDiff().catch(ui.showError);
    },
  };
}
