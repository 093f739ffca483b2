import { describeError } from '../../lib/errors';
import type { AgentHost } from '../contract';
import type { OpencodeClient } from './client';
import type { OpencodeEvent, OpencodePart, OpencodeUserMessage, PromptOrigin } from './events';
import type { OpencodeSessionRegistry } from './session-registry';
import type { OpencodeSelection } from './tui';

const DELIVERY_EVIDENCE = 'opencode put it in a request to its model';

/** A prompt that opencode has stored, but not yet sent to its model. */
type PendingPrompt = {
  readonly info: OpencodeUserMessage;
  readonly texts: readonly string[];
  /** Set if huddle posted it. */
  readonly origin?: PromptOrigin;
  wasRestarted?: boolean;
};

function getSelection({ agent, model: { variant, ...model } }: OpencodeUserMessage): OpencodeSelection {
  return { agent, model, variant };
}

/** Posts prompts, and tracks each stored prompt until a model request includes it. */
export class OpencodePromptTracker {
  readonly #pendingPrompts = new Map<string, PendingPrompt>();
  /** The sessions whose current turn was interrupted or failed. */
  readonly #abortedSessionIds = new Set<string>();

  constructor(
    private readonly host: AgentHost,
    private readonly client: OpencodeClient,
    private readonly sessions: OpencodeSessionRegistry,
  ) {}

  async postPrompt(
    sessionId: string,
    selection: OpencodeSelection,
    origin: PromptOrigin,
    ...texts: string[]
  ): Promise<void> {
    const parts = texts.map((text) => ({
      type: 'text',
      text,
      metadata: { huddle: { voice: origin, session: sessionId } },
    }));
    await this.#sendPromptRequest(sessionId, selection, { parts, noReply: origin === 'note' });
  }

  /** Posts with the agent and model of the session's last prompt. */
  async postFollowUp(sessionId: string, origin: PromptOrigin, text: string): Promise<void> {
    const lastPrompt = this.sessions.getLastPrompt(sessionId);
    await this.postPrompt(sessionId, lastPrompt ? getSelection(lastPrompt) : {}, origin, text);
  }

  async handleEvent({ type, properties }: OpencodeEvent): Promise<void> {
    if (type === 'message.updated') {
      const { info } = properties;
      if (info.role === 'assistant' && !info.time.completed && !info.summary)
        this.#acknowledgeMatching(({ id }) => id === info.parentID);
    } else if (type === 'message.part.updated') {
      this.#handlePart(properties.part);
    } else if (type === 'message.removed') {
      this.#pendingPrompts.delete(properties.messageID);
    } else if (type === 'session.error') {
      // ContextOverflowError triggers compaction, after which the turn continues.
      if (properties.error.name !== 'ContextOverflowError') this.#abortedSessionIds.add(properties.sessionID);
    } else if (type === 'session.status' && properties.status.type === 'idle') {
      await this.#handleSessionIdle(properties.sessionID);
    }
  }

  /** A model request includes the whole conversation, so every prompt up to `promptId` is delivered. */
  acknowledgePromptsThrough(sessionId: string, promptId: string): void {
    this.#acknowledgeMatching(({ id, sessionID }) => sessionID === sessionId && id <= promptId);
  }

  #handlePart(part: OpencodePart): void {
    const info = this.sessions.getLastPrompt(part.sessionID);
    if (part.type !== 'text' || this.sessions.getSubagentName(part.sessionID) || info?.id !== part.messageID)
      return;
    const { texts = [], origin } = this.#pendingPrompts.get(info.id) ?? {};
    // A fork copies prompts with their metadata, so the marker must name this session.
    const marker = part.metadata?.huddle?.session === part.sessionID ? part.metadata.huddle : undefined;
    this.#pendingPrompts.set(info.id, {
      info,
      texts: [...texts, part.text],
      origin: marker?.voice ?? origin,
    });
  }

  #acknowledgeMatching(isSent: (info: OpencodeUserMessage) => boolean): void {
    for (const [id, { info, texts }] of this.#pendingPrompts) {
      if (!isSent(info)) continue;
      this.#pendingPrompts.delete(id);
      this.host.acknowledgeDelivery(texts.join('\n'), DELIVERY_EVIDENCE);
    }
  }

  /** opencode leaves a queued prompt unsent when a turn ends early, as after a rejected permission. */
  async #handleSessionIdle(sessionId: string): Promise<void> {
    const wasAborted = this.#abortedSessionIds.delete(sessionId);
    for (const pending of [...this.#pendingPrompts.values()]) {
      const { info, origin, wasRestarted } = pending;
      if (info.sessionID !== sessionId || !origin || origin === 'note') continue;
      if (!wasAborted && wasRestarted) continue;
      pending.wasRestarted = true;
      await (wasAborted ? this.#deletePrompt(info) : this.#restartTurn(info)).catch((error) =>
        this.host.log(`a queued prompt stays in the conversation: ${describeError(error)}`),
      );
    }
  }

  /** An unsent prompt would be included in the next request, and duplicated if the user retried the message. */
  async #deletePrompt({ id, sessionID }: OpencodeUserMessage): Promise<void> {
    this.host.failInFlightMessages("opencode's turn was cut short before it took the message");
    const path = `/session/${sessionID}/message/${id}`;
    await this.client.sendRequest('DELETE', path, undefined, this.sessions.getDirectory(sessionID));
  }

  /** Posting the same id with no parts starts a turn and adds nothing. */
  #restartTurn(info: OpencodeUserMessage): Promise<void> {
    return this.#sendPromptRequest(info.sessionID, getSelection(info), { messageID: info.id, parts: [] });
  }

  async #sendPromptRequest(
    sessionId: string,
    { agent, model, variant }: OpencodeSelection,
    extraFields: object,
  ): Promise<void> {
    const body = { agent, model, variant, ...extraFields };
    await this.client.sendRequest(
      'POST',
      `/session/${sessionId}/prompt_async`,
      body,
      this.sessions.getDirectory(sessionId),
    );
  }
}
