import type { OpencodeAssistantMessage, OpencodeEvent } from './events';

/** One model request and its partial response. */
export type OpencodeStep = {
  readonly info: OpencodeAssistantMessage;
  /** Keyed by part id. */
  readonly texts: Map<string, string>;
  callsTools: boolean;
};

/** Tracks active model requests. Completed messages that a fork copies are never tracked. */
export class OpencodeStepTracker {
  readonly #activeSteps = new Map<string, OpencodeStep>();

  getByMessageId(messageId: string): OpencodeStep | undefined {
    return this.#activeSteps.get(messageId);
  }

  getLatestInSession(sessionId: string): OpencodeStep | undefined {
    return [...this.#activeSteps.values()].findLast(({ info }) => info.sessionID === sessionId);
  }

  /** Returns the turn's final reply if this event completes one. */
  handleEvent({
    type,
    properties,
  }: OpencodeEvent): { readonly info: OpencodeAssistantMessage; readonly text: string } | undefined {
    if (type === 'message.part.updated') {
      const { part } = properties;
      const step = this.#activeSteps.get(part.messageID);
      if (part.type === 'text') step?.texts.set(part.id, part.text);
      if (part.type === 'tool' && step) step.callsTools = true;
    }
    if (type !== 'message.updated' || properties.info.role !== 'assistant') return undefined;
    const { info } = properties;
    const step = this.#activeSteps.get(info.id);
    if (!info.time.completed) {
      if (!step) this.#activeSteps.set(info.id, { info, texts: new Map(), callsTools: false });
      return undefined;
    }
    this.#activeSteps.delete(info.id);
    if (!step || step.callsTools || info.finish !== 'stop' || info.error || info.summary) return undefined;
    return { info, text: [...step.texts.values()].join('\n\n') };
  }
}
