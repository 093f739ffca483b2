import { getCurrentBranch } from '../../lib/git/refs';
import { findWorkingTree, isLinkedTree, type WorkingTree } from '../../lib/git/working-tree';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import { hasMetadata, writeMetadata } from './metadata';

export function filterPanesByTree(panes: readonly Pane[], { topLevel }: WorkingTree): Pane[] {
  return panes.filter(({ cwd }) => findWorkingTree(cwd)?.topLevel === topLevel);
}

async function readBranchBadge(cwd: string): Promise<string | undefined> {
  const tree = findWorkingTree(cwd);
  if (!tree || !isLinkedTree(tree)) return undefined;
  // A worktree that an agent made for itself stays listed after its pane has closed.
  if (!hasMetadata(tree, 'usedByPane')) writeMetadata(tree, 'usedByPane');
  return `⎇ ${(await getCurrentBranch(tree.topLevel)) ?? 'no branch'}`;
}

/** Updates a pane's branch badge when a turn starts or ends, and when its `cwd` changes. */
export function trackPaneBranches(paneRegistry: PaneRegistry): void {
  const lastKeys = new WeakMap<Pane, string>();
  paneRegistry.on('change', async (pane) => {
    const { cwd } = pane;
    const key = `${pane.state === 'working'} ${cwd}`;
    if (lastKeys.get(pane) === key) return;
    lastKeys.set(pane, key);
    const badge = await readBranchBadge(cwd).catch(() => undefined);
    if (pane.cwd === cwd && pane.badges.get('branch') !== badge) pane.setBadge('branch', badge);
  });
}
