import { EventEmitter } from 'node:events';
import { mkdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Environment } from '../../agents/contract';
import { describeError, UsageError, UserError } from '../../lib/errors';
import { isWithinDirectory, resolveRealPath } from '../../lib/files';
import { mergeWorkingTree, planMerge } from '../../lib/git/merge';
import type { MergePlan } from '../../lib/git/merge-plan';
import { getCurrentBranch } from '../../lib/git/refs';
import { describeWorkLocation } from '../../lib/git/work-location';
import { findWorkingTree, isLinkedTree, openTree, type WorkingTree } from '../../lib/git/working-tree';
import { formatMentions } from '../../lib/text/format';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { PaneSpec } from '../../panes/pane-spec';
import type { MessageService } from '../messages/delivery/message-service';
import { fastForwardBranch, getIncompleteBranch } from './creation';
import { BACKUP_REF, hasMetadata, isCreatedByHuddle } from './metadata';
import { filterPanesByTree, trackPaneBranches } from './pane-trees';
import { findPendingWork } from './pending-work';
import { ensureWorktree, findMainTree } from './provisioning';
import { discardWorktree, removeWorktree } from './removal';
import { repairWorktrees } from './repair';
import { setUpWorktree } from './setup';

export type TreeReport = {
  readonly branch: string;
  readonly path: string;
  readonly isMain: boolean;
  readonly panes: readonly string[];
};

export type CleanResult = TreeReport & {
  readonly removed: boolean;
  /** Why the worktree was not removed. */
  readonly reason: string | null;
  /** The directory that holds the files that were not reproducible. */
  readonly kept: string | null;
};

type WorktreeDirectories = {
  readonly rootDirectory: string;
  /** Receives new worktrees when the directory beside the project cannot. */
  readonly fallbackDirectory: string;
};

type WorktreeEvents = { merge: [plan: MergePlan]; interactiveClean: [results: readonly CleanResult[]] };

/** Creates, lists, merges and removes the workspace's worktrees. */
export class WorktreeService extends EventEmitter<WorktreeEvents> {
  readonly #runningSetups = new Map<string, Promise<void>>();
  readonly #queues = new Map<'registrations' | 'merges', Promise<unknown>>();

  constructor(
    private readonly directories: WorktreeDirectories,
    private readonly paneRegistry: PaneRegistry,
    private readonly messageService: MessageService,
  ) {
    super();
    trackPaneBranches(paneRegistry);
  }

