import type { Socket } from 'node:net';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { version } from '../../package.json';
import { ACTIONS } from '../actions';
import { type Action, runAction } from '../actions/action';
import { describeError, UserError } from '../lib/errors';
import type { Pane } from '../panes/pane';
import type { TuiServices } from '../tui/actions/view-action';

function describeTool({ tool, args }: Action): Tool[] {
  if (!tool) return [];
  const { $schema, ...inputSchema } = z.toJSONSchema(args, { io: 'input' });
  return [
    {
      name: tool.name,
      description: tool.description,
      inputSchema: inputSchema as Tool['inputSchema'],
      // No tool touches the user's files. Without this hint, plan modes ask permission for each call.
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
  ];
}

/** Serves `pane` the actions that are offered to it as MCP tools. */
export async function serveMcp(services: TuiServices, pane: Pane, socket: Socket): Promise<void> {
  const server = new Server({ name: 'huddle', version }, { capabilities: { tools: {} } });
  const listOfferedActions = (): Action[] =>
    ACTIONS.filter(({ tool }) => tool && (tool.isOffered?.(pane, services) ?? true));

  server.setRequestHandler(ListToolsRequestSchema, () => {
    setImmediate(() => pane.session?.onToolsListed?.());
    return { tools: listOfferedActions().flatMap(describeTool) };
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    try {
      const action = listOfferedActions().find(({ tool }) => tool?.name === params.name);
      if (!action) throw new UserError(`This pane has no tool called ${params.name}.`);
      const call = { caller: { kind: 'pane', pane }, signal, emit() {} } as const;
      const result = await runAction(services, action, params.arguments, call);
      const text =
        action.tool?.formatResult?.(result) ?? (typeof result === 'string' ? result : JSON.stringify(result));
      return { content: [{ type: 'text', text }] };
    } catch (error) {
      if (!(error instanceof UserError)) services.log(`${params.name} failed: ${(error as Error).stack}`);
      return { isError: true, content: [{ type: 'text', text: describeError(error) }] };
    }
  });
  socket.once('close', () => void server.close());
  await server.connect(new StdioServerTransport(socket, socket));
  socket.resume();
}
