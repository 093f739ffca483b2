import { UsageError, UserError } from '../../lib/errors';
import type { Pane } from '../../panes/pane';
import { type ClaimStatus, getCurrentSourceState, type VerificationRecord } from './claim';
import { formatJob } from './format';
import { isChecker } from './job-roles';
import { isClaimId } from './result-fields';
import { parseResultFile } from './result-file';
import type { SnapshotStore } from './snapshot-store';
import {
  appendClaims,
  applySubmissions,
  findClaim,
  type ResultSubmission,
  type SubmissionOutcome,
} from './submissions';
import { resolveSourceName, type UnvalidatedResult } from './validate-result';
import type { VerificationService } from './verification-service';

/** Agents truncate a longer tool result without saying where. */
const MAX_PAGE_LENGTH = 24_000;

/** Only a checker's last result counts, so a file that gives one claim two statuses would lose the first. */
function rejectContradictions(
  record: VerificationRecord,
  submissions: readonly (ResultSubmission & { location: string })[],
): void {
  const statuses = new Map<string, ClaimStatus>();
  for (const { claim, label, status, location } of submissions) {
    const firstStatus = statuses.getOrInsert(`${findClaim(record, claim)?.id} ${label}`, status);
    if (firstStatus !== status)
      throw new UsageError(
        `${location}: ${JSON.stringify(claim)} is both ${firstStatus} and ${status} in this file: keep one.`,
      );
  }
}

/** Serves the sources to checkers, and validates and records their results and those from files. */
export class CheckingService {
  constructor(
    private readonly verification: VerificationService,
    private readonly snapshotStore: SnapshotStore,
  ) {}

  describeJob(pane: Pane): string {
    return formatJob(this.verification.refresh().report, isChecker(pane) ? pane.name : undefined);
  }

  /** Returns one page of the source `path` with line numbers, from the 1-based `firstLine`. */
  readSource(pane: Pane, path: string, firstLine: number): string {
    const state = getCurrentSourceState(this.verification.refresh().record);
    const fileName = resolveSourceName(state, path);
    const { hash, gap = 'not one of the sources' } = state.files[fileName ?? ''] ?? {};
    if (!fileName || !hash)
      throw new UserError(`${path} is ${gap}. A claim that needs it is open, with this file as its source.`);
    if (isChecker(pane)) this.verification.markSourceRead(fileName, hash);
    const { lines } = this.snapshotStore.getText(hash);
    let page = '';
    let lineNumber = firstLine;
    for (; lineNumber <= lines.length && page.length < MAX_PAGE_LENGTH; lineNumber += 1)
      page += `${lineNumber}\t${lines[lineNumber - 1]}\n`;
    const footer =
      lineNumber <= lines.length
        ? `It goes on: read again with from_line ${lineNumber}.`
        : 'That is its end.';
    return `${fileName} at label ${state.label}:\n${page}${footer}`;
  }

  submitResults(
    checker: Pane,
    label: string,
    results: readonly (UnvalidatedResult & { claim: string })[],
  ): SubmissionOutcome[] {
    const submissions = results.map((result) => ({
      ...result,
      label,
      checker: checker.name,
      checkerPaneId: checker.id,
    }));
    return this.#recordSubmissions(this.verification.refresh().record, submissions, false);
  }

  /** A result whose claim is unknown adds that claim. `defaultLabel` defaults to the current label. */
  importResults(fileName: string, text: string, defaultLabel: string | undefined): SubmissionOutcome[] {
    const { record } = this.verification.refresh();
    const state = getCurrentSourceState(record);
    const submissions = parseResultFile(fileName, text, Object.keys(state.files)).map((result) => ({
      ...result,
      // No pane's name contains a colon.
      checker: `file:${fileName}`,
      label: result.label ?? defaultLabel ?? state.label,
    }));
    const unmatched = submissions.filter(({ claim }) => !findClaim(record, claim));
    const unknownId = unmatched.find(({ claim }) => isClaimId(claim));
    if (unknownId) throw new UsageError(`${unknownId.location}: there is no claim ${unknownId.claim}.`);
    const recordWithClaims = appendClaims(
      record,
      unmatched.map(({ claim }) => claim),
    );
    rejectContradictions(recordWithClaims, submissions);
    return this.#recordSubmissions(recordWithClaims, submissions, true).map((outcome, index) => ({
      ...outcome,
      note: `${submissions[index]?.location}: ${outcome.note}`,
    }));
  }

  #recordSubmissions(
    record: VerificationRecord,
    submissions: readonly ResultSubmission[],
    acceptsUnchecked: boolean,
  ): SubmissionOutcome[] {
    const sources = { getText: (hash: string) => this.snapshotStore.getText(hash), acceptsUnchecked };
    const applied = applySubmissions(record, submissions, sources, Date.now());
    this.verification.saveRecord(applied.record);
    return applied.outcomes;
  }
}
