import type { ActionResult } from '../../../actions';
import type { Citation } from '../../../features/claims/claim';
import { needsCheck, type ResultWithStaleness } from '../../../features/claims/claim-summary';
import { findLineAboutClaim, splitPassages } from '../../../features/claims/draft';
import {
  formatCitation,
  formatResult,
  formatSettlementLines,
  formatSignOff,
  formatVerdict,
  formatVerificationProgress,
} from '../../../features/claims/format';
import type { VerificationReport } from '../../../features/claims/verification-report';
import { memoizeLast } from '../../../lib/memoize-last';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { type SpanLine, wrapToSpanLines } from '../../components/span-lines';
import { measureSpans, type TextSpan, truncateSpans } from '../../text/spans';
import { fitText } from '../../text/truncate';
import { wrapPlainText } from '../../text/wrap';
import { GLYPHS } from '../../theme/glyphs';
import type { ColorRole } from '../../theme/resolved-theme';

export type ClaimsView = NonNullable<ActionResult<'claims.view'>>;
export type ViewedClaim = VerificationReport['claims'][number];

const STATUS_COLORS = { confirmed: 'good', refuted: 'failure', open: 'attention' } as const;
const NO_CHECKER_HINT =
  'No pane has the checker role. Open one, run huddle claims import, or press s to settle it.';
const VERDICT_WIDTH = 25;
const MAX_PASSAGE_LINES = 12;

const getPassages = memoizeLast(splitPassages);

function createVerdictSpan(claim: ViewedClaim): TextSpan {
  if (claim.state === 'disputed')
    return { text: `${GLYPHS.warning} CHECKERS DISAGREE`, role: 'failure', bold: true };
  const glyph = { confirmed: GLYPHS.delivered, refuted: GLYPHS.undelivered, open: GLYPHS.unknown }[
    claim.status
  ];
  const role: ColorRole =
    claim.state === 'missing' || claim.state === 'stale' ? 'muted' : STATUS_COLORS[claim.status];
  return { text: `${glyph} ${formatVerdict(claim)}`, role };
}

export function createClaimLine(claim: ViewedClaim): SpanLine {
  const verdict = createVerdictSpan(claim);
  return [
    { text: claim.id.padEnd(4), role: 'accent' },
    { ...verdict, text: fitText(verdict.text, VERDICT_WIDTH) },
    { text: formatSingleLine(claim.text) },
  ];
}

export function layOutSummary({ findings, checkers }: ClaimsView, width: number): SpanLine[] {
  const { signOff } = findings;
  const checkerList = checkers
    .map(({ name, confinement }) => `@${name} (${confinement ?? 'not enforced'})`)
    .join(', ');
  return [
    ...wrapToSpanLines(
      `${formatVerificationProgress(findings)}. Read-only checkers: ${checkerList || 'none'}.`,
      width,
      {
        role: 'muted',
      },
    ),
    ...(signOff
      ? wrapToSpanLines(formatSignOff(signOff), width, {
          role: signOff.voided ? 'failure' : 'good',
          bold: true,
        })
      : []),
  ];
}

function layOutNumberedLines(
  lines: readonly string[],
  first: number,
  width: number,
  isMarked: (line: number) => boolean,
  maxRowCount = Number.POSITIVE_INFINITY,
): SpanLine[] {
  const gutterWidth = String(first + lines.length).length + 1;
  const rows: SpanLine[] = [];
  for (const [index, line] of lines.entries()) {
    if (rows.length > maxRowCount) break;
    const parts = wrapPlainText(line.slice(0, 2000), Math.max(1, width - gutterWidth)).map(
      (text, part): TextSpan[] => [
        { text: (part === 0 ? `${first + index} ` : '').padStart(gutterWidth), role: 'muted' },
        isMarked(first + index) ? { text, role: 'code', bold: true } : { text, role: 'muted' },
      ],
    );
    rows.push(...parts);
  }
  return rows;
}

