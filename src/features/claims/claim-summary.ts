import type { PaneReference } from '../../panes/pane-reference';
import {
  type Claim,
  type ClaimResult,
  type ClaimStatus,
  findSourceState,
  getCurrentSourceState,
  listChangedFiles,
  type Settlement,
  type SourceState,
  type VerificationRecord,
} from './claim';

export type ResultWithStaleness = ClaimResult & { readonly stale: boolean };

/** A claim with its status, which is derived from its results and never stored. */
export type ClaimSummary = Claim & {
  /** `open` unless the claim is `checked` or `settled`. */
  readonly status: ClaimStatus;
  readonly state: 'missing' | 'stale' | 'disputed' | 'checked' | 'settled';
  /** Each checker's latest result. */
  readonly results: readonly ResultWithStaleness[];
  /** The human's latest settlement. It determines `status` unless it is stale. */
  readonly settlement?: Settlement & { readonly stale: boolean };
  /** The names of the checkers that have no result for the current sources. */
  readonly owedBy: readonly string[];
  /** The results that a later one with another status replaced, so that every change of status stays visible. */
  readonly earlier: readonly ClaimResult[];
};

/** By label, the files that have changed since, and whether one of them was absent or unreadable then. */
type SourceChangesByLabel = ReadonlyMap<
  string,
  { readonly changedFiles: readonly string[]; readonly hasNewSource: boolean }
>;

function computeSourceChanges(record: VerificationRecord): SourceChangesByLabel {
  const currentState = getCurrentSourceState(record);
  const compareWithCurrent = (state: SourceState) => {
    const changedFiles = listChangedFiles(state, currentState);
    return { changedFiles, hasNewSource: changedFiles.some((name) => !state.files[name]?.hash) };
  };
  return new Map(record.sourceStates.map((state) => [state.label, compareWithCurrent(state)]));
}

/**
 * A result that cites no file is stale after any change. An open result is also stale once a new source is
 * readable.
 */
function isStale(
  sourceChanges: SourceChangesByLabel,
  { label, status }: Pick<ClaimResult, 'label' | 'status'>,
  files: readonly string[],
): boolean {
  const { changedFiles = [], hasNewSource = false } = sourceChanges.get(label) ?? {};
  if (files.length === 0) return changedFiles.length > 0;
  return files.some((file) => changedFiles.includes(file)) || (status === 'open' && hasNewSource);
}

function listCitedFiles({ source, gap }: ClaimResult): string[] {
  return [source?.file ?? gap?.file ?? []].flat();
}

function getCheckerKey({ checker, checkerPaneId }: ClaimResult): string {
  return checkerPaneId ?? checker;
}

function summarizeClaim(
  claim: Claim,
  allResults: readonly ClaimResult[],
  latestSettlement: Settlement | undefined,
  checkers: readonly PaneReference[],
  sourceChanges: SourceChangesByLabel,
): ClaimSummary {
  const latestByChecker = new Map<string, ResultWithStaleness>();
  for (const result of allResults) {
    const stale = isStale(sourceChanges, result, listCitedFiles(result));
    // A stale result that arrives late does not replace a current one.
    if (!stale || latestByChecker.get(getCheckerKey(result))?.stale !== false)
      latestByChecker.set(getCheckerKey(result), { ...result, stale });
  }
  const results = [...latestByChecker.values()];
  const currentResults = results.filter(({ stale }) => !stale);
  const earlier = allResults.filter(
    (result) => result.status !== latestByChecker.get(getCheckerKey(result))?.status,
  );
  const settledFiles = allResults
    .filter(({ at }) => latestSettlement && at <= latestSettlement.at)
    .flatMap(listCitedFiles);
  const settlement = latestSettlement && {
    ...latestSettlement,
    stale: isStale(sourceChanges, latestSettlement, settledFiles),
  };
  const commonFields = { ...claim, results, earlier, settlement };
  if (settlement && !settlement.stale)
    return { ...commonFields, status: settlement.status, state: 'settled', owedBy: [] };
  const owedBy = checkers
    .filter(({ name, paneId = name }) => latestByChecker.get(paneId)?.stale !== false)
    .map(({ name }) => name);
  const [first] = currentResults;
  if (!first || owedBy.length > 0) {
    const wasChecked = results.some(({ stale, checker }) => stale && (!first || owedBy.includes(checker)));
    return {
      ...commonFields,
      status: 'open',
      state: wasChecked || (latestSettlement && !first) ? 'stale' : 'missing',
      owedBy,
    };
  }
  // The checkers must be unanimous: one differing status keeps the claim open.
  const isUnanimous = currentResults.every(({ status }) => status === first.status);
  return {
    ...commonFields,
    status: isUnanimous ? first.status : 'open',
    state: isUnanimous ? 'checked' : 'disputed',
    owedBy,
  };
}

/** `checkers` are the panes whose results are expected. */
export function summarizeClaims(
  record: VerificationRecord,
  checkers: readonly PaneReference[],
): ClaimSummary[] {
  const sourceChanges = computeSourceChanges(record);
  const resultsByClaim = Map.groupBy(record.results, ({ claim }) => claim);
  const settlements = new Map(record.settlements.map((settlement) => [settlement.claim, settlement]));
  return record.claims.map((claim) =>
    summarizeClaim(
      claim,
      resultsByClaim.get(claim.id) ?? [],
      settlements.get(claim.id),
      checkers,
      sourceChanges,
    ),
  );
}

/** Whether a current result cites a place without a quotation, so that no lookup was possible. */
export function isUnchecked({ results }: ClaimSummary): boolean {
  return results.some(({ stale, source }) => !stale && source?.lookup === 'unchecked');
}

export function needsCheck({ state }: ClaimSummary): boolean {
  return state === 'missing' || state === 'stale';
}

export type VerificationProgress = {
  readonly filesRead: readonly string[];
  readonly filesUnread: readonly string[];
  readonly claimsChecked: number;
  readonly missingSources: readonly { readonly file: string; readonly cause: string }[];
};

export function computeProgress(
  record: VerificationRecord,
  claims: readonly ClaimSummary[],
): VerificationProgress {
  const { files } = getCurrentSourceState(record);
  const currentResults = claims.flatMap(({ results }) => results.filter(({ stale }) => !stale));
  const citedHashes = new Set(
    currentResults.flatMap(
      ({ source, label }) => (source && findSourceState(record, label)?.files[source.file]?.hash) ?? [],
    ),
  );
  const readableFiles = Object.entries(files).flatMap(([name, { hash }]) =>
    hash ? [{ name, isRead: citedHashes.has(hash) || record.lastReadHashes[name] === hash }] : [],
  );
  const gaps = new Map(currentResults.flatMap(({ gap }) => (gap ? [[gap.file, gap.cause] as const] : [])));
  for (const [name, { gap }] of Object.entries(files)) if (gap) gaps.set(name, gap);
  return {
    filesRead: readableFiles.filter(({ isRead }) => isRead).map(({ name }) => name),
    filesUnread: readableFiles.filter(({ isRead }) => !isRead).map(({ name }) => name),
    claimsChecked: claims.filter((claim) => !needsCheck(claim)).length,
    missingSources: [...gaps].map(([file, cause]) => ({ file, cause })),
  };
}
