import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { hasSameContent } from '../../lib/files';
import { listChangedPaths, listIncomingPaths } from '../../lib/git/changes';
import { findWorkingTree, isLinkedTree, type WorkingTree } from '../../lib/git/working-tree';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { FileEdit } from './edit-tracker';
import type { FileEditor, FileHistory } from './file-history-repository';
import { canModifyFile, type FileOwner, type OwnerResolver } from './ownership';

/** Conflicts with the same `key` involve the same panes, and are reported together. */
export type EditConflict = { readonly key: string; readonly edit: FileEdit } & (
  | { readonly kind: 'collision'; readonly otherEditor: FileEditor }
  | { readonly kind: 'ownershipViolation'; readonly owners: readonly FileOwner[] }
);

/** A stored value: changing it would report existing violations again. */
const VIOLATION_KEY_PREFIX = 'trespass';

function memoizePerTree(listPaths: (tree: WorkingTree) => Promise<string[]>) {
  const cache = new Map<string, Promise<Set<string>>>();
  return (treePath: string): Promise<Set<string>> =>
    cache.getOrInsertComputed(treePath, async () => {
      const tree = existsSync(treePath) ? findWorkingTree(treePath) : undefined;
      return new Set(tree ? await listPaths(tree) : []);
    });
}

/** Finds the conflicts in one batch of edits. It caches git's answers, so create one for each batch. */
export class ConflictDetector {
  readonly #getChangedPaths = memoizePerTree(listChangedPaths);
  readonly #getIncomingPaths = memoizePerTree(async (tree) =>
    isLinkedTree(tree) ? listIncomingPaths(tree) : [],
  );

  constructor(
    private readonly paneRegistry: PaneRegistry,
    private readonly ownerResolver: OwnerResolver,
  ) {}

  /** The conflicts of `edit` that `history` does not list as reported. */
  async findNewConflicts(edit: FileEdit, history: FileHistory): Promise<EditConflict[]> {
    const authorIds = edit.candidateAuthors.map(({ id }) => id);
    const isNew = (key: string): boolean => !history.reportedKeys.includes(key);
    const conflicts = this.#findOwnershipViolations(edit).filter(({ key }) => isNew(key));
    for (const otherEditor of history.editors) {
      const key = [...authorIds, otherEditor.paneId].sort().join(' ');
      if (
        !authorIds.includes(otherEditor.paneId) &&
        isNew(key) &&
        (await this.#isCollision(edit, otherEditor))
      )
        conflicts.push({ kind: 'collision', key, edit, otherEditor });
    }
    return conflicts;
  }

  #findOwnershipViolations(edit: FileEdit): EditConflict[] {
    const { candidateAuthors, mainTreePath, path, treePath } = edit;
    const owners = this.ownerResolver.getOwners(mainTreePath);
    if (candidateAuthors.some((pane) => canModifyFile(pane, owners))) return [];
    // Content that equals the owner's copy came from merging the owner's branch.
    const isOwnersContent = owners
      .flatMap(({ pane }) => (pane && findWorkingTree(pane.cwd)?.topLevel) ?? [])
      .filter((ownerTreePath) => treePath && ownerTreePath !== treePath)
      .some((ownerTreePath) => hasSameContent(path, join(ownerTreePath, relative(treePath, path))));
    if (isOwnersContent) return [];
    const key = [VIOLATION_KEY_PREFIX, ...candidateAuthors.map(({ id }) => id)].join(' ');
    return [{ kind: 'ownershipViolation', key, edit, owners }];
  }

  /** Across trees, the change of `otherEditor` collides only until the edited tree has merged it. */
  async #isCollision({ path, treePath }: FileEdit, otherEditor: FileEditor): Promise<boolean> {
    if (otherEditor.treePath === treePath)
      return this.paneRegistry.findById(otherEditor.paneId) !== undefined;
    const relativePath = relative(treePath, path);
    if (hasSameContent(path, join(otherEditor.treePath, relativePath))) return false;
    return (
      (await this.#getChangedPaths(otherEditor.treePath)).has(relativePath) ||
      (await this.#getIncomingPaths(treePath)).has(relativePath)
    );
  }
}
