import { EventEmitter, once } from 'node:events';
import * as z from 'zod';
import type { AgentHost, AgentMetadata } from '../contract';
import { PLAN_MODE, TASK_STATES } from '../shared/metadata-values';
import type { OpencodeClient } from './client';
import { HOME_SCREEN } from './command-line';
import { type OpencodeView, SELECT_AGENT_COMMAND } from './tui-plugin';

const SWITCH_TIMEOUT_MS = 10_000;

/** The agent and model of a prompt. If omitted, opencode uses the build agent regardless of the TUI's selection. */
export type OpencodeSelection = Pick<OpencodeView, 'agent' | 'model' | 'variant'>;

function convertTodos({ todos }: OpencodeView): AgentMetadata['tasks'] {
  return todos.flatMap(({ content, status }, index) => {
    const state = TASK_STATES[status as keyof typeof TASK_STATES];
    return state ? [{ id: String(index + 1), title: content, state }] : [];
  });
}

/** The TUI's state as reported by huddle's plugin, and the commands that change it. */
export class OpencodeTui extends EventEmitter<{ view: [] }> {
  view: OpencodeView | undefined;
  /** Whether any session has been shown in this run. */
  hasLeftHome = false;

  constructor(
    private readonly host: AgentHost,
    private readonly client: OpencodeClient,
  ) {
    super();
  }

  updateView(view: OpencodeView): void {
    this.view = view;
    const { session, agent, context, loading } = view;
    if (!loading) {
      this.hasLeftHome ||= session !== undefined;
      this.host.reportMetadata({
        ...(this.hasLeftHome && { conversation: session ?? HOME_SCREEN }),
        mode: agent === 'plan' ? PLAN_MODE : agent === 'build' ? undefined : agent,
        context,
        tasks: convertTodos(view),
      });
    }
    this.emit('view');
  }

  /** Returns the visible session's id. On the home screen it creates a session, and opencode preserves the draft. */
  async ensureSession(): Promise<string> {
    if (this.view?.session) return this.view.session;
    const { id } = z.object({ id: z.string() }).parse(await this.client.sendRequest('POST', '/session', {}));
    await this.showSession(id);
    return id;
  }

  async showSession(sessionID: string): Promise<void> {
    if (this.view?.session === sessionID) return;
    await this.client.sendRequest('POST', '/tui/select-session', { sessionID });
    await this.#waitForView(`session "${sessionID}"`, (view) => view.session === sessionID);
  }

  /** Selects an agent, as Tab would. Each agent has a model of its own. */
  async selectAgent(agent: string): Promise<OpencodeSelection> {
    const properties = { command: SELECT_AGENT_COMMAND + agent };
    await this.client.sendRequest('POST', '/tui/publish', { type: 'tui.command.execute', properties });
    await this.#waitForView(`agent "${agent}"`, (view) => view.agent === agent);
    return this.view ?? { agent };
  }

  async #waitForView(description: string, predicate: (view: OpencodeView) => boolean): Promise<void> {
    const signal = AbortSignal.timeout(SWITCH_TIMEOUT_MS);
    while (this.view && (this.view.loading || !predicate(this.view))) {
      await once(this, 'view', { signal }).catch(() => {
        throw new Error(`opencode did not switch to ${description} within ${SWITCH_TIMEOUT_MS} ms.`);
      });
    }
  }
}
