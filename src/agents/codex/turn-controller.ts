import type { AgentHost, DeferralReason, DeliveryChannel, DeliveryPayload } from '../contract';
import type { AppServer } from './app-server';
import { type CodexNotification, createTextInput, type RpcMessage, type RpcParams } from './protocol';
import type { CodexThreadRegistry, CodexThreadState } from './thread-registry';

/** A steer that arrives just after a tool ends aborts the next response. Most tools end within this time. */
const MIN_TOOL_AGE_MS = 500;
const MAX_PIGGYBACK_LENGTH = 64_000;

/** Starts and steers turns of the current thread, and reports their state and receipts. */
export class CodexTurnController implements DeliveryChannel {
  /** The thread with a `turn/start` request whose turn has not started. */
  #startingThread: CodexThreadState | undefined;
  /** The thread to which messages were last dispatched. */
  #inFlightThreadId: string | undefined;
  #recheckTimer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(
    private readonly host: AgentHost,
    private readonly server: AppServer,
    private readonly threads: CodexThreadRegistry,
  ) {}

  checkAvailability(): 'open' | DeferralReason {
    const thread = this.threads.current;
    if (this.#isStopped) return { reason: 'not safe to type', detail: "Codex's app-server ended" };
    if (!thread) return { reason: 'starting' };
    if (!thread.turn) return this.#startingThread ? { reason: 'busy' } : 'open';
    const toolAgeMs = performance.now() - Math.min(...thread.turn.toolStartTimes.values());
    if (toolAgeMs >= MIN_TOOL_AGE_MS) return 'open';
    this.#scheduleRecheck(toolAgeMs < 0 ? undefined : MIN_TOOL_AGE_MS - toolAgeMs);
    return { reason: 'busy' };
  }

  async sendPayload({ text }: DeliveryPayload): Promise<void> {
    const thread = this.threads.current;
    if (!thread) throw new Error('Codex has no conversation open');
    this.#inFlightThreadId = thread.id;
    // During a turn, `turn/start` steers it, and unlike `turn/steer` it cannot race with the turn's end.
    await this.startTurn(thread, text);
  }

  /** Submits `text` as user input, without changing the draft in the TUI. */
  startTurn(thread: CodexThreadState, text: string, settings: RpcParams = {}): Promise<void> {
    const input = [...this.prepareTurnStart(thread), createTextInput(text)];
    return new Promise((resolve, reject) =>
      this.server.sendRequest(
        { method: 'turn/start', params: { threadId: thread.id, input, ...settings } },
        (response) => {
          this.handleTurnStartResponse(response);
          if (response.error) reject(new Error(response.error.message));
          else resolve();
        },
      ),
    );
  }

  /** Call before a `turn/start` request. Returns the piggyback input to add to it. */
  prepareTurnStart(thread: CodexThreadState): RpcParams[] {
    if (thread.turn) return [];
    this.#startingThread = thread;
    const piggybackPayload = this.host.takePiggybackMessages(MAX_PIGGYBACK_LENGTH);
    this.reportState();
    if (!piggybackPayload) return [];
    this.#inFlightThreadId = thread.id;
    return [createTextInput(`${piggybackPayload.text}\n\n`)];
  }

  handleTurnStartResponse({ error }: RpcMessage): void {
    if (!error) return;
    this.#startingThread = undefined;
    this.#failInFlightMessages(`Codex refused it: ${error.message}`);
    this.reportState();
  }

  /** Call after `CodexThreadRegistry.handleNotification`. */
  handleNotification({ method, params }: CodexNotification): void {
    if (method === 'turn/started' || method === 'turn/completed') {
      if (params.threadId === this.#startingThread?.id) this.#startingThread = undefined;
      const isInterrupted = method === 'turn/completed' && params.turn.status === 'interrupted';
      if (isInterrupted && params.threadId === this.#inFlightThreadId)
        this.#failInFlightMessages('the turn was interrupted before Codex took it');
      this.reportState();
    } else if (method === 'item/started' && params.threadId === this.threads.current?.id) {
      if (this.threads.current.turn?.toolStartTimes.size) this.#scheduleRecheck(MIN_TOOL_AGE_MS);
    } else if (method === 'item/completed' && params.item.type === 'userMessage') {
      const text = (params.item.content ?? []).map((part) => part.text).join('\n');
      this.host.acknowledgeDelivery(text, 'Codex added it to its conversation');
    }
  }

  reportState(): void {
    const thread = this.threads.current;
    if (!thread) this.host.setState('server', 'starting');
    else this.host.setState('server', thread.turn || this.#startingThread ? 'working' : 'idle');
    this.host.scheduleDelivery();
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#recheckTimer);
  }

  #failInFlightMessages(reason: string): void {
    if (this.#inFlightThreadId) this.host.failInFlightMessages(reason);
    this.#inFlightThreadId = undefined;
  }

  #scheduleRecheck(delayMs: number | undefined): void {
    clearTimeout(this.#recheckTimer);
    if (delayMs !== undefined) this.#recheckTimer = setTimeout(() => this.host.scheduleDelivery(), delayMs);
  }
}
