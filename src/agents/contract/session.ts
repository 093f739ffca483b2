import type { ProgramStatus } from '../../terminal/model/terminal-view';
import type { Environment } from './launch';
import type { Authority, DeferralReason, DeliveryPayload } from './messages';

export type AgentSession = {
  readonly argv: readonly string[];
  readonly env: Environment;
  /** The agent's native message transport, if it has one. */
  readonly channel?: DeliveryChannel;
  readonly typing: TypingProfile;
  /**
   * Whether the session calls `host.acknowledgeDelivery`. If not, a change to `working` after huddle's Enter is the
   * receipt.
   */
  providesReceipts(): boolean;
  /** Handles a call from the bridge. `signal` aborts when the hook process exits. */
  onHook?(payload: unknown, variables: Environment, signal: AbortSignal): Promise<unknown>;
  /** Called when the agent has listed the tools of huddle's MCP server. */
  onToolsListed?(): void;
  /** Called after the screen has parsed `data`. The buffer is valid only during the call. */
  onOutput?(data: Buffer): void;
  onTitle?(title: string): void;
  /** Called after the pane has applied `status` as a state source. */
  onStatus?(status: ProgramStatus): void;
  /** Called when the user or huddle presses Enter in the pane. */
  onEnter?(): void;
  /**
   * Called after a non-zero exit. Returns true to respawn within this session, after a startup race with no side
   * effects.
   */
  shouldRetryStart?(): boolean;
  /** Releases every child process, listener and timer. Called once, however the run ends. */
  stop(): void | Promise<void>;
};

export type DeliveryChannel = {
  /**
   * Whether a payload can be sent now. `closed` falls back to guarded typing. After returning a deferral reason,
   * call `host.scheduleDelivery` when the result may change. Not called while the pane is `starting` or `blocked`.
   */
  checkAvailability(authority: Authority): 'open' | 'closed' | DeferralReason;
  /** Throws if the text was not written. Success is not a receipt. */
  sendPayload(payload: DeliveryPayload): Promise<void>;
};

/** The program-specific parameters of guarded typing. */
export type TypingProfile = {
  /** The input box's text without its placeholder, or undefined unless the box is positively recognised. */
  readInputBox(): string | undefined;
  /** Whether the agent queues a user message that is typed during a turn, without interrupting the turn. */
  readonly acceptsInputWhileWorking: boolean;
  /** A message with more characters is deferred until the agent is idle. */
  readonly maxLengthWhileWorking?: number;
  /** The minimum delay between the paste and Enter. */
  readonly enterDelayMs: number;
  /**
   * The program treats Enter as a line break until its own post-paste timer fires. huddle then types a full stop
   * after the paste and waits for its echo, which proves that the timer has fired, so Enter is sent only once.
   */
  readonly hasPasteGuard?: boolean;
  /** Returns the text to paste, with the syntax that the agent would interpret escaped. */
  formatInput(payload: DeliveryPayload): string;
  /** A program-specific reason to defer typing. Call `host.scheduleDelivery` when it no longer applies. */
  getDeferralReason?(): DeferralReason | undefined;
};
