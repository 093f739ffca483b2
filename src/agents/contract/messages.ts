/** The author's role. Only `user` authority can approve anything. */
export type Authority = 'user' | 'colleague';

export type DeferralReason = {
  readonly reason:
    | 'starting'
    | "in the agent's queue"
    | 'dialog open'
    | 'draft in the input box'
    | 'not safe to type'
    | 'busy'
    | 'goes with the next turn'
    | 'held'
    | 'thread limit'
    | 'over budget'
    | 'rate limited'
    | 'logged out'
    | 'unread';
  readonly detail?: string;
};

/** The text of one dispatch, formatted for the receiving model. It starts and ends with text that huddle generated. */
export type DeliveryPayload = {
  readonly authority: Authority;
  readonly senders: readonly string[];
  readonly text: string;
  /**
   * An alternative for an agent that cannot accept `text` as typed input: `documents` are written to files, and one
   * line is typed, made of `prefix`, the file references and `suffix`.
   */
  readonly attachmentForm: {
    readonly prefix: string;
    readonly documents: readonly string[];
    readonly suffix: string;
  };
};

export type ReceiptReference = { readonly id: number; readonly token: string };

/** The result of `AgentHost.send` for one recipient. `summary` is written for the sender's model. */
export type SendOutcome = { readonly hasFailed: boolean; readonly summary: string };

export const MAX_TEXT_BYTES = 256 * 1024;

const RECEIPT_REFERENCE = /\bm(\d+):([0-9a-f]{12})\b/g;

/** Extracts the receipt references from `text`. The caller must check each `token` against its message. */
export function findReceipts(text: string): ReceiptReference[] {
  return [...text.matchAll(RECEIPT_REFERENCE)].map(([, id, token = '']) => ({ id: Number(id), token }));
}
