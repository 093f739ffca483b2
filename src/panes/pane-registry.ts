import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { UsageError, UserError } from '../lib/errors';
import type { Collection } from '../storage/collection';
import type { Size } from '../terminal/model/terminal-view';
import { findNameError, formatExistingPanes, isSameName, normalizeName } from '../workspace/pane-names';
import { Pane } from './pane';
import type { PaneRecord, PaneSpec } from './pane-spec';
import type { PaneState } from './pane-state';

/** The size until a terminal attaches: large enough that a detached agent's screen stays readable. */
const INITIAL_SIZE = { cols: 120, rows: 40 };

type PaneRegistryEvents = {
  add: [pane: Pane];
  remove: [pane: Pane];
  change: [pane: Pane];
  state: [pane: Pane, state: PaneState, previousState: PaneState];
  rename: [pane: Pane, previousName: string];
  focusRequest: [pane: Pane];
  screenSize: [size: Size];
};

/** The workspace's panes, in the order in which they were opened. */
export class PaneRegistry extends EventEmitter<PaneRegistryEvents> {
  #panes: Pane[] = [];

  constructor(private readonly records: Collection<PaneRecord>) {
    super();
    this.setMaxListeners(0);
  }

  get all(): readonly Pane[] {
    return this.#panes;
  }

  get names(): string[] {
    return this.#panes.map(({ name }) => name);
  }

  findById(id: string | undefined): Pane | undefined {
    return this.#panes.find((pane) => pane.id === id);
  }

  findBySecret(secret: string | undefined): Pane | undefined {
    return this.#panes.find((pane) => pane.secret === secret);
  }

  findByName(name: string): Pane | undefined {
    return this.#panes.find((pane) => isSameName(pane.name, name));
  }

  requireByName(name: string): Pane {
    const pane = this.findByName(name);
    if (pane) return pane;
    throw new UserError(`No pane is called @${normalizeName(name)}: ${formatExistingPanes(this.names)}.`);
  }

  /** Asks the TUI to focus a pane that the user has just opened. */
  requestFocus(pane: Pane | undefined): void {
    if (pane) this.emit('focusRequest', pane);
  }

  /** Lays the panes out for a terminal that is about to attach. Ignored while a program runs, which it would resize. */
  suggestScreenSize(size: Size): void {
    if (!this.#panes.some((pane) => pane.run)) this.emit('screenSize', size);
  }

  /** Loads the stored panes, in the dormant state. */
  loadStoredPanes(): void {
    for (const record of this.records.all()) this.#registerPane(record);
    // Format 1 stored only the names, which it kept up to date.
    for (const pane of this.#panes) {
      const { spec, talksToIds, forwardToIds } = pane.record;
      if ((spec.talksTo && !talksToIds) || (spec.forwardTo && !forwardToIds))
        this.resolvePaneReferences(pane);
    }
  }

  /** Binds the names in `spec.talksTo` and `spec.forwardTo` to the panes that have them now. */
  resolvePaneReferences(pane: Pane): void {
    const { talksTo, forwardTo } = pane.record.spec;
    // An unknown name keeps its index, with an id that matches no pane.
    const getPaneId = (name: string): string => this.findByName(name)?.id ?? '';
    pane.updateRecord({ talksToIds: talksTo?.map(getPaneId), forwardToIds: forwardTo?.map(getPaneId) });
  }

  renamePane(pane: Pane, name: string): void {
    const previousName = pane.name;
    if (name === previousName) return;
    const nameError = findNameError(
      name,
      this.names.filter((otherName) => otherName !== previousName),
    );
    if (nameError) throw new UsageError(nameError);
    pane.updateRecord({ spec: { ...pane.record.spec, name } });
    this.emit('rename', pane, previousName);
  }

  addPane(spec: PaneSpec, agent: string): Pane {
    const record = { id: randomBytes(5).toString('hex'), spec, agent };
    this.records.put(record.id, record);
    return this.#registerPane(record);
  }

  removePane(pane: Pane): void {
    if (!this.#panes.includes(pane)) return;
    this.records.delete(pane.id);
    this.#panes = this.#panes.filter((other) => other !== pane);
    this.emit('remove', pane);
    pane.removeAllListeners();
    pane.terminal.dispose();
  }

  #registerPane(record: PaneRecord): Pane {
    const pane = new Pane(record, INITIAL_SIZE);
    pane.on('record', () => this.records.put(pane.id, pane.record));
    pane.on('change', () => this.emit('change', pane));
    pane.on('state', (state, previousState) => this.emit('state', pane, state, previousState));
    this.#panes = [...this.#panes, pane];
    this.emit('add', pane);
    return pane;
  }
}
