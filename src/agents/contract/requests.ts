export type RequestKind = 'plan' | 'permission' | 'question' | 'message' | 'teammate' | 'sign-off';

/** One way to approve a request: once or always, a plan's next mode, or a question's option. */
export type RequestChoice = {
  readonly id: string;
  readonly label: string;
  /**
   * The option's number in the agent's dialog, or null if it has none. Defaults to its 1-based position in
   * `choices`.
   */
  readonly number?: number;
  /** Marks the choice that grants the least. Defaults to the first of `choices`. */
  readonly isDefault?: boolean;
};

/** A numbered option of the agent's dialog that is not a choice: it rejects, or can be selected only in the pane. */
export type OtherOption = {
  readonly number: number;
  readonly label: string;
  readonly action: 'reject' | 'pane';
};

/** The content of a request to the user. */
export type RequestSpec = {
  readonly kind: RequestKind;
  readonly title: string;
  readonly text: string;
  readonly format: 'markdown' | 'diff' | 'text';
  /** In the order of the agent's dialog. With none, the request can be answered only in the pane. */
  readonly choices: readonly RequestChoice[];
  readonly otherOptions?: readonly OtherOption[];
  /** Several choices can be picked at once. */
  readonly multiple?: boolean;
  /** The user can type an answer instead. */
  readonly freeText?: boolean;
  /** The subagent or teammate that raised the request. */
  readonly asker?: string;
};

export type RequestAnswer =
  /** `text` is the edited plan, if the user edited it. */
  | { readonly verdict: 'approve'; readonly choices: readonly string[]; readonly text?: string }
  | { readonly verdict: 'reply'; readonly text: string }
  | { readonly verdict: 'reject'; readonly note: string }
  /** Other panes implement the plan. Its author stays in plan mode and receives `note`. */
  | { readonly verdict: 'forward'; readonly note: string };

/** Formats a rejection as a user message, for a plan whose author is not blocked on a dialog. */
export function formatPlanRejection(note: string): string {
  return `I rejected your plan. ${note}`.trim();
}
