import { join } from 'node:path';
import type { UsageRecord } from '../contract';
import { JsonLinesTail } from '../shared/json-lines-tail';
import type { ClaudeHook } from './hooks';
import { type ClaudeTranscriptEntry, parseTranscriptEntry } from './transcript-entry';
import { parseRowUsage } from './usage';

/** A transcript's last rows are written after the hook that reports its end. */
const RELEASE_DELAY_MS = 2000;

export type TranscriptListener = {
  onEntry(entry: ClaudeTranscriptEntry): void;
  onUsage(records: readonly UsageRecord[], source: 'main' | 'subagent'): void;
  /** Called once the conversation has content, and so can be resumed. */
  onResumable(conversation: string): void;
};

/** Follows the conversation's transcript, and those of its subagents. */
export class ClaudeTranscriptReader {
  readonly #startedAt = Date.now();
  /** Keyed by subagent id, or by the empty string for the main conversation. */
  readonly #tails = new Map<string, JsonLinesTail>();
  readonly #releaseTimers = new Map<JsonLinesTail, NodeJS.Timeout>();
  #mainSession: Pick<ClaudeHook, 'session_id' | 'transcript_path'> | undefined;

  constructor(private readonly listener: TranscriptListener) {}

  onSessionStart({ session_id, transcript_path, source }: ClaudeHook): void {
    this.#mainSession = { session_id, transcript_path };
    // A new session has no file until its first prompt, and following it would poll until then.
    if (source === 'startup') return;
    const hasHistory = source === 'resume' || source === 'fork';
    this.followConversation(this.#mainSession, hasHistory);
    if (source === 'resume') this.listener.onResumable(session_id);
  }

  followConversation(session = this.#mainSession, fromEnd = false): void {
    if (!session || this.#tails.get('')?.path === session.transcript_path) return;
    const { session_id, transcript_path } = session;
    this.#mainSession = { session_id, transcript_path };
    this.releaseTail('');
    const handleRows = (rows: readonly unknown[]): void => {
      const entries = rows.flatMap((row) => parseTranscriptEntry(row) ?? []);
      for (const entry of entries) this.listener.onEntry(entry);
      if (this.#mainSession?.session_id === session_id && entries.some(({ kind }) => kind === 'input'))
        this.listener.onResumable(session_id);
      this.#reportUsage(rows, 'main');
    };
    this.#tails.set('', new JsonLinesTail(transcript_path, handleRows, { fromEnd }));
  }

  followSubagent({ transcript_path, agent_id }: ClaudeHook): void {
    if (!agent_id || this.#tails.has(agent_id)) return;
    const path = join(transcript_path.replace(/\.jsonl$/, ''), 'subagents', `agent-${agent_id}.jsonl`);
    this.#tails.set(agent_id, new JsonLinesTail(path, (rows) => this.#reportUsage(rows, 'subagent')));
  }

  releaseTail(id: string): void {
    const tail = this.#tails.get(id);
    if (!tail) return;
    this.#tails.delete(id);
    const stopTail = (): void => {
      this.#releaseTimers.delete(tail);
      void tail.stop();
    };
    this.#releaseTimers.set(tail, setTimeout(stopTail, RELEASE_DELAY_MS));
  }

  async stop(): Promise<void> {
    for (const timer of this.#releaseTimers.values()) clearTimeout(timer);
    await Promise.all([...this.#tails.values(), ...this.#releaseTimers.keys()].map((tail) => tail.stop()));
  }

  #reportUsage(rows: readonly unknown[], source: 'main' | 'subagent'): void {
    this.listener.onUsage(
      rows.flatMap((row) => parseRowUsage(row, this.#startedAt) ?? []),
      source,
    );
  }
}
