import { throttle } from 'es-toolkit';
import { type ReactElement, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { cleanWorktrees, mergeTree, previewMerge } from '../../../actions/changes';
import type { TreeReport } from '../../../features/worktrees/worktree-service';
import { describeError } from '../../../lib/errors';
import type { MergePlan } from '../../../lib/git/merge-plan';
import type { DialogComponentProps } from '../../components/dialog';
import type { KeyBinding } from '../../hooks/input-dispatcher';
import { useUi } from '../../hooks/ui-context';
import type { WorkspaceSnapshot } from '../../store/snapshot';
import { type ChangesStore, createChangesStore } from './changes-store';
import { FileBrowser } from './file-browser';
import { MergePreview, TextDialog } from './merge-preview';

/** Limits how often git runs while many panes start and end turns. */
const RELOAD_INTERVAL_MS = 1000;

function getPaneStates({ panes }: WorkspaceSnapshot): string {
  return panes.map(({ state }) => state).join();
}

/** Loads `store` now, and again whenever a turn starts or ends, since that is when files change. */
function useAutoReload(store: ChangesStore): void {
  const { snapshot, showError } = useUi();
  useEffect(() => {
    const reload = throttle(() => void store.reload().catch(showError), RELOAD_INTERVAL_MS);
    reload();
    const unsubscribe = snapshot.subscribe((current, previous) => {
      if (getPaneStates(current) !== getPaneStates(previous)) reload();
    });
    return () => {
      unsubscribe();
      reload.cancel();
    };
  }, [store, snapshot, showError]);
}

/** `subject` is the name of the pane whose tree is shown first. */
export function ChangesDialog({ subject }: DialogComponentProps): ReactElement {
  const ui = useUi();
  const [store] = useState(() => createChangesStore(ui, subject));
  useAutoReload(store);
  const tree = useStore(store, (state) => state.tree);
  const hasOtherTrees = useStore(store, ({ trees = [] }) => trees.length > 1);
  const [preview, setPreview] = useState<{ tree: TreeReport; plan: MergePlan }>();
  /** It can be a hook's whole output, which a toast would cut. */
  const [mergeError, setMergeError] = useState<string>();
  const [activity, setActivity] = useState<string>();

  function trackActivity<Result>(description: string, operation: Promise<Result>): Promise<Result> {
    setActivity(description);
    return operation.finally(() => setActivity(undefined));
  }

  function createWorktreeKeys(worktree: TreeReport): KeyBinding[] {
    async function openPreview(): Promise<void> {
      const plan = await trackActivity(
        'working out the merge',
        ui.call(previewMerge, { tree: worktree.path }),
      );
      if (store.getState().tree?.path === worktree.path) setPreview({ tree: worktree, plan });
    }
    const cleanWorktree = (): Promise<void> =>
      trackActivity('cleaning up', ui.call(cleanWorktrees, { name: worktree.path })).then(store.reload);
    return [
      { keys: ['m'], label: 'merge', run: openPreview },
      { keys: ['x'], label: 'clean up', run: cleanWorktree },
    ];
  }

  if (preview) {
    const { content, into } = preview.plan;
    const merge = async (): Promise<void> => {
      setPreview(undefined);
      await trackActivity('merging', ui.call(mergeTree, { tree: preview.tree.path, content, into })).catch(
        (error) => setMergeError(describeError(error)),
      );
      await store.reload();
    };
    return (
      <MergePreview
        {...preview}
        preferredName={subject}
        onMerge={merge}
        onClose={() => setPreview(undefined)}
      />
    );
  }
  const treeKeys: KeyBinding[] = [
    ...(tree && !tree.isMain && !activity ? createWorktreeKeys(tree) : []),
    {
      keys: ['tab', 'shift+tab'],
      label: hasOtherTrees ? 'next tree' : undefined,
      run: (key) => store.showAdjacentTree(key === 'tab' ? 1 : -1),
    },
    { keys: ['r'], label: 'refresh', run: store.reload },
  ];
  if (mergeError !== undefined) {
    const backKey: KeyBinding = { keys: ['escape', 'enter'], label: 'back', run() {} };
    const keys = [...treeKeys, backKey].map((binding) => ({
      ...binding,
      run(key: string) {
        setMergeError(undefined);
        return binding.run(key);
      },
    }));
    return <TextDialog title="Merge failed" text={mergeError} keys={keys} />;
  }
  return <FileBrowser store={store} preferredName={subject} activity={activity} treeKeys={treeKeys} />;
}
