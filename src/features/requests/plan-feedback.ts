import type { RequestAnswer } from '../../agents/contract';
import { formatMentions } from '../../lib/text/format';
import { reviewPlan } from './plan-review';
import { formatRequestId, type Request } from './request';

const MAX_QUOTED_QUESTIONS = 5;

/** Tells the author to end its turn only if `isAwaited`. Otherwise the note is read at the start of a later turn. */
export function formatForwardingNote(
  { id, editedText }: Request,
  builderNames: readonly string[],
  isAwaited: boolean,
): string {
  const editSentence =
    editedText === undefined
      ? ''
      : ` They edited it first: \`huddle plans ${formatRequestId(id)}\` prints their text.`;
  const nextStepSentence = isAwaited
    ? ' Stay in plan mode, and end your turn now unless something else is asked of you.'
    : '';
  return `The user approved your plan and handed it to ${formatMentions(builderNames)} to build.${editSentence} Do not build it yourself.${nextStepSentence}`;
}

/** The tool result for an approved plan that is resubmitted unchanged. */
function formatAlreadyApproved({ id, editedText }: Request): string {
  return editedText === undefined
    ? 'This plan is unchanged, and the user has already approved it.'
    : `This plan is unchanged, and the user approved only their edit of it: \`huddle plans ${formatRequestId(id)}\` prints that.`;
}

/** The answer to replay for a plan that is resubmitted unchanged. An approval is never replayed. */
export function getReplayedAnswer({ answer }: Request): Extract<RequestAnswer, { note: string }> | undefined {
  const unchangedSentence = 'This plan is unchanged, so the user was not asked again.';
  if (answer?.verdict === 'forward')
    return { verdict: 'forward', note: `${unchangedSentence} ${answer.note}` };
  if (answer?.verdict !== 'reject') return undefined;
  const reason = answer.note ? ` Their note: ${answer.note}` : '';
  return {
    verdict: 'reject',
    note: `${unchangedSentence} They rejected it: revise it, or end your turn.${reason}`,
  };
}

/** The result of the `submit_plan` tool. */
export function formatSubmissionResult(plan: Request): string {
  if (plan.state === 'answered') return getReplayedAnswer(plan)?.note ?? formatAlreadyApproved(plan);
  const { lacks, questions } = reviewPlan(plan.text);
  return [
    `Plan ${formatRequestId(plan.id)}, version ${plan.version}, waits for the user. It is not approved yet: build nothing, and end your turn. You will be told the answer.`,
    ...(lacks.length > 0 ? [`The user is warned that it seems to lack: ${lacks.join(', ')}.`] : []),
    ...questions.slice(0, MAX_QUOTED_QUESTIONS).map((question) => `Left open, for the user: ${question}`),
  ].join('\n');
}
