import { randomUUID } from 'node:crypto';

const buildConfig = (sandbox) => `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
[analytics]
enabled = false
[model_providers.mock]
name = "mock"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[projects.${JSON.stringify(sandbox.project)}]
trust_level = "trusted"
`;

function extractText({ content, output, arguments: args, input }) {
  const value = content ?? output ?? args ?? input ?? '';
  return typeof value === 'string' ? value : value.map(({ text }) => text ?? '').join('\n');
}

const isModelOutput = ({ role, type }) => role === 'assistant' || /_call$/.test(type);

function createFunctionCall(tool, args) {
  const [name, namespace] = tool.split('.').reverse();
  return { type: 'function_call', call_id: randomUUID(), name, namespace, arguments: JSON.stringify(args) };
}

function createMessage(text) {
  return { type: 'message', role: 'assistant', id: randomUUID(), content: [{ type: 'output_text', text }] };
}

function createPatchCommand(path, text) {
  const lines = text.replace(/\n$/, '').replace(/^/gm, '+');
  return `apply_patch <<'PATCH'\n*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch\nPATCH`;
}

function createOutputItem(reply, request) {
  if (reply.huddle) return createFunctionCall(`mcp__huddle.${reply.huddle}`, reply.args ?? {});
  if (reply.tool) return createFunctionCall(reply.tool, reply.input);
  if (reply.write)
    return createFunctionCall('exec_command', { cmd: createPatchCommand(reply.write, reply.text ?? '') });
  if (reply.plan) return createMessage(`<proposed_plan>\n${reply.plan}\n</proposed_plan>`);
  if (reply.shell) {
    // A model asks to leave a read-only sandbox; Codex does not ask by itself.
    const isReadOnly = request.text.includes('`sandbox_mode` is `read-only`');
    const canEscalate = isReadOnly && !request.text.includes('Approval policy is currently never');
    const escalation = canEscalate && {
      sandbox_permissions: 'require_escalated',
      justification: 'It may write.',
    };
    return createFunctionCall('exec_command', {
      cmd: reply.shell,
      login: false,
      yield_time_ms: 30_000,
      ...escalation,
    });
  }
  if (reply.question) {
    const options = reply.options.map((label) => ({ label, description: `Take ${label}.` }));
    return createFunctionCall('message_user.request_user_input', {
      questions: [{ id: 'first', header: 'Choice', question: reply.question, options }],
    });
  }
  return createMessage(reply.say);
}

export const codex = {
  kind: 'codex',

  prepareCommand(sandbox, url, { requiresPermission, isPlanMode } = {}) {
    sandbox.writeFile('home/.codex/config.toml', buildConfig(sandbox));
    sandbox.env.MOCK_KEY = 'sk-fake';
    const permissions = requiresPermission ? '-s read-only -a on-request' : '-s danger-full-access -a never';
    return `codex -c model_providers.mock.base_url=${url}/v1 ${permissions}${isPlanMode ? ' /plan' : ''}`;
  },

  parseRequest(path, { input, instructions = '', tools = [], text }) {
    if (path !== '/v1/responses') return undefined;
    return {
      isSideRequest: text?.format !== undefined,
      newText: input
        .slice(input.findLastIndex(isModelOutput) + 1)
        .map(extractText)
        .join('\n'),
      text: [instructions, ...input.map(extractText)].join('\n'),
      tools: tools.flatMap(
        ({ name, type, tools }) => tools?.map((tool) => `${name}.${tool.name}`) ?? name ?? type,
      ),
    };
  },

  writeResponse(response, request, reply, { input, output, cacheRead }) {
    if (reply.status) {
      const type = reply.status === 429 ? 'usage_limit_reached' : 'mock_error';
      response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
      return response.end(JSON.stringify({ error: { type, message: 'Mock failure.', ...reply.error } }));
    }
    const id = `resp_${randomUUID()}`;
    const usage = {
      input_tokens: input + cacheRead,
      input_tokens_details: { cached_tokens: cacheRead },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 10 },
      total_tokens: input + cacheRead + output,
    };
    const item = request.isSideRequest
      ? createMessage(JSON.stringify({ title: reply.say }))
      : createOutputItem(reply, request);
    const events = [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  },
};
