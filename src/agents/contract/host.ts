import type { TerminalView } from '../../terminal/model/terminal-view';
import type { DeliveryPayload, SendOutcome } from './messages';
import type { AgentMetadata, ReportedState } from './metadata';
import type { RequestAnswer, RequestSpec } from './requests';
import type { UsageRecord } from './usage';

export type HttpHandler = (path: string, body: unknown, signal: AbortSignal) => Promise<unknown>;

/** The services that huddle provides to one run. Calls made after the run has ended have no effect. */
export type AgentHost = {
  readonly screen: TerminalView;
  /** Whether anything was typed into the pane since the last Enter. */
  hasTypedSinceEnter(): boolean;
  /** Resolves when huddle is not between a paste and its Enter. A hook that may open a dialog must await it. */
  waitForTypingEnd(): Promise<void>;

  /**
   * Sets the state reported by `source`, or clears it with undefined. The pane is `idle` only if every source is,
   * and `starting` if there is none.
   */
  setState(source: string, state: ReportedState | undefined): void;
  reportMetadata(metadata: AgentMetadata): void;
  /** Re-evaluates the pane's deferred messages. */
  scheduleDelivery(): void;

  /** Records that `text` reached the model. Text without receipt tokens is ignored. */
  acknowledgeDelivery(text: string, evidence: string): void;
  /** Marks the in-flight messages as undelivered. A later `acknowledgeDelivery` overrides this. */
  failInFlightMessages(reason: string): void;
  /**
   * Dispatches the messages that start no turn (`fyi`, `notice`), to attach to a turn that is starting. Call it
   * only where the text is certain to be sent to the model and can be acknowledged.
   */
  takePiggybackMessages(maxCharacters: number): DeliveryPayload | undefined;
  /** Reports that a turn completed with the final text `reply`. A plan is not a reply. */
  endTurn(reply: string): void;
  /** For a program without turns: sends `line` as a message if it starts with a pane's `@name`. */
  routeOutputLine(line: string): void;

  /**
   * Creates a request for the user. `respond` is called at most once with the answer, and an error that it throws
   * is shown to the user. Returns a function that withdraws the request.
   */
  createRequest(spec: RequestSpec, respond: (answer: RequestAnswer) => void | Promise<void>): () => void;
  /**
   * Presses `key` (a character, or a name such as `escape` or `shift+tab`) to apply the user's answer to a dialog.
   * Waits for one second without input, then presses only if `isSafe` returns true. Resolves to whether it pressed.
   */
  pressKey(key: string, isSafe: () => boolean): Promise<boolean>;
  /** Sends the text of `answer` to the pane as a message, for a dialog that accepts no text. */
  relayAnswer(spec: RequestSpec, answer: RequestAnswer): void;
  recordUsage(records: readonly UsageRecord[]): void;

  /** The other panes. */
  listColleagues(): readonly (Pick<AgentMetadata, 'nativeAddress'> & {
    readonly name: string;
    readonly agent: string;
    readonly state: string;
  })[];
  /** Sends a message from this pane, for an agent's native messaging tool. Rejects with the cause of a refusal. */
  sendMessage(to: string, text: string): Promise<readonly SendOutcome[]>;
  /** The reason that this pane may not modify the absolute `path`, or undefined if it may. */
  getEditRefusal(path: string): string | undefined;
  recordEdit(path: string): void;

  /**
   * Serves JSON POST requests on loopback to callers that send `Authorization: Bearer $HUDDLE_SECRET`. Resolves to
   * the base URL.
   */
  serveHttp(handler: HttpHandler): Promise<string>;
  /** Appends to the log file. `line` must contain no secret and no message text. */
  log(line: string): void;
};
