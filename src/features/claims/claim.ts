import { resolve } from 'node:path';

export type ClaimStatus = 'confirmed' | 'refuted' | 'open';

export type Claim = { readonly id: string; readonly text: string };

/** A source file in one snapshot: the SHA-256 of its content, or in `gap` the reason why it is unreadable. */
export type SourceFile =
  { readonly hash: string; readonly gap?: undefined } | { readonly gap: string; readonly hash?: undefined };

/** A snapshot of all sources, by file name. `label` is derived from their names and contents. */
export type SourceState = { readonly label: string; readonly files: Readonly<Record<string, SourceFile>> };

export type SourceLineRange = { readonly first: number; readonly last: number };

/** The passage of a source that a result cites. */
export type Citation = {
  readonly file: string;
  /** The lines where the quotation was found. Without a quotation, the checker's own text. */
  readonly place: string;
  readonly lines?: SourceLineRange;
  readonly quotation?: string;
  /** `corrected`: the quotation was found, but not where the checker said. `unchecked`: there is no quotation. */
  readonly lookup: 'found' | 'corrected' | 'unchecked';
};

/** One checker's result for one claim, against the source state `label`. */
export type ClaimResult = {
  readonly claim: string;
  /** A pane's name, or `file:NAME`. With `checkerPaneId`, it forms a `PaneReference`. */
  readonly checker: string;
  readonly checkerPaneId?: string;
  readonly label: string;
  readonly status: ClaimStatus;
  readonly source?: Citation;
  /** The cited source that was unreadable, and the reason. */
  readonly gap?: { readonly file: string; readonly cause: string };
  readonly reason: string;
  readonly at: number;
};

/** The human's decision on a claim, which overrides the checkers' results. */
export type Settlement = Pick<ClaimResult, 'claim' | 'label' | 'status' | 'reason' | 'at'> & {
  readonly by: string;
};

export type SignOff = {
  readonly by: string;
  readonly at: number;
  readonly fileHash: string;
  readonly sources: SourceState;
  /** The hash of every claim's status at the time of the sign-off. */
  readonly findingsHash: string;
  /** Set once the sign-off is void: what has changed since. */
  readonly voided?: string;
};

export type VerificationJob = {
  /** The directory that `sources` and `final` are relative to. */
  readonly root: string;
  /** Files and directories. */
  readonly sources: readonly string[];
  readonly final: string;
  /** A pane's name, or `you`. With `ownerPaneId`, it forms a `PaneReference`. */
  readonly owner: string;
  readonly ownerPaneId?: string;
};

/** The stored state of one job. `results` and `settlements` are append-only. */
export type VerificationRecord = {
  readonly job: VerificationJob;
  readonly startedAt: number;
  /** The number in the first claim's id. It continues from the previous job if that had pending results. */
  readonly firstClaimNumber: number;
  readonly claims: readonly Claim[];
  /** Oldest first, so the last is the current state. */
  readonly sourceStates: readonly SourceState[];
  readonly results: readonly ClaimResult[];
  readonly settlements: readonly Settlement[];
  readonly signOffs: readonly SignOff[];
  /** The number of quotations that were not found, by claim, checker and label. */
  readonly failedLookupCounts: Readonly<Record<string, number>>;
  /** By file name, the content hash that a checker last read. */
  readonly lastReadHashes: Readonly<Record<string, string>>;
};

export function resolveFinalPath({ root, final }: VerificationJob): string {
  return resolve(root, final);
}

export function getCurrentSourceState({ sourceStates }: VerificationRecord): SourceState {
  return sourceStates.at(-1) ?? { label: '', files: {} };
}

export function findSourceState(
  { sourceStates }: VerificationRecord,
  label: string,
): SourceState | undefined {
  return sourceStates.find((state) => state.label === label);
}

/** Returns the names of the sources that were added, removed or modified. */
export function listChangedFiles(before: SourceState, after: SourceState): string[] {
  const names = new Set([...Object.keys(before.files), ...Object.keys(after.files)]);
  return [...names].filter((name) => before.files[name]?.hash !== after.files[name]?.hash);
}

export function formatLineRange({ first, last }: SourceLineRange): string {
  return first === last ? `line ${first}` : `lines ${first}-${last}`;
}
