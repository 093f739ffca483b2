import { EventEmitter } from 'node:events';
import { relative } from 'node:path';
import { describeError } from '../../lib/errors';
import { findWorkingTree, isLinkedTree, toMainTreePath, type WorkingTree } from '../../lib/git/working-tree';
import { formatMentions } from '../../lib/text/format';
import type { EditGuard } from '../../panes/edit-guard';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { PaneState } from '../../panes/pane-state';
import type { Database } from '../../storage/database';
import { resolveFinalPath } from '../claims/claim';
import type { VerificationService } from '../claims/verification-service';
import type { MessageService } from '../messages/delivery/message-service';
import { ConflictDetector, type EditConflict } from './conflict-detector';
import { ConflictNotifier } from './conflict-notifier';
import { EditTracker, type FileEdit } from './edit-tracker';
import { type FileHistory, FileHistoryRepository } from './file-history-repository';
import { canModifyFile, type ExclusiveFile, OwnerResolver } from './ownership';

type EditConflictDependencies = {
  readonly database: Database;
  readonly paneRegistry: PaneRegistry;
  readonly messageService: MessageService;
  /** Paths outside a repository are reported relative to this directory. */
  readonly rootDirectory: string;
  readonly verification: Pick<VerificationService, 'job' | 'on'>;
  log(line: string): void;
};

function listPaneTrees(panes: readonly Pane[]): WorkingTree[] {
  return panes.flatMap(({ cwd }) => findWorkingTree(cwd) ?? []);
}

/** Detects two panes changing one file, and a pane changing a file that another owns. */
export class EditConflictService extends EventEmitter<{ conflict: [summary: string] }> {
  readonly #notifier: ConflictNotifier;
  readonly #repository: FileHistoryRepository;
  readonly #ownerResolver: OwnerResolver;
  readonly #tracker: EditTracker;
  readonly #reportedEdits: FileEdit[] = [];
  readonly #pendingTrees = new Map<string, WorkingTree>();
  #scanQueue = Promise.resolve();

  constructor(private readonly dependencies: EditConflictDependencies) {
    super();
    const { database, paneRegistry, messageService } = dependencies;
    this.#notifier = new ConflictNotifier(messageService, paneRegistry);
    this.#repository = new FileHistoryRepository(database);
    this.#ownerResolver = new OwnerResolver(paneRegistry, () => this.#getExclusiveFile());
    this.#tracker = new EditTracker(paneRegistry);
  }