/** The cited lines from the sources' snapshot, with one line of context on each side. */
function layOutPassage(
  { file, lines }: Citation,
  label: string,
  claimsView: ClaimsView,
  width: number,
): SpanLine[] {
  if (!lines) return [];
  const first = Math.max(1, lines.first - 1);
  const passageLines = claimsView
    .getSourceLines(label, file)
    .slice(first - 1, Math.min(lines.last + 1, first + MAX_PASSAGE_LINES));
  return layOutNumberedLines(passageLines, first, width, (line) => line >= lines.first && line <= lines.last);
}

function layOutResult(result: ResultWithStaleness, claimsView: ClaimsView, width: number): SpanLine[] {
  const { checker, status, label, stale, source, reason } = result;
  return [
    ...wrapToSpanLines(`${checker}: ${status}, at ${label}${stale ? ', STALE' : ''}`, width, {
      role: stale ? 'muted' : STATUS_COLORS[status],
      bold: true,
    }),
    ...wrapToSpanLines(reason, width),
    ...wrapToSpanLines(formatCitation(result), width, { role: 'accent' }),
    ...(source ? layOutPassage(source, label, claimsView, width) : []),
    [],
  ];
}

function layOutEvidence(claim: ViewedClaim, claimsView: ClaimsView, width: number): SpanLine[] {
  const { results, earlier, owedBy } = claim;
  return [
    ...wrapToSpanLines(claim.text, width, { bold: true }),
    ...formatSettlementLines(claim).flatMap((line) => wrapToSpanLines(line, width, { role: 'accent' })),
    ...(owedBy.length > 0
      ? wrapToSpanLines(`Waiting for ${owedBy.join(', ')}.`, width, { role: 'muted' })
      : []),
    ...(needsCheck(claim) && owedBy.length === 0
      ? wrapToSpanLines(NO_CHECKER_HINT, width, { role: 'attention' })
      : []),
    ...results.flatMap((result) => layOutResult(result, claimsView, width)),
    ...earlier.flatMap((result) =>
      wrapToSpanLines(`Earlier: ${formatResult(result)}`, width, { role: 'muted' }),
    ),
  ];
}

/** The draft, starting two lines above its passage about `claim`. */
function layOutDraft(
  claim: ViewedClaim,
  { draft, findings }: ClaimsView,
  width: number,
  maxRowCount: number,
): SpanLine[] {
  const { job, sources } = findings;
  if (draft === undefined)
    return wrapToSpanLines(`${job.final} is not written yet.`, width, { role: 'muted' });
  const passageLineNumber = claim.keptAt ?? findLineAboutClaim(claim, getPassages(draft));
  const first = Math.max(1, (passageLineNumber ?? 1) - 2);
  const label = findings.draft?.label;
  return [
    ...wrapToSpanLines(`${job.final}, ${label ? `at ${label}` : 'with no label'}`, width, {
      role: label === sources.label ? 'accent' : 'attention',
      bold: true,
    }),
    ...layOutNumberedLines(
      draft.split(/\r\n?|\n/).slice(first - 1, first + maxRowCount),
      first,
      width,
      (line) => line === passageLineNumber,
      maxRowCount,
    ),
  ];
}

/** The results and passages of `claim`, beside about `draftLineCount` lines of the draft. */
export function layOutComparison(
  claim: ViewedClaim,
  claimsView: ClaimsView,
  width: number,
  draftLineCount: number,
): SpanLine[] {
  const columnWidth = Math.max(1, Math.floor((width - 3) / 2));
  const [left, right] = [
    layOutEvidence(claim, claimsView, columnWidth),
    layOutDraft(claim, claimsView, columnWidth, draftLineCount),
  ];
  return Array.from({ length: Math.max(left.length, right.length) }, (_, row): TextSpan[] => {
    const evidence = truncateSpans(left[row] ?? [], columnWidth);
    const gap = ' '.repeat(columnWidth - measureSpans(evidence));
    return [...evidence, { text: `${gap} ${GLYPHS.vertical} `, role: 'border' }, ...(right[row] ?? [])];
  });
}
