import type { RequestSpec } from '../../../agents/contract';
import { reviewPlan } from '../../../features/requests/plan-review';
import type { PlanComparison } from '../../../features/requests/plan-service';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { createDiffDocument } from '../../document/diff-document';
import { createMarkdownDocument } from '../../document/markdown-document';
import { parseDiff } from '../../document/parse-diff';
import { createPlainDocument, layOutPlainText } from '../../document/plain-document';
import { wrapSpans } from '../../document/span-layout';
import {
  createRowsDocument,
  type DocumentSpan,
  joinDocuments,
  type TextDocument,
} from '../../document/text-document';
import { GLYPHS } from '../../theme/glyphs';

export const REQUEST_DIALOG_WIDTH = 110;

const MAX_LISTED_QUESTIONS = 3;
/** The review of a longer plan reads this many characters at each end, which bounds the time to open it. */
const REVIEWED_END_LENGTH = 50_000;

export function createTextDocument(text: string, format: RequestSpec['format'], width: number): TextDocument {
  if (format === 'diff') return createDiffDocument(parseDiff(text), width);
  return format === 'markdown' ? createMarkdownDocument(text, width) : createPlainDocument(text, width);
}

/** The warnings about what a builder would miss in `plan`. */
export function createReviewDocument(plan: string, width: number): TextDocument {
  const isLong = plan.length > 2 * REVIEWED_END_LENGTH;
  const { lacks, questions } = reviewPlan(
    isLong ? `${plan.slice(0, REVIEWED_END_LENGTH)}\n${plan.slice(-REVIEWED_END_LENGTH)}` : plan,
  );
  const warnings: DocumentSpan[][] = questions
    .slice(0, MAX_LISTED_QUESTIONS)
    .map((question) => [
      { text: 'Open question for you: ', role: 'attention' },
      { text: formatSingleLine(question) },
    ]);
  if (lacks.length > 0)
    warnings.unshift([{ text: `Seems to lack: ${lacks.join(', ')}.`, role: 'attention' }]);
  if (questions.length > MAX_LISTED_QUESTIONS)
    warnings.push([
      { text: `And ${questions.length - MAX_LISTED_QUESTIONS} more, in the plan.`, role: 'attention' },
    ]);
  return createRowsDocument(
    warnings.flatMap((warning) =>
      wrapSpans(warning, width - 2, 'words').map((spans, rowIndex) => ({
        spans: [{ text: rowIndex === 0 ? `${GLYPHS.warning} ` : '  ', role: 'attention' as const }, ...spans],
      })),
    ),
  );
}

export function createComparisonDocument(
  { against, changes }: PlanComparison,
  showsDiff: boolean,
  width: number,
): TextDocument {
  const summaryText = changes
    ? `Changes from ${against}: +${changes.added} -${changes.removed} lines`
    : `Rewritten from ${against}.`;
  const summary = createRowsDocument(layOutPlainText(summaryText, width, { role: 'accent' }));
  if (!changes || !showsDiff) return summary;
  const rule = `${GLYPHS.horizontal.repeat(2)} the whole plan `.padEnd(width, GLYPHS.horizontal);
  return joinDocuments([
    summary,
    createDiffDocument(parseDiff(changes.diff), width),
    createRowsDocument([{ spans: [{ text: rule, role: 'muted' }] }]),
  ]);
}