  /** Call once, after the stored panes are loaded. */
  start(edits: EditGuard): void {
    const { paneRegistry, verification } = this.dependencies;
    const syncExclusiveFile = (): void => this.#tracker.setExclusiveFile(this.#getExclusiveFile()?.path);
    syncExclusiveFile();
    verification.on('change', syncExclusiveFile);
    edits.on('edit', (pane, path) => {
      this.#reportedEdits.push(this.#tracker.recordReportedEdit(pane, path));
      void this.#scheduleScan([]);
    });
    const trackEnterKey = (pane: Pane): void =>
      void pane.keyboard.on('enter', () => this.#tracker.recordEnterKey(pane));
    paneRegistry.all.forEach(trackEnterKey);
    paneRegistry
      .on('add', trackEnterKey)
      .on('state', (pane, state, previousState) => this.#handleStateChange(pane, state, previousState))
      .on('remove', () => paneRegistry.all.length === 0 && this.#repository.clear());
  }

  /** An edit policy: the reason why `pane` may not change `path`, if another pane owns it. */
  checkOwnership(pane: Pane, path: string): string | undefined {
    const owners = this.#ownerResolver.getOwners(toMainTreePath(path));
    if (canModifyFile(pane, owners)) return undefined;
    const ownerMentions = formatMentions(owners.map(({ name }) => name));
    return `${path} belongs to ${ownerMentions}. Ask them for the change, and do not make it another way.`;
  }

  /** Resolves once every conflict that exists now has been reported. */
  scanAllTrees(): Promise<void> {
    return this.#scheduleScan(listPaneTrees(this.dependencies.paneRegistry.all));
  }

  /** The paths with a reported conflict, relative to the top of `tree`. */
  listConflictingPaths({ mainTopLevel }: WorkingTree): string[] {
    return this.#repository
      .list()
      .filter(
        ({ mainTreePath, reportedKeys }) =>
          reportedKeys.length > 0 && mainTreePath.startsWith(`${mainTopLevel}/`),
      )
      .map(({ mainTreePath }) => relative(mainTopLevel, mainTreePath));
  }

  #getExclusiveFile(): ExclusiveFile | undefined {
    const { paneRegistry, verification } = this.dependencies;
    const { job } = verification;
    return (
      job && {
        path: resolveFinalPath(job),
        owner: { name: job.owner, pane: paneRegistry.findById(job.ownerPaneId) },
      }
    );
  }

  #handleStateChange(pane: Pane, state: PaneState, previousState: PaneState): void {
    const isTurnEnd = this.#tracker.recordState(pane, state);
    // Takes a baseline scan, so that existing changes are not attributed to `pane`.
    if (state === 'idle' && previousState === 'starting') void this.#scheduleScan(listPaneTrees([pane]));
    if (!isTurnEnd) return;
    // A pane in the state `unknown` has no turns, so its worktree is scanned when any other turn ends.
    const statelessPanes = this.dependencies.paneRegistry.all.filter((other) => other.state === 'unknown');
    void this.#scheduleScan([
      ...listPaneTrees([pane]),
      ...listPaneTrees(statelessPanes).filter(isLinkedTree),
    ]);
  }

  /** Scans run one at a time. Trees that are scheduled during a scan are coalesced. */
  #scheduleScan(trees: readonly WorkingTree[]): Promise<void> {
    for (const tree of trees) this.#pendingTrees.set(tree.topLevel, tree);
    this.#scanQueue = this.#scanQueue
      .then(async () => {
        await this.#processEdits([...this.#reportedEdits.splice(0), ...this.#tracker.scanExclusiveFile()]);
        for (const tree of this.#pendingTrees.values()) {
          this.#pendingTrees.delete(tree.topLevel);
          await this.#processEdits(await this.#tracker.scanTree(tree));
        }
      })
      .catch((error) => this.dependencies.log(`cannot scan for edit conflicts: ${describeError(error)}`));
    return this.#scanQueue;
  }

  async #processEdits(edits: readonly FileEdit[]): Promise<void> {
    const { database, paneRegistry, rootDirectory } = this.dependencies;
    const detector = new ConflictDetector(paneRegistry, this.#ownerResolver);
    const histories = new Map<string, FileHistory>();
    const conflictsByKey = new Map<string, { conflict: EditConflict; paths: string[] }>();
    for (const edit of edits) {
      const { mainTreePath, path, treePath, candidateAuthors } = edit;
      const history = histories.get(mainTreePath) ?? this.#repository.get(mainTreePath);
      const conflicts = await detector.findNewConflicts(edit, history);
      const newEditors = (candidateAuthors.length === 1 ? candidateAuthors : [])
        .filter(
          ({ id }) => !history.editors.some((editor) => editor.paneId === id && editor.treePath === treePath),
        )
        .map(({ id, name }) => ({ paneId: id, paneName: name, treePath }));
      if (newEditors.length === 0 && conflicts.length === 0) continue;
      const reportedKeys = [...history.reportedKeys, ...conflicts.map(({ key }) => key)];
      histories.set(mainTreePath, {
        mainTreePath,
        editors: [...history.editors, ...newEditors],
        reportedKeys,
      });
      for (const conflict of conflicts)
        conflictsByKey
          .getOrInsert(conflict.key, { conflict, paths: [] })
          .paths.push(relative(treePath || rootDirectory, path));
    }
    if (histories.size === 0) return;
    database.transaction(() => {
      for (const history of histories.values()) this.#repository.save(history);
      for (const { conflict, paths } of conflictsByKey.values())
        this.emit('conflict', this.#notifier.reportConflict(conflict, paths));
    });
  }
}