  /** A before-create hook: returns `spec` with its `cwd` in the worktree that it names. */
  async provisionWorktree(
    spec: PaneSpec,
    env: Environment,
    rollback: AsyncDisposableStack,
  ): Promise<PaneSpec> {
    if (!spec.worktree) return spec;
    const branch = spec.worktree.name;
    const sourceTree = findWorkingTree(spec.cwd);
    if (!sourceTree)
      throw new UsageError(`${spec.cwd} is not in a git repository, so it can have no worktree.`);
    const { tree, isNew } = await this.#serialize('registrations', () =>
      ensureWorktree(sourceTree, branch, { ...this.directories, env }),
    );
    const isUnused = (): boolean => this.#getPanesWithin(tree).length === 0;
    if (isNew)
      rollback.defer(() =>
        this.#serialize('registrations', async () => void (isUnused() && (await discardWorktree(tree)))),
      );
    else if (isUnused()) await fastForwardBranch(tree, sourceTree, env);
    const cwd = join(tree.topLevel, relative(sourceTree.topLevel, resolveRealPath(spec.cwd)));
    mkdirSync(cwd, { recursive: true });
    return { ...spec, cwd };
  }

  /** A before-spawn hook. Panes that share a worktree wait for one setup. */
  async setUpWorktree(pane: Pane, env: Environment, signal: AbortSignal): Promise<void> {
    const tree = pane.record.spec.worktree && findWorkingTree(pane.record.spec.cwd);
    if (!tree) return;
    await this.#runningSetups.getOrInsertComputed(tree.topLevel, () =>
      setUpWorktree(tree, pane, env, signal).finally(() => this.#runningSetups.delete(tree.topLevel)),
    );
  }

  /** A footer provider: names the sender's branch and commit for a recipient in another tree. */
  getMessageFooter(sender: Pane, recipient: Pane): string | undefined {
    return recipient.capabilities.usesModel ? describeWorkLocation(sender.cwd, recipient.cwd) : undefined;
  }

  async listTreeReports(): Promise<TreeReport[]> {
    return Promise.all((await this.#listTrees()).map((tree) => this.#createReport(tree)));
  }

  async listWorktrees(): Promise<(TreeReport & { work: string | null })[]> {
    const worktrees = (await this.#listTrees()).filter(isLinkedTree);
    return Promise.all(
      worktrees.map(async (tree) => ({
        ...(await this.#createReport(tree)),
        work: (await findPendingWork(tree).catch(describeError)) ?? null,
      })),
    );
  }

  planMerge(tree: WorkingTree): Promise<MergePlan> {
    return this.#serialize('merges', () => planMerge(tree));
  }

  /** Hooks and the signing program get `env`. */
  async mergeWorktree(
    tree: WorkingTree,
    preview: Pick<MergePlan, 'content' | 'into'>,
    env: Environment,
  ): Promise<void> {
    const plan = await this.#serialize('merges', () =>
      mergeWorkingTree(tree, { preview, env, backupRef: BACKUP_REF }),
    );
    const suffix = plan.uncommittedPaths.length > 0 ? ' What was uncommitted there is now committed.' : '';
    const leads = this.paneRegistry.all.filter(({ record }) => record.spec.lead);
    for (const pane of new Set([...filterPanesByTree(this.paneRegistry.all, tree), ...leads]))
      this.messageService.sendNotice(pane, `The human merged ${plan.branch} into ${plan.into}.${suffix}`);
    this.emit('merge', plan);
  }

  /** `name` is a branch or a path. Without it, every worktree that holds no work is removed. */
  async cleanWorktrees(name: string | undefined, { isInteractive = false } = {}): Promise<CleanResult[]> {
    const results: CleanResult[] = [];
    for (const tree of (await this.#listTrees()).filter(isLinkedTree)) {
      const report = await this.#createReport(tree);
      if (name === undefined || [report.branch, report.path].includes(name))
        results.push(await this.#serialize('registrations', () => this.#cleanWorktree(tree, report)));
    }
    if (name !== undefined && results.length === 0)
      throw new UserError(`There is no worktree called ${name}: huddle worktrees lists them.`);
    if (isInteractive) this.emit('interactiveClean', results);
    return results;
  }

  /** Runs `operation` after the earlier ones in the queue. Merges have their own, since a hook can take minutes. */
  #serialize<Result>(
    queueName: 'registrations' | 'merges',
    operation: () => Promise<Result>,
  ): Promise<Result> {
    const result = (this.#queues.get(queueName) ?? Promise.resolve()).then(operation, operation);
    this.#queues.set(queueName, result);
    return result;
  }

  async #cleanWorktree(tree: WorkingTree, report: TreeReport): Promise<CleanResult> {
    try {
      const paneNames = this.#getPanesWithin(tree).map(({ name }) => name);
      if (paneNames.length > 0)
        throw new UserError(`it is in use by ${formatMentions(paneNames)}; close that first`);
      return { ...report, removed: true, reason: null, kept: (await removeWorktree(tree)) ?? null };
    } catch (error) {
      return { ...report, removed: false, reason: describeError(error), kept: null };
    }
  }

  /** Includes panes in a submodule or nested repository of `tree`, and those that started in it. */
  #getPanesWithin({ topLevel }: WorkingTree): Pane[] {
    return this.paneRegistry.all.filter(({ cwd, record }) =>
      [cwd, record.spec.cwd].some((directory) => isWithinDirectory(resolveRealPath(directory), topLevel)),
    );
  }

  /** The main trees, the panes' trees, and the worktrees that huddle created or that a pane has used. */
  async #listTrees(): Promise<WorkingTree[]> {
    const directories = [this.directories.rootDirectory, ...this.paneRegistry.all.map(({ cwd }) => cwd)];
    const usedTrees = directories.flatMap((directory) => findWorkingTree(directory) ?? []);
    const trees: WorkingTree[] = [];
    for (const usedTree of new Map(usedTrees.map((tree) => [tree.mainTopLevel, tree])).values()) {
      const mainTree = await findMainTree(usedTree);
      if (!mainTree) continue;
      const worktrees = (await this.#serialize('registrations', () => repairWorktrees(mainTree)))
        .filter((registration) => registration.isIntact && !getIncompleteBranch(registration))
        .filter((registration) => isCreatedByHuddle(registration) || hasMetadata(registration, 'usedByPane'))
        .flatMap(({ path }) => openTree(path) ?? []);
      trees.push(mainTree, ...worktrees.filter(({ mainTopLevel }) => mainTopLevel === mainTree.topLevel));
    }
    const workingTrees = [...trees, ...usedTrees].filter(({ isBare }) => !isBare);
    return [...new Map(workingTrees.map((tree) => [tree.topLevel, tree])).values()];
  }

  async #createReport(tree: WorkingTree): Promise<TreeReport> {
    return {
      branch: (await getCurrentBranch(tree.topLevel)) ?? basename(tree.topLevel),
      path: tree.topLevel,
      isMain: !isLinkedTree(tree),
      panes: filterPanesByTree(this.paneRegistry.all, tree).map(({ name }) => name),
    };
  }
}
