import { formatTruncatedList } from '../../lib/text/format';
import type { PaneReference } from '../../panes/pane-reference';
import {
  getCurrentSourceState,
  type SignOff,
  type SourceState,
  type VerificationJob,
  type VerificationRecord,
} from './claim';
import {
  type ClaimSummary,
  computeProgress,
  isUnchecked,
  needsCheck,
  summarizeClaims,
  type VerificationProgress,
} from './claim-summary';
import { type DraftFile, findLinePreservingClaim, findNamedLabels, splitPassages } from './draft';

/**
 * The derived state of a job, which the claims view, the export and the sign-off show. Its fields are those of
 * `--json`.
 */
export type VerificationReport = {
  readonly job: VerificationJob;
  readonly sources: SourceState;
  /** `keptAt` is the line of the draft that preserves an open claim. */
  readonly claims: readonly (ClaimSummary & { readonly keptAt?: number })[];
  readonly progress: VerificationProgress;
  /** `label` is the newest label that occurs in the draft. */
  readonly draft?: { readonly hash: string; readonly label?: string };
  /** The latest sign-off, which may be void. */
  readonly signOff?: SignOff;
};

export function buildVerificationReport(
  record: VerificationRecord,
  checkers: readonly PaneReference[],
  draft: DraftFile | undefined,
): VerificationReport {
  const summaries = summarizeClaims(record, checkers);
  const passages = splitPassages(draft?.text ?? '');
  const labels = record.sourceStates.map(({ label }) => label).reverse();
  return {
    job: record.job,
    sources: getCurrentSourceState(record),
    claims: summaries.map((claim) =>
      claim.status === 'open' && !needsCheck(claim)
        ? { ...claim, keptAt: findLinePreservingClaim(claim, passages) }
        : claim,
    ),
    progress: computeProgress(record, summaries),
    draft: draft && { hash: draft.hash, label: findNamedLabels(draft, labels)[0] },
    signOff: record.signOffs.at(-1),
  };
}

/** Returns why a sign-off cannot be requested, or undefined if it can. */
export function getSignOffRefusal({ claims, draft, job }: VerificationReport): string | undefined {
  const listClaimIds = (state: ClaimSummary['state']): string[] =>
    claims.filter((claim) => claim.state === state).map(({ id }) => id);
  const [stale, missing] = [listClaimIds('stale'), listClaimIds('missing')];
  const remedy = '. A checker must hand them in, or the human settle the claims';
  if (claims.length === 0) return 'there are no claims yet';
  if (stale.length > 0) return `the results for ${formatTruncatedList(stale)} are stale${remedy}`;
  if (missing.length > 0) return `the results for ${formatTruncatedList(missing)} are missing${remedy}`;
  return draft ? undefined : `${job.final} does not exist yet`;
}

export type SignOffCheck = { readonly passed: boolean; readonly text: string };

/** Returns the checks that the sign-off request shows. A failed check does not block the sign-off. */
export function runSignOffChecks({ claims, draft, sources, progress }: VerificationReport): {
  sourceChecks: SignOffCheck[];
  openClaimChecks: SignOffCheck[];
} {
  const unchecked = claims.filter(isUnchecked);
  const draftLabelText = draft?.label ? `names the older label ${draft.label}` : 'names no label';
  return {
    sourceChecks: [
      draft?.label === sources.label
        ? { passed: true, text: `The draft names the present label, ${sources.label}.` }
        : { passed: false, text: `The draft ${draftLabelText}; the present one is ${sources.label}.` },
      progress.missingSources.length === 0
        ? { passed: true, text: 'Every source was readable, and has a hash.' }
        : {
            passed: false,
            text: `Not available: ${formatTruncatedList(progress.missingSources.map(({ file, cause }) => `${file} (${cause})`))}.`,
          },
      unchecked.length === 0
        ? { passed: true, text: 'Every quotation was found in its source.' }
        : {
            passed: false,
            text: `No quotation to look up for ${formatTruncatedList(unchecked.map(({ id }) => id))}.`,
          },
    ],
    openClaimChecks: claims
      .filter(({ status }) => status === 'open')
      .map(({ id, text, keptAt, state }) => ({
        passed: keptAt !== undefined,
        text: `${id} "${text}" is ${state === 'disputed' ? 'disputed' : 'open'}, and ${keptAt ? `line ${keptAt} of the draft keeps that` : 'the draft does not seem to say so'}.`,
      })),
  };
}
