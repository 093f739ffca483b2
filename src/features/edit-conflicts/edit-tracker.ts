import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { getChangeTime, resolveRealPath } from '../../lib/files';
import { listChangedPaths, listPathsCommittedSince } from '../../lib/git/changes';
import { getOperationInProgress } from '../../lib/git/status';
import { findWorkingTree, isLinkedTree, type WorkingTree } from '../../lib/git/working-tree';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { PaneState } from '../../panes/pane-state';
import { filterPanesByTree } from '../worktrees/pane-trees';

/** File timestamps come from a coarser clock, and a pane's state change arrives with some latency. */
const TIMESTAMP_TOLERANCE_MS = 30;
const MAX_INTERVALS_PER_PANE = 50;
const DELETED_VERSION = -1;

export type FileEdit = {
  /** Several, if they all worked in the tree at the time of the change and none reported it. */
  readonly candidateAuthors: readonly Pane[];
  readonly path: string;
  /** The top of the file's tree. Empty outside a repository. */
  readonly treePath: string;
  /** The same file in the main tree, which identifies it across worktrees. */
  readonly mainTreePath: string;
};

/** `endedAt` is infinite while the turn runs. */
type TurnInterval = { readonly startedAt: number; endedAt: number };

function getFileVersion(path: string): number {
  return existsSync(path) ? getChangeTime(path) : DELETED_VERSION;
}

function canWriteFiles({ record, metadata }: Pane): boolean {
  return !record.spec.readOnly || !metadata.confinement;
}

function createEdit(
  candidateAuthors: readonly Pane[],
  path: string,
  tree: WorkingTree | undefined,
): FileEdit {
  const mainTreePath = tree ? join(tree.mainTopLevel, relative(tree.topLevel, path)) : path;
  return { candidateAuthors, path, treePath: tree?.topLevel ?? '', mainTreePath };
}

/** Attributes file changes to panes: by an agent's own report, or else by which panes were working. */
export class EditTracker {
  readonly #turnIntervals = new WeakMap<Pane, TurnInterval[]>();
  readonly #enterKeyTimes = new WeakMap<Pane, number>();
  readonly #fileVersions = new Map<string, number>();
  readonly #scanTimes = new Map<string, number>();
  #exclusivePath: string | undefined;

  constructor(private readonly paneRegistry: PaneRegistry) {}

  /** A shell can write a file before its state becomes `working`, so its turn starts at the Enter key. */
  recordEnterKey(pane: Pane): void {
    if (pane.state === 'idle' && !pane.capabilities.reportsState) this.#enterKeyTimes.set(pane, Date.now());
  }

  /** Returns whether `state` ends a turn. */
  recordState(pane: Pane, state: PaneState): boolean {
    const intervals = this.#turnIntervals.get(pane) ?? [];
    const openInterval = intervals.find(({ endedAt }) => endedAt === Number.POSITIVE_INFINITY);
    if (state === 'working' && !openInterval) {
      const startedAt = (this.#enterKeyTimes.get(pane) ?? Date.now()) - TIMESTAMP_TOLERANCE_MS;
      this.#enterKeyTimes.delete(pane);
      this.#turnIntervals.set(pane, [
        ...intervals.slice(-MAX_INTERVALS_PER_PANE),
        { startedAt, endedAt: Number.POSITIVE_INFINITY },
      ]);
    }
    if (!openInterval || state === 'working' || state === 'blocked') return false;
    openInterval.endedAt = Date.now() + 1;
    return true;
  }

  recordReportedEdit(pane: Pane, reportedPath: string): FileEdit {
    const path = resolveRealPath(reportedPath);
    this.#fileVersions.set(path, getFileVersion(path));
    return createEdit([pane], path, findWorkingTree(path));
  }

  /** Takes a baseline version, so that changes from before `path` became exclusive are not violations. */
  setExclusiveFile(path: string | undefined): void {
    const resolvedPath = path && resolveRealPath(path);
    if (resolvedPath && resolvedPath !== this.#exclusivePath)
      this.#fileVersions.set(resolvedPath, getFileVersion(resolvedPath));
    this.#exclusivePath = resolvedPath;
  }

  /** `scanTree` misses this file if it is ignored or outside a repository. */
  scanExclusiveFile(): FileEdit[] {
    const path = this.#exclusivePath;
    return path
      ? this.#detectEdit(path, findWorkingTree(path), this.paneRegistry.all.filter(canWriteFiles), [])
      : [];
  }

  /** The edits in `tree` since its previous scan. */
  async scanTree(tree: WorkingTree): Promise<FileEdit[]> {
    // During a merge, the other side's files appear as local changes.
    if (tree.isBare || getOperationInProgress(tree)) return [];
    const now = Date.now();
    const previousScanTime = this.#scanTimes.get(tree.topLevel) ?? now;
    this.#scanTimes.set(tree.topLevel, now);
    const pathLists = await Promise.all([
      listChangedPaths(tree),
      isLinkedTree(tree) ? [] : listPathsCommittedSince(tree, previousScanTime),
    ]);
    const writers = filterPanesByTree(this.paneRegistry.all, tree).filter(canWriteFiles);
    const agents = writers.filter(({ capabilities }) => capabilities.isAutonomous);
    // A change outside any turn is the user's in the main tree, and the sole writer's in a worktree.
    const soleWriter = (isLinkedTree(tree) && [agents, writers].find(({ length }) => length === 1)) || [];
    return [...new Set(pathLists.flat())].flatMap((relativePath) =>
      this.#detectEdit(join(tree.topLevel, relativePath), tree, writers, soleWriter),
    );
  }

  /** Attributes a new version of `path` to the `writers` that were working then, or else to `defaultAuthors`. */
  #detectEdit(
    path: string,
    tree: WorkingTree | undefined,
    writers: readonly Pane[],
    defaultAuthors: readonly Pane[],
  ): FileEdit[] {
    const version = getFileVersion(path);
    if (this.#fileVersions.get(path) === version) return [];
    this.#fileVersions.set(path, version);
    const changeTime = version === DELETED_VERSION ? getChangeTime(path) : version;
    const activeWriters = writers.filter((pane) =>
      this.#turnIntervals
        .get(pane)
        ?.some(({ startedAt, endedAt }) => startedAt <= changeTime && changeTime <= endedAt),
    );
    const candidateAuthors = activeWriters.length > 0 ? activeWriters : defaultAuthors;
    return candidateAuthors.length > 0 ? [createEdit(candidateAuthors, path, tree)] : [];
  }
}
