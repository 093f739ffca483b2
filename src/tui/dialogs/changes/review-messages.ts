import type { MergePlan } from '../../../lib/git/merge-plan';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { formatTruncatedList } from '../../../lib/text/format';
import type { DiffLine } from '../../document/parse-diff';

const MAX_QUOTED_LENGTH = 200;
const MAX_CONFLICT_LIST_LENGTH = 4000;

/** The message is sent as the user's words, so the agent's text in `line` is shortened and quoted. */
export function formatReviewComment(path: string, line: DiffLine | undefined, comment: string): string {
  if (line?.number === undefined) return `About ${formatSingleLine(path)}: ${comment}`;
  const lineLabel = line.kind === 'removed' ? 'removed line' : 'line';
  const quotation = JSON.stringify(formatSingleLine(line.text, MAX_QUOTED_LENGTH));
  return `About ${formatSingleLine(path)}, ${lineLabel} ${line.number}, which reads ${quotation}: ${comment}`;
}

export function formatConflictInstructions(
  { branch, into, conflictingPaths }: MergePlan,
  directory: string,
): string {
  return [
    `The branch ${branch} conflicts with ${into} in ${formatSingleLine(formatTruncatedList(conflictingPaths), MAX_CONFLICT_LIST_LENGTH)}.`,
    `In ${directory}, commit the work, merge ${into} into ${branch}, resolve the conflicts so that both sides' intent is kept, test and commit.`,
    `Leave ${into} itself alone: I will merge.`,
  ].join(' ');
}
