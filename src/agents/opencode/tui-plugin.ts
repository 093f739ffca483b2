import * as z from 'zod';
import { getPluginPostSource, type PluginPost } from './plugin-post';

export const OpencodeModel = z.object({ providerID: z.string(), modelID: z.string() });

/** The TUI state that the HTTP API does not expose. */
export const OpencodeView = z.object({
  /** The root session, even while a subagent is shown. Undefined on the home screen. */
  session: z.string().optional(),
  /** Opening a session selects its agent and model only after its messages have loaded. */
  loading: z.boolean(),
  agent: z.string().optional(),
  model: OpencodeModel.optional(),
  variant: z.string().optional(),
  approvesAll: z.boolean(),
  context: z.object({ used: z.number(), size: z.number() }).optional(),
  todos: z.array(z.object({ content: z.string(), status: z.string() })),
});
export type OpencodeView = z.infer<typeof OpencodeView>;

/** The prefix of the TUI command that selects an agent. The agent's name follows it. */
export const SELECT_AGENT_COMMAND = 'huddle.agent.';

type SelectionContext = {
  agent: { current(): { name: string } | undefined; set(name: string): void };
  model: { current(): OpencodeView['model']; variant: { current(): string | undefined } };
  permission?: { mode: string };
};

type SolidRuntime = {
  createEffect(effect: () => void): void;
  getOwner(): { context: Record<symbol, Partial<SelectionContext> | undefined> | null } | null;
};

type PromptRequest = { sessionID: string; parts: unknown[] };
type SessionMessage = Partial<z.infer<typeof OpencodeModel>> & { tokens?: { total?: number } };

type TuiPluginApi = {
  route: { current: { name: string; params?: { sessionID?: string } } };
  slots: { register(runTuiPlugin: { slots: { app(): null } }): void };
  event: { on(type: string, handler: (event: { properties: { command: string } }) => void): void };
  state: {
    ready: boolean;
    provider: { id: string; models: Record<string, { limit: { context: number } }> }[];
    session: {
      get(id: string): { parentID?: string } | undefined;
      messages(id: string): SessionMessage[];
      todo(id: string): OpencodeView['todos'];
    };
  };
  client: {
    session: {
      messages(query: { sessionID: string; limit: number }): Promise<{ data?: unknown[] }>;
      prompt(prompt: PromptRequest, options: unknown): Promise<unknown>;
    };
  };
};

/** Serialised with `toString` and run inside opencode, so it must not reference any other value in this module. */
async function runTuiPlugin(
  api: TuiPluginApi,
  solid: SolidRuntime,
  post: PluginPost,
  selectAgentCommand: string,
): Promise<void> {
  const { state } = api;

  function getRootSessionId(id: string): string {
    const parent = state.session.get(id)?.parentID;
    return parent ? getRootSessionId(parent) : id;
  }

  function getContextUsage(messages: SessionMessage[]): OpencodeView['context'] {
    const lastMessage = messages.findLast(({ tokens }) => tokens?.total);
    const size = state.provider.find(({ id }) => id === lastMessage?.providerID)?.models[
      lastMessage?.modelID ?? ''
    ]?.limit.context;
    return size ? { used: lastMessage?.tokens?.total ?? 0, size } : undefined;
  }

  function watchView({ agent, model, permission }: SelectionContext): void {
    let session: string | undefined;
    let lastPostedJson = '';
    let postQueue: Promise<unknown> = Promise.resolve();
    solid.createEffect(() => {
      const { name, params } = api.route.current;
      if (name === 'home') session = undefined;
      if (name === 'session') session = getRootSessionId(params?.sessionID ?? '');
      const messages = session ? state.session.messages(session) : [];
      const view: OpencodeView = {
        session,
        loading: !state.ready,
        agent: agent.current()?.name,
        model: model.current(),
        variant: model.variant.current(),
        approvesAll: permission?.mode === 'auto',
        context: getContextUsage(messages),
        todos: session ? state.session.todo(session) : [],
      };
      const looksEmpty = messages.length === 0;
      const viewJson = JSON.stringify([view, looksEmpty]);
      if (viewJson === lastPostedJson) return;
      lastPostedJson = viewJson;
      postQueue = postQueue.then(async () => {
        if (view.session && looksEmpty) {
          const stored = await api.client.session
            .messages({ sessionID: view.session, limit: 1 })
            .catch(() => {});
          view.loading ||= stored?.data?.length !== 0;
        }
        await post('/view', view);
      });
    });
    api.event.on('tui.command.execute', ({ properties: { command } }) => {
      if (command.startsWith(selectAgentCommand)) agent.set(command.slice(selectAgentCommand.length));
    });
  }

  const sessions = api.client.session;
  const prompt = sessions.prompt.bind(sessions);
  sessions.prompt = async (request, options) => {
    const { text } = await post<{ text: string }>('/prompt', { session: request.sessionID });
    return prompt(
      text ? { ...request, parts: [...request.parts, { type: 'text', text }] } : request,
      options,
    );
  };

  await post('/loaded', {});
  api.slots.register({
    slots: {
      app() {
        // The plugin API does not expose the selected agent and model. They are read from the slot's Solid context.
        const context = solid.getOwner()?.context ?? {};
        const selections = Object.getOwnPropertySymbols(context)
          .map((key) => context[key])
          .find((value) => value?.agent?.current && value.model?.variant);
        if (selections) watchView(selections as SelectionContext);
        else void post('/unsupported', {});
        return null;
      },
    },
  });
}

export function buildTuiPluginSource(url: string): string {
  const args = `api, { createEffect, getOwner }, ${getPluginPostSource(url)}, ${JSON.stringify(SELECT_AGENT_COMMAND)}`;
  return [
    'import { createEffect, getOwner } from "solid-js";',
    `const run = ${runTuiPlugin};`,
    `export default { id: "huddle", tui: (api) => run(${args}) };`,
  ].join('\n');
}
