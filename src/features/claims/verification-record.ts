import type { RebindReference } from '../../panes/pane-reference';
import {
  getCurrentSourceState,
  type SourceState,
  type VerificationJob,
  type VerificationRecord,
} from './claim';

/** The number of recent source states that are kept even if no result names them: a checker may still be using one. */
const RECENT_STATE_COUNT = 20;

export function createVerificationRecord(
  job: VerificationJob,
  firstClaimNumber: number,
  startedAt: number,
): VerificationRecord {
  return {
    job,
    startedAt,
    firstClaimNumber,
    claims: [],
    sourceStates: [],
    results: [],
    settlements: [],
    signOffs: [],
    failedLookupCounts: {},
    lastReadHashes: {},
  };
}

/** Makes `state` the current source state. Returns `record` itself if it already is. */
export function appendSourceState(record: VerificationRecord, state: SourceState): VerificationRecord {
  if (state.label === getCurrentSourceState(record).label) return record;
  const referencedLabels = new Set([...record.results, ...record.settlements].map(({ label }) => label));
  const olderStates = record.sourceStates.filter(({ label }) => label !== state.label);
  const keptStates = olderStates.filter(
    ({ label }, index) => referencedLabels.has(label) || index >= olderStates.length - RECENT_STATE_COUNT,
  );
  return { ...record, sourceStates: [...keptStates, state] };
}

/** Applies `rebind` to the job's owner and to each result's checker. Returns `record` itself if none changes. */
export function rebindPaneReferences(
  record: VerificationRecord,
  rebind: RebindReference,
): VerificationRecord {
  let hasChanged = false;
  function rebindFields(name: string, paneId: string | undefined) {
    const reference = rebind({ name, paneId });
    hasChanged ||= reference.name !== name || reference.paneId !== paneId;
    return reference;
  }
  const owner = rebindFields(record.job.owner, record.job.ownerPaneId);
  const results = record.results.map((result) => {
    const { name, paneId } = rebindFields(result.checker, result.checkerPaneId);
    return { ...result, checker: name, checkerPaneId: paneId };
  });
  if (!hasChanged) return record;
  return { ...record, job: { ...record.job, owner: owner.name, ownerPaneId: owner.paneId }, results };
}
