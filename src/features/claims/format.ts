import { escapeMarkdown, toVisibleLine } from '../../lib/text/escape-markdown';
import { formatTruncatedList } from '../../lib/text/format';
import type { ClaimResult, SignOff } from './claim';
import { type ClaimSummary, isUnchecked, needsCheck } from './claim-summary';
import { runSignOffChecks, type SignOffCheck, type VerificationReport } from './verification-report';

/** Limits the source list in an agent's message, so that truncation does not remove the claims. */
const MAX_NAMED_SOURCES = 100;

function collapseWhitespace(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Formats the file and place that a result cites, without the quotation. */
export function formatCitation({ source, gap }: ClaimResult): string {
  if (!source) return gap ? `${gap.file} is ${gap.cause}` : 'no source';
  const remark = { found: '', corrected: ' (place corrected)', unchecked: ' (unchecked: no quotation)' }[
    source.lookup
  ];
  return `${[source.file, source.place].filter(Boolean).join(', ')}${remark}`;
}

export function formatResult(result: ClaimResult): string {
  const { checker, status, label, source, reason } = result;
  const quotation = source?.quotation ? `: "${collapseWhitespace(source.quotation)}"` : '';
  return `${checker}: ${status} at ${label}. ${formatCitation(result)}${quotation}. Reason: ${collapseWhitespace(reason)}`;
}

export function formatSettlementLines({ settlement }: ClaimSummary): string[] {
  if (!settlement) return [];
  const { stale, status, by, label, reason } = settlement;
  return [
    `${stale ? 'Stale: ' : ''}Settled as ${status} by ${by} at ${label}. Reason: ${collapseWhitespace(reason)}`,
  ];
}

export function formatVerdict(claim: ClaimSummary): string {
  const { status, state } = claim;
  if (state === 'checked') return status !== 'open' && isUnchecked(claim) ? `${status} (unchecked)` : status;
  return `${status} (${state === 'missing' ? 'not checked yet' : state})`;
}

/** Formats the settlement and the results that determine the claim's status. */
export function formatEvidenceLines(claim: ClaimSummary): string[] {
  const { results, earlier } = claim;
  return [
    ...formatSettlementLines(claim),
    ...results.map((result) => `${result.stale ? 'Stale: ' : ''}${formatResult(result)}`),
    ...earlier.map((result) => `Earlier: ${formatResult(result)}`),
  ];
}

function formatClaim(claim: ClaimSummary): string {
  return [
    `${claim.id} "${claim.text}": ${formatVerdict(claim)}`,
    ...formatEvidenceLines(claim).map((line) => `  - ${line}`),
  ].join('\n');
}

export function formatVerificationProgress({ progress, claims }: VerificationReport): string {
  const { filesRead, filesUnread, claimsChecked, missingSources } = progress;
  const missing = formatTruncatedList(
    missingSources.map(({ file }) => file),
    3,
  );
  return [
    `${claimsChecked} of ${claims.length} claims checked`,
    `${filesRead.length} of ${filesRead.length + filesUnread.length} files read`,
    missing ? `missing: ${missing}` : 'no source missing',
  ].join(', ');
}

export function formatSignOff(signOff: SignOff | undefined): string {
  if (!signOff) return 'Not signed off.';
  const attribution = `by ${signOff.by} at ${new Date(signOff.at).toISOString()}`;
  return signOff.voided
    ? `The sign-off ${attribution} is void: ${signOff.voided}.`
    : `Signed off ${attribution}.`;
}

function formatSourceLines({ sources }: VerificationReport, includesHashes: boolean): string[] {
  return Object.entries(sources.files).map(
    ([name, { hash, gap }]) => `${name}${gap ? ` (${gap})` : includesHashes ? `, SHA-256 ${hash}` : ''}`,
  );
}

/** Formats the job for an agent. With `checker`, it omits all results, so that checkers stay independent. */
export function formatJob(report: VerificationReport, checker?: string): string {
  const { job, sources, claims } = report;
  const omittedCount = Object.keys(sources.files).length - MAX_NAMED_SOURCES;
  const pendingClaims = claims.filter((claim) => needsCheck(claim) && claim.owedBy.includes(checker ?? ''));
  const instructionLines = checker
    ? [
        pendingClaims.length > 0
          ? 'Check these, and hand in submit_results:'
          : 'You have nothing to check now.',
        ...pendingClaims.map(({ id, text }) => `${id} "${text}"`),
      ]
    : [
        `The final file is ${job.root}/${job.final}. Only @${job.owner} may change it. It must name the label.`,
        'Claims:',
        ...claims.map(formatClaim),
      ];
  return [
    `The sources, at label ${sources.label} (read them with read_source):`,
    ...formatSourceLines(report, false)
      .slice(0, MAX_NAMED_SOURCES)
      .map((line) => `- ${toVisibleLine(line)}`),
    ...(omittedCount > 0
      ? [`- and ${omittedCount} more, all under ${formatTruncatedList(job.sources)} in ${job.root}`]
      : []),
    ...instructionLines,
  ].join('\n');
}

/** Formats one claim's results as an instruction to the writer. */
export function formatCorrection(claim: ClaimSummary, { job, sources }: VerificationReport): string {
  const instruction = {
    confirmed: 'State it as confirmed, and name its source.',
    refuted: 'Do not state it as true. Say what the source says.',
    open: "Do not state it as true or false. Keep it as an open point, with the source's own words for any condition.",
  }[claim.status];
  return `The human asks you to correct ${job.final} on this claim.\n${formatClaim(claim)}\n${instruction} The present label is ${sources.label}.`;
}

export function formatSignOffRequest(report: VerificationReport): string {
  const { sourceChecks, openClaimChecks } = runSignOffChecks(report);
  const formatChecks = (checks: readonly SignOffCheck[]): string[] =>
    checks.map(({ passed, text }) => `- ${passed ? 'Yes' : '**No**'}: ${escapeMarkdown(text)}`);
  return [
    `# Sign off ${escapeMarkdown(report.job.final)}`,
    '',
    '## Are the sources identifiable?',
    ...formatChecks(sourceChecks),
    '',
    '## Are the open points kept?',
    ...(openClaimChecks.length > 0 ? formatChecks(openClaimChecks) : ['- There are none.']),
    '',
    '## Claims',
    ...report.claims.map(
      (claim) => `- ${claim.id}, **${formatVerdict(claim)}**: ${escapeMarkdown(claim.text)}`,
    ),
  ].join('\n');
}

/** Formats the whole record as self-contained Markdown. */
export function formatMarkdownExport(report: VerificationReport): string {
  const { job, sources, claims, draft, signOff } = report;
  const formatClaimSection = (claim: ClaimSummary): string[] => [
    '',
    `### ${claim.id}: ${escapeMarkdown(claim.text)}`,
    '',
    `**${formatVerdict(claim)}**`,
    '',
    ...formatEvidenceLines(claim).map((line) => `- ${escapeMarkdown(line)}`),
  ];
  const { sourceChecks, openClaimChecks } = runSignOffChecks(report);
  return [
    `# Claims check of ${escapeMarkdown(job.final)}`,
    '',
    `Each claim was checked against the sources below. It is confirmed or refuted by a passage in them, or else open. A label names one exact state of the sources.`,
    '',
    `- File: ${escapeMarkdown(job.final)}, owned by @${escapeMarkdown(job.owner)}, ${draft ? `SHA-256 ${draft.hash}` : 'not written yet'}`,
    `- ${escapeMarkdown(formatSignOff(signOff))}${signOff ? ` It is for SHA-256 ${signOff.fileHash}, at label ${signOff.sources.label}.` : ''}`,
    `- ${escapeMarkdown(formatVerificationProgress(report))}.`,
    ...[...sourceChecks, ...openClaimChecks].map(({ text }) => `- ${escapeMarkdown(text)}`),
    '',
    `## Sources at label ${sources.label}`,
    '',
    ...formatSourceLines(report, true).map((line) => `- ${escapeMarkdown(line)}`),
    '',
    '## Claims',
    ...claims.flatMap(formatClaimSection),
  ].join('\n');
}
