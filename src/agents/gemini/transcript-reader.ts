import { dirname, join } from 'node:path';
import type { AgentHost } from '../contract';
import { JsonLinesTail } from '../shared/json-lines-tail';
import { type GeminiLogEntry, getEntryUsage, parseLogEntries } from './log-entries';
import type { GeminiOutageTracker } from './outage-tracker';
import { listDirectory } from './paths';

/** The limits that Gemini CLI uses. */
function getContextSize(model: string): number {
  return model.startsWith('gemma-4') ? 256_000 : 1_048_576;
}

/** Reads receipts, replies, errors and usage from the conversation log. */
export class GeminiTranscriptReader {
  /** Earlier entries were counted by a previous run, or belong to a session outside huddle. */
  readonly #startedAt = Date.now();
  readonly #subagentTails = new Map<string, JsonLinesTail>();
  #mainLog: { readonly conversation: string; readonly tail: JsonLinesTail } | undefined;
  #reply: string | undefined;

  constructor(
    private readonly host: AgentHost,
    private readonly outage: GeminiOutageTracker,
  ) {}

  /** The path changes with `/clear` and `/resume`. */
  followConversation(conversation: string, path: string): void {
    if (path === '' || path === this.#mainLog?.tail.path) return;
    void this.stop();
    const tail = new JsonLinesTail(path, (values) =>
      this.#handleEntries(conversation, parseLogEntries(values)),
    );
    this.#mainLog = { conversation, tail };
  }

  /** Reads the conversation's and the subagents' logs to their current end. */
  async readToEnd(): Promise<void> {
    if (!this.#mainLog) return;
    const { conversation, tail } = this.#mainLog;
    for (const path of listDirectory(join(dirname(tail.path), conversation))) {
      if (!path.endsWith('.jsonl') || this.#subagentTails.has(path)) continue;
      this.#subagentTails.set(
        path,
        new JsonLinesTail(path, (values) => this.#recordUsage(parseLogEntries(values))),
      );
    }
    await Promise.all(this.#listTails().map((logTail) => logTail.readToEnd()));
  }

  /** Returns and clears the model's last message, unless a prompt followed it. */
  async takeReply(): Promise<string | undefined> {
    await this.readToEnd();
    const reply = this.#reply;
    this.#reply = undefined;
    return reply;
  }

  async stop(): Promise<void> {
    const tails = this.#listTails();
    this.#subagentTails.clear();
    this.#mainLog = undefined;
    await Promise.all(tails.map((tail) => tail.stop()));
  }

  #listTails(): JsonLinesTail[] {
    return this.#mainLog ? [this.#mainLog.tail, ...this.#subagentTails.values()] : [];
  }

  #isNew({ timestamp }: GeminiLogEntry): boolean {
    return timestamp >= this.#startedAt;
  }

  #recordUsage(entries: readonly GeminiLogEntry[]): void {
    const records = entries.filter((entry) => this.#isNew(entry)).flatMap(getEntryUsage);
    if (records.length > 0) this.host.recordUsage(records);
  }

  #handleEntries(conversation: string, entries: readonly GeminiLogEntry[]): void {
    this.#recordUsage(entries);
    const { tokens, model = '' } = entries.findLast((entry) => entry.tokens) ?? {};
    if (tokens) this.host.reportMetadata({ context: { used: tokens.input, size: getContextSize(model) } });
    for (const { type, content, tokens } of entries.filter((entry) => this.#isNew(entry))) {
      if (type === 'user') {
        // A prompt is logged when its request is sent, after every hook or limit that could block it.
        this.host.acknowledgeDelivery(content, 'Gemini CLI logged it in a request to its model');
        if (conversation === this.#mainLog?.conversation) this.host.reportMetadata({ conversation });
        this.#reply = undefined;
      } else if (type === 'gemini') {
        this.#reply = content;
        if (tokens) this.outage.endOutage();
      } else if (type === 'error') {
        this.outage.handleLoggedError(content);
      }
    }
  }
}
