import { randomUUID } from 'node:crypto';

/** With these variables, opencode makes no network request except to its model. */
const OFFLINE_ENV = [
  'OPENCODE_DISABLE_AUTOUPDATE=1',
  'OPENCODE_DISABLE_MODELS_FETCH=1',
  'OPENCODE_DISABLE_LSP_DOWNLOAD=1',
  'OPENCODE_DISABLE_DEFAULT_PLUGINS=1',
  'npm_config_offline=true',
];

const ERROR_MESSAGES = { 401: 'Incorrect API key provided', 429: 'Rate limit reached' };

function extractText({ content }) {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');
}

function createToolCall(reply) {
  if (reply.huddle) return [`huddle_${reply.huddle}`, reply.args ?? {}];
  if (reply.shell) return ['bash', { command: reply.shell, description: 'Run a command' }];
  if (reply.write) return ['write', { filePath: reply.write, content: reply.text }];
  if (reply.question) {
    const options = reply.options.map((label) => ({ label, description: '' }));
    return ['question', { questions: [{ question: reply.question, header: 'Question', options }] }];
  }
  return reply.tool && [reply.tool, reply.input ?? {}];
}

/** opencode, on OpenAI's chat completions. The option `config` adds to the user's config. */
export const opencode = {
  kind: 'opencode',
  interruptKeyCount: 2,

  prepareCommand(sandbox, url, { isPlanMode, requiresPermission, config } = {}) {
    // Simulates the plugin package that opencode installs on its first start with a network.
    sandbox.writeFile('home/.config/opencode/node_modules/@opencode-ai/plugin/package.json', {});
    const lockFile = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
    sandbox.writeFile('home/.config/opencode/package-lock.json', lockFile);
    const limit = { context: 200_000, output: 8000 };
    const file = sandbox.writeFile(`opencode-${new URL(url).port}.json`, {
      model: 'mock/first',
      share: 'disabled',
      enabled_providers: ['mock'],
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: 'fake' },
          models: { first: { limit }, second: { limit } },
        },
      },
      permission: { external_directory: 'allow', ...(requiresPermission && { bash: 'ask', edit: 'ask' }) },
      ...config,
    });
    return [
      ...OFFLINE_ENV,
      `OPENCODE_CONFIG=${file}`,
      'opencode',
      ...(isPlanMode ? ['--agent plan'] : []),
    ].join(' ');
  },

  parseRequest(path, { messages, tools = [] }) {
    if (path !== '/v1/chat/completions') return undefined;
    const newText = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    return {
      isSideRequest: extractText(messages[0]).includes('You are a title generator'),
      newText: newText
        .filter(({ role }) => role !== 'system')
        .map(extractText)
        .join('\n'),
      text: messages.map(extractText).join('\n'),
      tools: tools.map((tool) => tool.function.name),
    };
  },

  /** A plan is the last message, or in the experimental plan mode a file and a call. */
  expandReply(reply, { tools, text }) {
    if (!reply.plan) return [reply];
    if (!tools.includes('plan_exit')) return [{ say: reply.plan }];
    return [{ write: text.match(/\/\S+\/plans\/\S+\.md/)[0], text: reply.plan }, { tool: 'plan_exit' }];
  },

  writeResponse(response, _request, reply, { input, output, cacheRead }) {
    if (reply.status) {
      const error = { message: ERROR_MESSAGES[reply.status] ?? 'The mock failed' };
      response.writeHead(reply.status, { 'content-type': 'application/json' });
      return response.end(JSON.stringify({ error }));
    }
    const [name, args] = createToolCall(reply) || [];
    const call = { index: 0, id: randomUUID(), function: { name, arguments: JSON.stringify(args) } };
    const chunks = [
      { choices: [{ delta: name ? { tool_calls: [call] } : { content: reply.say } }] },
      {
        choices: [{ delta: {}, finish_reason: name ? 'tool_calls' : 'stop' }],
        usage: {
          prompt_tokens: input + cacheRead,
          prompt_tokens_details: { cached_tokens: cacheRead },
          completion_tokens: output,
          completion_tokens_details: { reasoning_tokens: 10 },
        },
      },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('')}data: [DONE]\n\n`);
  },
};
