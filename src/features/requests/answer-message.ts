import type { RequestAnswer, RequestSpec } from '../../agents/contract';
import { formatPlanRejection } from '../../agents/contract';

/** The text of `answer` as a message from the user, or undefined if it has none. */
export function formatAnswerMessage({ kind, title }: RequestSpec, answer: RequestAnswer): string | undefined {
  if (answer.verdict === 'reply') return `You asked: ${title}\nMy answer: ${answer.text}`;
  if (answer.verdict !== 'reject') return undefined;
  if (kind === 'plan') return formatPlanRejection(answer.note);
  return answer.note ? `I said no to your last request. ${answer.note}` : undefined;
}
