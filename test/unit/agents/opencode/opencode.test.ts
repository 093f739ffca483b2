import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { AgentHost, LaunchConfig } from '../../../../src/agents/contract';
import {
  buildResumeArguments,
  HOME_SCREEN,
  isInteractive,
  parseOpencodeArguments,
} from '../../../../src/agents/opencode/command-line';
import { buildConfigEnv, buildTuiEnv } from '../../../../src/agents/opencode/config';
import { configureServer } from '../../../../src/agents/opencode/endpoint';
import { OpencodeOutageTracker } from '../../../../src/agents/opencode/outage-tracker';
import { isPlanText } from '../../../../src/agents/opencode/request-specs';
import { handleEditRequest } from '../../../../src/agents/opencode/server-plugin';
import { readUsageLog } from '../../../../src/agents/opencode/usage';
import { formatArguments } from '../../../../src/agents/shared/flags';
import { createSandbox } from '../../../support/sandbox';

const splitWords = (line) => line.split(' ');
const parseArgs = (line) => parseOpencodeArguments(splitWords(`opencode ${line}`));

test.each([
  ['# Login page\n\n- Add `src/login.ts`\n- Test it', true],
  ['Here is what I would do.\n\n1. Add the route\n2. Test it', true],
  ['**Plan**\n\nRename the module, then fix its imports.', true],
  ['It listens on port 8417.', false],
  ['Two files use it:\n\n- a.ts\n- b.ts', false],
  ['Before I can plan:\n\n1. Which database?\n2. Which port?', false],
  ['It prints:\n\n```\n# plan\n1. one\n2. two\n```', false],
  ['@builder Please:\n\n1. Add the route\n2. Test it', false],
])('%j is a plan: %s', (reply, isPlan) => {
  expect(isPlanText(reply)).toBe(isPlan);
});

test("detects interactive invocations, and resumes without the first launch's flags", () => {
  const lines = ['--version', 'run hello', '--log-level INFO run', '--prompt run', 'src --agent plan'];
  expect(lines.map((line) => isInteractive(parseArgs(line)))).toEqual([false, false, false, true, true]);
  const line = '-s ses_old --fork -c --prompt=go -m a/b src';
  const getResumeWords = (conversation) =>
    formatArguments(buildResumeArguments(parseArgs(line), conversation));
  expect(getResumeWords(undefined)).toEqual(splitWords(line));
  expect(getResumeWords('ses_new')).toEqual(splitWords('--session=ses_new -m a/b src'));
  expect(getResumeWords(HOME_SCREEN)).toEqual(splitWords('-m a/b src'));
});

test("sets a password on every server, using the user's if there is one", async () => {
  const server = await configureServer([], { HTTP_PROXY: 'http://proxy.invalid', NO_PROXY: 'intranet' });
  expect(server.args).toEqual([`--port=${server.endpoint.port}`, '--hostname=127.0.0.1']);
  expect(server.endpoint.auth).toBe(`opencode:${server.env.OPENCODE_SERVER_PASSWORD}`);
  expect(server.env.NO_PROXY).toBe('intranet,127.0.0.1');
  expect(
    await configureServer(parseArgs('--port 4100 --hostname 0.0.0.0'), { OPENCODE_SERVER_PASSWORD: 'mine' }),
  ).toEqual({
    endpoint: { host: '127.0.0.1', port: 4100, auth: 'opencode:mine' },
    args: splitWords('--port=4100 --hostname 0.0.0.0'),
    env: { OPENCODE_SERVER_PASSWORD: 'mine' },
  });
  for (const line of ['--port 4100', '--mdns', '--hostname 0.0.0.0'])
    expect((await configureServer(parseArgs(line), { OPENCODE_SERVER_PASSWORD: '' })).endpoint.auth).toMatch(
      /^opencode:.{32}$/,
    );
});

