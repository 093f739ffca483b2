import type { RequestAnswer, RequestSpec } from '../../agents/contract';

export type RequestState = 'open' | 'answered' | 'withdrawn';

/** One answer by the human. A plan can have several, since it can be forwarded again. */
export type RequestDecision = {
  readonly answer: RequestAnswer;
  readonly decidedAt: number;
  /** The login name of the terminal in which the human answered. */
  readonly userName: string;
  /** The ids of the messages that carried the plan to its builders. */
  readonly messageIds: readonly number[];
};

/** A request that only the human may answer. `text` is immutable: a revision is a new request. */
export type Request = RequestSpec & {
  readonly id: number;
  readonly pane: { readonly id: string; readonly name: string };
  readonly state: RequestState;
  readonly createdAt: number;
  readonly closedAt?: number;
  /** The answer of the last decision. */
  readonly answer?: RequestAnswer;
  readonly decisions: readonly RequestDecision[];
  /** A plan's position in its sequence of revisions, from 1. */
  readonly version?: number;
  readonly previousVersionId?: number;
  /** The human's edit of a plan, which an approval sends instead of `text`. */
  readonly editedText?: string;
};

/** The text that an approval applies to. */
export function getEffectiveText({ text, editedText }: Pick<Request, 'text' | 'editedText'>): string {
  return editedText ?? text;
}

export function isApprovalDecision({ answer }: RequestDecision): boolean {
  return answer.verdict === 'approve' || answer.verdict === 'forward';
}

export function formatRequestId(id: number): string {
  return `r${id}`;
}
