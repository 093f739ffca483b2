import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { quote } from 'shell-quote';
import { onTestFinished } from 'vitest';

const ERROR_TYPES = { 401: 'authentication_error', 429: 'rate_limit_error' };

function extractText(content) {
  if (typeof content === 'string') return content;
  return (content ?? []).map((block) => block.text ?? extractText(block.content)).join('\n');
}

function createContentBlock(reply) {
  const createToolUse = (name, input) => ({
    type: 'tool_use',
    id: `toolu_${randomUUID().slice(0, 8)}`,
    name,
    input,
  });
  if (reply.huddle) return createToolUse(`mcp__huddle__${reply.huddle}`, reply.args ?? {});
  if (reply.shell) return createToolUse('Bash', { command: reply.shell, timeout: 600_000 });
  if (reply.write) return createToolUse('Write', { file_path: reply.write, content: reply.text });
  if (reply.tool) return createToolUse(reply.tool, reply.input ?? {});
  if (!reply.question) return { type: 'text', text: reply.say };
  const options = reply.options.map((label) => ({ label, description: '' }));
  return createToolUse('AskUserQuestion', {
    questions: [{ question: reply.question, header: 'Question', options, multiSelect: false }],
  });
}

function createStreamEvents(model, block, { input, output, cacheRead, cacheWrite }) {
  const isText = block.type === 'text';
  const usage = {
    input_tokens: input,
    output_tokens: 1,
    cache_read_input_tokens: cacheRead,
    cache_creation_input_tokens: cacheWrite,
  };
  const message = {
    id: `msg_${randomUUID()}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [],
    usage,
  };
  const delta = isText
    ? { type: 'text_delta', text: block.text }
    : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
  return [
    { type: 'message_start', message },
    {
      type: 'content_block_start',
      index: 0,
      content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) },
    },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: isText ? 'end_turn' : 'tool_use' },
      usage: { output_tokens: output },
    },
    { type: 'message_stop' },
  ];
}

function buildMockEnv(url) {
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_AUTH_TOKEN: 'fake',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
  };
}

/**
 * Starts a proxy that forwards each request to the mock model of the pane named in its briefing, and sets it in
 * `sandbox.env`.
 */
export async function startModelProxy(sandbox, ...agents) {
  const server = createServer(async (incoming, response) => {
    const body = await readText(incoming).catch(() => '');
    const agent = agents.find(({ name }) => body.includes(`You are @${name}`));
    if (!agent) return response.writeHead(404).end();
    request(agent.model.url + incoming.url, { method: 'POST' }, (upstreamResponse) =>
      upstreamResponse.pipe(response.writeHead(upstreamResponse.statusCode, upstreamResponse.headers)),
    )
      .on('error', () => response.destroy())
      .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  Object.assign(sandbox.env, buildMockEnv(`http://127.0.0.1:${server.address().port}`));
}

/** The Messages API. Like some gateways, it sends no request-id header. */
export const claude = {
  kind: 'claude',
  reportsCacheWrites: true,

  /**
   * Additional options: `settings` for `--settings`, `env`, `args` (appended last), and `isUntrusted` to show the
   * trust dialog.
   */
  prepareCommand(
    sandbox,
    url,
    { isPlanMode, requiresPermission, settings, env, args = [], isUntrusted } = {},
  ) {
    if (!existsSync(sandbox.getPath('home/.claude.json'))) {
      // Trust is inherited by every subdirectory of the sandbox, including worktrees.
      const trustedDirectories = isUntrusted ? [] : [sandbox.rootDirectory, sandbox.project];
      const projects = Object.fromEntries(
        trustedDirectories.map((folder) => [folder, { hasTrustDialogAccepted: true }]),
      );
      sandbox.writeFile('home/.claude.json', { hasCompletedOnboarding: true, projects });
    }
    const variables = { ...buildMockEnv(url), ...env };
    const file = sandbox.writeFile(`claude-${new URL(url).port}.json`, {
      // Auto mode asks the model about each tool call, which a mock cannot answer.
      useAutoModeDuringPlan: false,
      permissions: { allow: requiresPermission ? [] : ['Bash', 'Edit', 'Write'] },
      ...settings,
    });
    return [
      ...Object.entries(variables).flatMap(([name, value]) => (value ? `${name}=${quote([value])}` : [])),
      quote(['claude', '--settings', file, '--permission-mode', isPlanMode ? 'plan' : 'manual', ...args]),
    ].join(' ');
  },

  parseRequest(path, { system, messages, tools = [] }) {
    if (new URL(path, 'http://mock').pathname !== '/v1/messages') return undefined;
    const texts = messages.map(({ content }) => extractText(content));
    return {
      isSideRequest: tools.length === 0,
      newText: texts.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1).join('\n'),
      text: [extractText(system), ...texts].join('\n'),
      tools: tools.map(({ name }) => name),
    };
  },

  /** A plan goes into the file that plan mode names, and is then submitted. */
  expandReply(reply, { text }) {
    if (!reply.plan) return [reply];
    const file = text.match(/\/\S+\/plans\/[\w-]+\.md/g)?.at(-1);
    return [{ write: file, text: reply.plan }, { tool: 'ExitPlanMode' }];
  },

  writeResponse(response, { body }, reply, usage) {
    if (reply.status) {
      const error = { type: ERROR_TYPES[reply.status] ?? 'api_error', message: 'Mock error.' };
      response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
      return response.end(JSON.stringify({ type: 'error', error }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });
    for (const event of createStreamEvents(body.model, createContentBlock(reply), usage))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  },
};
