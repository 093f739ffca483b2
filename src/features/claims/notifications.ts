import { formatTruncatedList } from '../../lib/text/format';
import { listChangedFiles, type SourceState } from './claim';
import { needsCheck } from './claim-summary';
import { formatJob } from './format';
import type { VerificationReport } from './verification-report';

/** What a pane has already been sent, so that no notification repeats. */
export type NotifiedState = { readonly label?: string; readonly items: readonly string[] };

export type ClaimNotification = {
  readonly notifiedState: NotifiedState;
  readonly text?: string;
  readonly startsTurn?: boolean;
};

/** A longer text is truncated. The `claims_status` tool returns all of it. */
const MAX_MESSAGE_LENGTH = 20_000;

function truncateMessage(text: string): string {
  return text.length > MAX_MESSAGE_LENGTH
    ? `${text.slice(0, MAX_MESSAGE_LENGTH)}\n(Cut short: call claims_status for all of it.)`
    : text;
}

function formatSourceChange(
  previousSources: SourceState | undefined,
  { sources, claims }: VerificationReport,
): string {
  const staleIds = claims.filter(({ state }) => state === 'stale').map(({ id }) => id);
  const changedFilesText = previousSources
    ? ` (${formatTruncatedList(listChangedFiles(previousSources, sources))})`
    : '';
  const effect =
    staleIds.length > 0
      ? `The results for ${formatTruncatedList(staleIds)} are stale, and only those are checked again.`
      : 'No result is stale.';
  return `The sources changed${changedFilesText}. The label is now ${sources.label}. ${effect}`;
}

export function createCheckerNotification(
  report: VerificationReport,
  name: string,
  notifiedState: NotifiedState,
  previousSources: SourceState | undefined,
): ClaimNotification {
  const { label } = report.sources;
  const items = report.claims.filter(({ owedBy }) => owedBy.includes(name)).map(({ id }) => id);
  const hasLabelChanged = notifiedState.label !== undefined && notifiedState.label !== label;
  const hasWork = items.some((id) => hasLabelChanged || !notifiedState.items.includes(id));
  const parts = [
    hasLabelChanged && formatSourceChange(previousSources, report),
    hasWork && truncateMessage(formatJob(report, name)),
  ].filter(Boolean);
  return { notifiedState: { label, items }, text: parts.join('\n\n') || undefined, startsTurn: hasWork };
}

export function createOwnerNotification(
  report: VerificationReport,
  notifiedState: NotifiedState,
  previousSources: SourceState | undefined,
): ClaimNotification {
  const { claims, sources } = report;
  const { label } = sources;
  const isComplete = claims.length > 0 && !claims.some(needsCheck);
  const items = isComplete ? claims.map(({ id, status }) => `${id} ${status}`) : [];
  const hasResults = items.some((item) => !notifiedState.items.includes(item));
  const hasLabelChanged = notifiedState.label !== undefined && notifiedState.label !== label;
  const proposalHint = claims.length === 0 ? ' Name the claims that need checking with propose_claims.' : '';
  const parts = [
    notifiedState.label === undefined && `Write the draft now, while the checkers work.${proposalHint}`,
    hasLabelChanged && `${formatSourceChange(previousSources, report)} Name the new label in the draft.`,
    hasResults &&
      "Every claim has its results. Merge them into the draft, keep each open point in its source's own words, then call request_sign_off.",
    (notifiedState.label === undefined || hasResults) && truncateMessage(formatJob(report)),
  ].filter(Boolean);
  return { notifiedState: { label, items }, text: parts.join('\n\n') || undefined, startsTurn: true };
}
