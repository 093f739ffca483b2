const ERROR_STATUSES = { 401: 'UNAUTHENTICATED', 429: 'RESOURCE_EXHAUSTED' };
/** Gemini CLI retries any other 429 for as long as it lasts. */
const DAILY_QUOTA = {
  '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
  violations: [{ quotaId: 'RequestsPerDay' }],
};

/** Collects every string in `value`, so that assertions match unescaped text. */
function collectStrings(value) {
  if (typeof value === 'string') return [value];
  return Object.values(value ?? {}).flatMap(collectStrings);
}

function extractText(contents) {
  return contents
    .flatMap((content) => content?.parts ?? [])
    .flatMap(({ text, functionCall, functionResponse }) =>
      collectStrings([text, functionCall?.args, functionResponse?.response]),
    )
    .join('\n');
}

function createFunctionCall(reply) {
  if (reply.huddle) return { name: `mcp_huddle_${reply.huddle}`, args: reply.args };
  if (reply.shell) return { name: 'run_shell_command', args: { command: reply.shell } };
  if (reply.write) return { name: 'write_file', args: { file_path: reply.write, content: reply.text } };
  if (reply.question) {
    const options = reply.options.map((label) => ({ label, description: `Choose ${label}` }));
    const question = { question: reply.question, header: 'Question', type: 'choice', options };
    return { name: 'ask_user', args: { questions: [question] } };
  }
  return reply.tool && { name: reply.tool, args: reply.input };
}

/**
 * Additional options: `settings` is merged into the user's, and `isUntrusted` shows the trust dialog. Additional
 * reply: `{ calls }` makes parallel tool calls.
 */
export const gemini = {
  kind: 'gemini',
  /** Gemini CLI treats an Enter soon after a paste as a line break. */
  hasPasteGuard: true,

  prepareCommand(sandbox, url, { isPlanMode, requiresPermission, settings, isUntrusted } = {}) {
    sandbox.writeFile('home/.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
      privacy: { usageStatisticsEnabled: false },
      ...settings,
    });
    if (!isUntrusted)
      sandbox.writeFile('home/.gemini/trustedFolders.json', { [sandbox.rootDirectory]: 'TRUST_FOLDER' });
    const mode = isPlanMode ? 'plan' : requiresPermission ? 'default' : 'yolo';
    return `GEMINI_API_KEY=fake GOOGLE_GEMINI_BASE_URL=${url} gemini -m gemini-2.5-flash --approval-mode ${mode}`;
  },

  parseRequest(path, { contents, systemInstruction, tools = [] }) {
    if (!/:(streamG|g)enerateContent/.test(path)) return undefined;
    const isStreaming = path.includes(':stream');
    return {
      isSideRequest: !isStreaming,
      isStreaming,
      newText: extractText(contents.slice(contents.findLastIndex(({ role }) => role === 'model') + 1)),
      text: extractText([systemInstruction, ...contents]),
      tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
    };
  },

  expandReply(reply) {
    if (!reply.plan) return [reply];
    return [
      { write: 'plan.md', text: reply.plan },
      { tool: 'exit_plan_mode', input: { plan_filename: 'plan.md' } },
    ];
  },

  writeResponse(response, { isStreaming }, reply, { input, output, cacheRead }) {
    if (reply.status) {
      const error = {
        code: reply.status,
        message: 'Refused.',
        status: ERROR_STATUSES[reply.status],
        details: reply.status === 429 ? [DAILY_QUOTA] : [],
      };
      response.writeHead(reply.status, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));
      return;
    }
    const parts = (reply.calls ?? [reply]).map((part) =>
      createFunctionCall(part) ? { functionCall: createFunctionCall(part) } : { text: part.say },
    );
    const body = JSON.stringify({
      candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: input + cacheRead,
        cachedContentTokenCount: cacheRead,
        candidatesTokenCount: output - 10,
        thoughtsTokenCount: 10,
        totalTokenCount: input + cacheRead + output,
      },
    });
    response.writeHead(200, { 'content-type': isStreaming ? 'text/event-stream' : 'application/json' });
    response.end(isStreaming ? `data: ${body}\n\n` : body);
  },
};
