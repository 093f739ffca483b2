import type { OpencodeEventEnvelope, OpencodeUserMessage } from './events';

type SessionState = {
  parentId?: string;
  agent?: string;
  directory?: string;
  isBusy?: boolean;
  lastPrompt?: OpencodeUserMessage;
};

/** The sessions seen in this opencode's events, including those of subagents. */
export class OpencodeSessionRegistry {
  readonly #sessionsById = new Map<string, SessionState>();

  handleEvent({ directory, payload: { type, properties } }: OpencodeEventEnvelope): void {
    if (type === 'session.created' || type === 'session.updated') {
      const { id, parentID, agent } = properties.info;
      this.#updateSession(id, { parentId: parentID, agent, directory });
    } else if (type === 'session.status') {
      this.#updateSession(properties.sessionID, { isBusy: properties.status.type !== 'idle', directory });
    } else if (type === 'message.updated' && properties.info.role === 'user') {
      const { id, sessionID } = properties.info;
      // An old message is emitted again when opencode adds its summary. Ids sort chronologically.
      if (id > (this.getLastPrompt(sessionID)?.id ?? ''))
        this.#updateSession(sessionID, { lastPrompt: properties.info });
    } else if (type === 'server.instance.disposed') {
      for (const session of this.#sessionsById.values())
        if (session.directory === directory) session.isBusy = false;
    }
  }

  get isWorking(): boolean {
    return [...this.#sessionsById.values()].some(({ isBusy }) => isBusy);
  }

  get runningSubagents(): string[] {
    return [...this.#sessionsById].flatMap(([id, { isBusy }]) => (isBusy && this.getSubagentName(id)) || []);
  }

  isBusy(id: string): boolean {
    return this.#sessionsById.get(id)?.isBusy ?? false;
  }

  /** Returns undefined for a root session. */
  getSubagentName(id: string): string | undefined {
    const session = this.#sessionsById.get(id);
    return session?.parentId && (session.agent ?? 'subagent');
  }

  getRootId(id: string): string {
    const parentId = this.#sessionsById.get(id)?.parentId;
    return parentId ? this.getRootId(parentId) : id;
  }

  getLastPrompt(id: string): OpencodeUserMessage | undefined {
    return this.#sessionsById.get(id)?.lastPrompt;
  }

  getDirectory(id: string): string | undefined {
    return this.#sessionsById.get(id)?.directory;
  }

  #updateSession(id: string, changes: SessionState): void {
    this.#sessionsById.set(id, { ...this.#sessionsById.get(id), ...changes });
  }
}
