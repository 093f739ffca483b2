import { UserError } from '../../lib/errors';
import { type Claim, type ClaimResult, findSourceState, type VerificationRecord } from './claim';
import { normalizeQuotation } from './quotation';
import { type UnvalidatedResult, type ValidationContext, validateResult } from './validate-result';

const MAX_CLAIM_COUNT = 2000;
const MAX_CLAIM_LENGTH = 2000;
const MAX_FAILED_LOOKUPS = 2;

function getClaimKey(text: string): string {
  // White space between digits is significant: "1 2" and "3. 5" are not 12 and 3.5.
  return normalizeQuotation(text.replace(/(?<=\d[.,]?)\s+(?=\d)/g, '_'))
    .toLowerCase()
    .replace(/^"|[."]+$/g, '');
}

const claimIndexCache = new WeakMap<readonly Claim[], ReadonlyMap<string, Claim>>();

/** Finds a claim by its id or by its text. */
export function findClaim({ claims }: VerificationRecord, idOrText: string): Claim | undefined {
  const key = getClaimKey(idOrText);
  const claimsByKey = claimIndexCache.getOrInsertComputed(
    claims,
    () => new Map(claims.map((claim) => [getClaimKey(claim.text), claim])),
  );
  return claims.find(({ id }) => id === key || id === `c${key}`) ?? claimsByKey.get(key);
}

/** Appends each of `texts` that is not already a claim. */
export function appendClaims(record: VerificationRecord, texts: readonly string[]): VerificationRecord {
  const claims = [...record.claims];
  const existingKeys = new Set(claims.map(({ text }) => getClaimKey(text)));
  for (const text of texts.map((input) => input.trim().replace(/\s+/g, ' '))) {
    if (text.length > MAX_CLAIM_LENGTH)
      throw new UserError(
        `The claim "${text.slice(0, 40)}..." has ${text.length} characters, over the limit of ${MAX_CLAIM_LENGTH}: split it.`,
      );
    if (text === '' || existingKeys.has(getClaimKey(text))) continue;
    existingKeys.add(getClaimKey(text));
    claims.push({ id: `c${record.firstClaimNumber + claims.length}`, text });
  }
  if (claims.length > MAX_CLAIM_COUNT)
    throw new UserError(`The job would have ${claims.length} claims, over the limit of ${MAX_CLAIM_COUNT}.`);
  return { ...record, claims };
}

export type ResultSubmission = UnvalidatedResult & {
  readonly claim: string;
  readonly label: string;
  readonly checker: string;
  readonly checkerPaneId?: string;
};

/** The outcome of one submission. `note` explains it to the checker. */
export type SubmissionOutcome = { readonly claim: string; readonly accepted: boolean; readonly note: string };

function describeRecordedResult({ status, source, gap }: ClaimResult): string {
  if (gap) return `Recorded as open: ${gap.file} is ${gap.cause}.`;
  if (source?.lookup === 'corrected')
    return `Recorded as ${status}. The place is corrected to ${source.file}, ${source.place}.`;
  return `Recorded as ${status}${source?.lookup === 'unchecked' ? ', unchecked since it has no quotation' : ''}.`;
}

function applySubmission(
  record: VerificationRecord,
  submission: ResultSubmission,
  sources: Omit<ValidationContext, 'state'>,
  submittedAt: number,
): { readonly record: VerificationRecord; readonly outcome: SubmissionOutcome } {
  const { checker, checkerPaneId, label } = submission;
  const claimId = findClaim(record, submission.claim)?.id;
  const state = findSourceState(record, label);
  const createOutcome = (nextRecord: VerificationRecord, accepted: boolean, note: string) => ({
    record: nextRecord,
    outcome: { claim: claimId ?? submission.claim, accepted, note },
  });
  if (!claimId) return createOutcome(record, false, 'There is no such claim.');
  if (!state)
    return createOutcome(
      record,
      false,
      `There is no label ${label}: the present one is ${record.sourceStates.at(-1)?.label}.`,
    );

  const validation = validateResult(submission, { ...sources, state });
  const appendResult = (nextRecord: VerificationRecord, result: ClaimResult): VerificationRecord => ({
    ...nextRecord,
    results: [...nextRecord.results, result],
  });
  if ('accepted' in validation) {
    const result = { claim: claimId, checker, checkerPaneId, label, at: submittedAt, ...validation.accepted };
    return createOutcome(appendResult(record, result), true, describeRecordedResult(result));
  }
  if (!validation.isQuotationMissing) return createOutcome(record, false, validation.rejectionReason);
  const key = `${claimId} ${checkerPaneId ?? checker} ${label}`;
  const failureCount = (record.failedLookupCounts[key] ?? 0) + 1;
  const recordWithFailure = {
    ...record,
    failedLookupCounts: { ...record.failedLookupCounts, [key]: failureCount },
  };
  if (failureCount < MAX_FAILED_LOOKUPS)
    return createOutcome(
      recordWithFailure,
      false,
      `${validation.rejectionReason} After one more such try the claim is open.`,
    );
  const reason = `${checker} said ${submission.status}, and ${failureCount} times gave a quotation that is not in the sources.`;
  const recordWithOpenResult = appendResult(recordWithFailure, {
    claim: claimId,
    checker,
    checkerPaneId,
    label,
    at: submittedAt,
    status: 'open',
    reason,
  });
  return createOutcome(
    recordWithOpenResult,
    false,
    `${validation.rejectionReason} The claim is now recorded as open.`,
  );
}

/** Returns the updated record, and one outcome for each of `submissions`. */
export function applySubmissions(
  initialRecord: VerificationRecord,
  submissions: readonly ResultSubmission[],
  sources: Omit<ValidationContext, 'state'>,
  submittedAt: number,
): { readonly record: VerificationRecord; readonly outcomes: SubmissionOutcome[] } {
  let record = initialRecord;
  const outcomes = submissions.map((submission) => {
    const applied = applySubmission(record, submission, sources, submittedAt);
    record = applied.record;
    return applied.outcome;
  });
  return { record, outcomes };
}
