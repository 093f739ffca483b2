import type { RequestAnswer } from '../../agents/contract';
import type { ScriptedEvent } from '../../agents/scripted/events';

/** In any text of a step, `$id` stands for the message that is being answered, and `$name` for a named group of `when`. */
export type ScriptStep =
  /** A line of progress. Messages that arrived meanwhile are read after it, as after a tool call. */
  | { readonly show: string }
  | { readonly pause: number }
  /** A long tool call: it lasts until the file exists. */
  | { readonly awaitFile: string }
  | { readonly write: string; readonly text: string }
  /** One of huddle's actions, called as this pane. */
  | { readonly call: string; readonly args: object }
  | {
      readonly ask: Extract<ScriptedEvent, { event: 'ask' }>['ask'];
      readonly after?: Partial<Record<RequestAnswer['verdict'], readonly ScriptStep[]>>;
    }
  /** Sends a hook event directly, such as exact usage or a quota. */
  | { readonly tell: ScriptedEvent }
  /** The turn's final reply. */
  | { readonly say: string }
  | { readonly exit: number };

export type ScriptRule = {
  /** A pattern for the text that the agent is given. The first matching rule applies. */
  readonly when: string;
  readonly steps?: readonly ScriptStep[];
  /** Displays the text without acknowledging it. */
  readonly ignore?: boolean;
};

export type AgentScript = {
  readonly rules: readonly ScriptRule[];
  /** The path of a file that receives one JSON line for each input, call and answer. */
  readonly log?: string;
  /** The agent stays in its start-up until this file exists. */
  readonly startAfter?: string;
};

/** The rule's `steps`, with each `$name` replaced by its value in `text`. */
export function expandSteps({ when, steps = [] }: ScriptRule, text: string): ScriptStep[] {
  const values = {
    ...new RegExp(when).exec(text)?.groups,
    .../<\/huddle-message> \[id="(?<id>m\d+)"/.exec(text)?.groups,
  };
  return JSON.parse(JSON.stringify(steps), (_key, value) =>
    typeof value === 'string' ? value.replace(/\$(\w+)/g, (whole, name) => values[name] ?? whole) : value,
  );
}
