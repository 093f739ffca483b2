import { EventEmitter } from 'node:events';
import { UserError } from '../../lib/errors';
import { memoizeLast } from '../../lib/memoize-last';
import { createPaneReference, getCurrentName, trackPaneReferences } from '../../panes/pane-reference';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { Collection } from '../../storage/collection';
import type { VerificationJob, VerificationRecord } from './claim';
import type { DraftFile } from './draft';
import { describeFingerprintChange } from './fingerprint';
import { isChecker } from './job-roles';
import { readDraft, type SnapshotStore } from './snapshot-store';
import { appendClaims } from './submissions';
import { appendSourceState, createVerificationRecord, rebindPaneReferences } from './verification-record';
import { buildVerificationReport, type VerificationReport } from './verification-report';

const CURRENT_RECORD_KEY = 'present';

/** Owns the record of the workspace's draft-and-verify job, and keeps it consistent with the files on disk. */
export class VerificationService extends EventEmitter<{ change: [] }> {
  #record: VerificationRecord | undefined;
  #draft: DraftFile | undefined;
  readonly #getCachedReport = memoizeLast(
    (record: VerificationRecord, _draft: DraftFile | undefined, _panesKey: string) =>
      this.#buildReport(record),
  );

  constructor(
    private readonly records: Collection<VerificationRecord>,
    private readonly snapshotStore: SnapshotStore,
    private readonly paneRegistry: PaneRegistry,
  ) {
    super();
    this.#record = records.get(CURRENT_RECORD_KEY);
  }

  /** Call after the stored panes are loaded. */
  start(): void {
    trackPaneReferences(this.paneRegistry, (rebind) => {
      const record = this.#record && rebindPaneReferences(this.#record, rebind);
      if (record && record !== this.#record) this.#storeRecord(record);
    });
  }

  /** `owner` is the owner's current name. */
  get job(): VerificationJob | undefined {
    const job = this.#record?.job;
    return (
      job && {
        ...job,
        owner: getCurrentName({ name: job.owner, paneId: job.ownerPaneId }, this.paneRegistry),
      }
    );
  }

  get draft(): DraftFile | undefined {
    return this.#draft;
  }

  /** The record as of the last `refresh`. Throws if there is no job. */
  get record(): VerificationRecord {
    if (this.#record) return this.#record;
    throw new UserError(
      'There is no job yet: the human names its sources in the claims view, or with huddle claims start.',
    );
  }

  get report(): VerificationReport {
    const panesKey = JSON.stringify(
      this.paneRegistry.all.map((pane) => [pane.id, pane.name, isChecker(pane)]),
    );
    return this.#getCachedReport(this.record, this.#draft, panesKey);
  }

  /** Replaces the job and adds `claimTexts`. The claims and results are kept, or archived if `isNew`. */
  setJob(job: VerificationJob, claimTexts: readonly string[], isNew: boolean): void {
    const state = this.snapshotStore.takeSnapshot(job);
    const previous = this.#record;
    // Claim ids continue while a checker has pending work, so that a late result cannot match a new claim.
    const hasPendingResults = previous && this.report.claims.some(({ owedBy }) => owedBy.length > 0);
    const firstClaimNumber = hasPendingResults ? previous.firstClaimNumber + previous.claims.length : 1;
    const base =
      previous && !isNew ? { ...previous, job } : createVerificationRecord(job, firstClaimNumber, Date.now());
    const record = appendClaims(appendSourceState(base, state), claimTexts);
    if (isNew && previous) this.records.put(`until ${new Date().toISOString()}`, previous);
    this.#draft = readDraft(job);
    this.saveRecord(record);
  }

  /** Rereads the sources and the final file, so that no decision depends on the file watcher's delay. */
  refresh(): this {
    const { record } = this;
    const previousDraftHash = this.#draft?.hash;
    this.#draft = readDraft(record.job);
    const refreshed = appendSourceState(record, this.snapshotStore.takeSnapshot(record.job));
    if (refreshed !== record || previousDraftHash !== this.#draft?.hash) this.saveRecord(refreshed);
    return this;
  }

  /** Records that a checker has read the source `fileName` at the content hash `hash`. */
  markSourceRead(fileName: string, hash: string): void {
    const { record } = this;
    if (record.lastReadHashes[fileName] !== hash)
      this.saveRecord({ ...record, lastReadHashes: { ...record.lastReadHashes, [fileName]: hash } });
  }

  /** Refreshes the record, then replaces it with the result of `transform`. */
  updateRecord(transform: (record: VerificationRecord) => VerificationRecord): void {
    this.saveRecord(transform(this.refresh().record));
  }

  /** An outdated sign-off is stored as void, so that undoing the edit does not restore it. */
  saveRecord(record: VerificationRecord): void {
    const signOff = record.signOffs.at(-1);
    const voided =
      signOff && !signOff.voided && describeFingerprintChange(signOff, this.#buildReport(record));
    this.#storeRecord(
      voided ? { ...record, signOffs: record.signOffs.with(-1, { ...signOff, voided }) } : record,
    );
    this.emit('change');
  }

  #buildReport(record: VerificationRecord): VerificationReport {
    const withCurrentNames = rebindPaneReferences(record, (reference) => ({
      ...reference,
      name: getCurrentName(reference, this.paneRegistry),
    }));
    return buildVerificationReport(
      withCurrentNames,
      this.paneRegistry.all.filter(isChecker).map(createPaneReference),
      this.#draft,
    );
  }

  #storeRecord(record: VerificationRecord): void {
    this.records.put(CURRENT_RECORD_KEY, record);
    this.#record = record;
  }
}