test('ends a rate limit after a timeout once the user has interrupted the retries', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const metadata = {};
  const outage = new OpencodeOutageTracker({ reportMetadata: (changes) => Object.assign(metadata, changes) });
  const setStatus = (status) => outage.handleEvent({ type: 'session.status', properties: { status } });
  setStatus({ type: 'retry', message: 'Rate limit reached' });
  vi.runAllTimers();
  setStatus({ type: 'idle' });
  expect(metadata.unavailable).toEqual({ reason: 'rate limited' });
  vi.runAllTimers();
  expect(metadata.unavailable).toBeUndefined();
});

test("merges into the user's config, and names the variable of an invalid one", () => {
  const directory = createSandbox().project;
  const createLaunch = (env): Partial<LaunchConfig> => ({
    dataDirectory: directory,
    cwd: directory,
    briefing: '',
    bridgeArgv: ['bridge'],
    env,
  });
  const inline = '{ /* mine */ "mcp": { "docs": { "url": "http://a//b,}" } }, "permission": "ask", }';
  const { OPENCODE_CONFIG_CONTENT } = buildConfigEnv(createLaunch({ OPENCODE_CONFIG_CONTENT: inline }), {});
  expect(JSON.parse(OPENCODE_CONFIG_CONTENT)).toMatchObject({
    mcp: { docs: { url: 'http://a//b,}' }, huddle: { command: ['bridge', 'mcp'] } },
    permission: { '*': 'ask', 'huddle_*': 'allow' },
  });
  expect(() => buildConfigEnv(createLaunch({ OPENCODE_CONFIG_CONTENT: '{' }), {})).toThrow('CONFIG_CONTENT');

  writeFileSync(join(directory, 'mine.json'), '{ "theme": "nord", "plugin": [["./mine.js", {}]] }');
  const { OPENCODE_TUI_CONFIG } = buildTuiEnv(createLaunch({ OPENCODE_TUI_CONFIG: 'mine.json' }), '');
  expect(JSON.parse(readFileSync(OPENCODE_TUI_CONFIG, 'utf8'))).toEqual({
    theme: 'nord',
    plugin: [[join(directory, 'mine.js'), {}], expect.stringContaining('screen-plugin.js')],
  });
});

test("checks every file of a patch, including a move's destination", () => {
  const host: Partial<AgentHost> = {
    getEditRefusal: (path) => (path === '/repo/owned.ts' ? 'It has an owner.' : undefined),
  };
  const patchText = '*** Begin Patch\n*** Update File: free.ts\n*** Move to: owned.ts\n*** End Patch';
  expect(handleEditRequest(host, { directory: '/repo', patchText }).refusal).toBe('It has an owner.');
  expect(handleEditRequest(host, { directory: '/repo', filePath: 'free.ts' }).refusal).toBeUndefined();
});

test('ends a rate limit after a timeout once opencode has stopped retrying', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const reportedReasons = [];
  const outage = new OpencodeOutageTracker({
    reportMetadata: ({ unavailable }) => reportedReasons.push(unavailable?.reason),
  });
  outage.handleEvent({
    type: 'session.status',
    properties: { status: { message: 'Too Many Requests' } },
  });
  vi.runAllTimers();
  expect(reportedReasons).toEqual(['rate limited']);
  outage.handleEvent({ type: 'session.error', properties: { error: { data: { statusCode: 429 } } } });
  vi.runAllTimers();
  expect(reportedReasons).toEqual(['rate limited', undefined]);
});

test('reads an export, with reasoning as output and a price of 0 as unknown', async () => {
  const path = join(createSandbox().project, 'export.json');
  const tokens = { input: 900, output: 30, reasoning: 20, cache: { read: 100, write: 5 } };
  const info = { role: 'assistant', modelID: 'm', time: { created: 1 }, cost: 0, tokens };
  writeFileSync(path, JSON.stringify({ info: {}, messages: [{ info: { role: 'user' } }, { info }] }));
  const records = [];
  for await (const record of readUsageLog(path)) records.push(record);
  expect(records).toEqual([
    { key: expect.any(String), model: 'm', input: 900, output: 50, cacheRead: 100, cacheWrite: 5 },
  ]);
});
