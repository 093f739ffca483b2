export type StoredAnswer =
  | { verdict: 'approve'; choices: readonly string[]; text?: string }
  | { verdict: 'reply'; text: string }
  | { verdict: 'reject'; note: string }
  | { verdict: 'forward'; note: string };

export type StoredDecision = { answer: StoredAnswer; at: number; by: string; messages: readonly number[] };

/** The JSON in `requests.data`. */
export type StoredRequest = {
  id: number;
  kind: 'plan' | 'permission' | 'question' | 'message' | 'teammate' | 'sign-off';
  title: string;
  text: string;
  format: 'markdown' | 'diff' | 'text';
  choices: readonly { id: string; label: string; number?: number; isDefault?: boolean }[];
  otherOptions?: readonly { number: number; label: string; action: 'reject' | 'pane' }[];
  multiple?: boolean;
  freeText?: boolean;
  asker?: string;
  pane: { id: string; name: string };
  state: 'open' | 'answered' | 'withdrawn';
  createdAt: number;
  closedAt?: number;
  answer?: StoredAnswer;
  decisions: readonly StoredDecision[];
  version?: number;
  previousVersionId?: number;
  edit?: string;
};

export type StoredPlanReport = { kind: 'blocker' | 'progress'; text: string; at: number };
