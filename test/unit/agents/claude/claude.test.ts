import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ClaudeAccountMonitor } from '../../../../src/agents/claude/account-monitor';
import {
  buildArgv,
  buildResumeCommandLine,
  isInteractive,
  parseCommandLine,
} from '../../../../src/agents/claude/command-line';
import { ClaudeHook } from '../../../../src/agents/claude/hooks';
import { decidePermissionRequest } from '../../../../src/agents/claude/permission-decisions';
import { escapeMentions, splitText } from '../../../../src/agents/claude/prompt-text';
import { ClaudeReceiptTracker, getFileMarker } from '../../../../src/agents/claude/receipt-tracker';
import { readInputBox, readPermissionMode } from '../../../../src/agents/claude/screen';
import { loadEffectiveSettings } from '../../../../src/agents/claude/settings';
import { parseTranscriptEntry } from '../../../../src/agents/claude/transcript-entry';
import { readUsageLog } from '../../../../src/agents/claude/usage';
import { ClaudeUsageTracker } from '../../../../src/agents/claude/usage-tracker';
import type { AgentHost } from '../../../../src/agents/contract';
import { createSandbox } from '../../../support/sandbox';

const USAGE_CASES = fileURLToPath(new URL('../../../../../shared/data/usage', import.meta.url));

function createRecordingHost() {
  const metadata = {};
  const host: Partial<AgentHost> = {
    acknowledgeDelivery: vi.fn(),
    failInFlightMessages: vi.fn(),
    recordUsage: vi.fn(),
    scheduleDelivery() {},
    reportMetadata: (changes) => Object.assign(metadata, changes),
  };
  return { host, metadata };
}

function installFakeTimers() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
}

describe('the command line', () => {
  const parseLine = (line) => parseCommandLine(line.split(' '));

  test.each([
    [
      'claude hello --add-dir a b',
      'claude --add-dir a b --ours -- hello',
      'claude --add-dir a b --resume ID',
    ],
    ['claude -c --verbose hello', 'claude -c --verbose --ours -- hello', 'claude --verbose --resume ID'],
    ['claude -r old --model=m -- -x', 'claude -r old --model=m --ours -- -x', 'claude --model=m --resume ID'],
    ['npx -y claude@2 -w tree', 'npx -y claude@2 -w tree --ours', 'npx -y claude@2 --resume ID'],
    ['sh wrap.sh --resume', 'sh wrap.sh --resume --ours', 'sh wrap.sh --resume ID'],
    [
      'wrap --add-dir /x/claude b',
      'wrap --add-dir /x/claude b --ours',
      'wrap --add-dir /x/claude b --resume ID',
    ],
  ])('%s', (line, first, resumed) => {
    expect(buildArgv(parseLine(line), ['--ours']).join(' ')).toBe(first);
    expect(buildArgv(buildResumeCommandLine(parseLine(line), 'ID'), []).join(' ')).toBe(resumed);
  });

  test('distinguishes interactive from non-interactive invocations', () => {
    const lines = [
      'claude mcp list',
      'claude --model m -p hi',
      'claude -v',
      'claude --name mcp',
      'claude -- -p',
    ];
    expect(lines.map((line) => isInteractive(parseLine(line)))).toEqual([false, false, false, true, true]);
  });
});

test.each([
  ['empty', ['──── a ─', '❯ ‸', '────────', '  footer'], ''],
  ['a placeholder under the caret', ['──── a ─', '❯ ‸T«ry this»', '────────'], ''],
  ['one letter under the caret', ['──── a ─', '❯ ‸T', '────────'], 'T'],
  ['a draft below an empty line', ['──── a ─', '❯ ‸', '  more', '────────'], 'more'],
  ['scrolled, in a low pane', ['─── ↑ 9 more ── a ─', '  word‸'], 'word'],
  ['under a title that fills the rule', [' a long title… ─', '❯ ‸'], ''],
  ['a shell command', ['──── a ─', '! ‸', '────────'], undefined],
  ['the caret in the footer', ['──── a ─', '❯ ', '────────', '  select', '‸❯ ● main'], undefined],
  ["a teammate's box", ['──── @mate ─', '❯ ‸', '────────'], undefined],
  ["a subagent's box", ['──── Look ─', '❯ ‸M«essage @Explore…»', '────────'], undefined],
  ['a dialog', ['────────', ' Proceed?', ' ‸❯ 1. Yes', '──── a ─'], undefined],
])('the input box: %s', (_name, lines, expected) => {
  const row = lines.findIndex((line) => line.includes('‸'));
  const rows = lines.map((line) => ({
    text: line.replace(/[‸«»]/g, ''),
    undimmed: line.replace(/‸|«.*»/g, ''),
  }));
  expect(readInputBox(rows, { row, col: lines[row].indexOf('‸') })).toBe(expected);
});

test.each([
  ['⏵⏵ auto mode on (shift+tab to cycle)', 'auto'],
  ['►► bypass permissions on (shift+tab to cycle)', 'bypassPermissions'],
  ['⏸ plan mode on', 'plan'],
  ['⏸ manual mode on · ctrl+t to hide tasks', 'default'],
  ['❯ project on main', undefined],
])('the footer "%s" shows the mode %s', (footer, mode) => {
  expect(readPermissionMode(['────', '❯', '────', `  ${footer}`].map((text) => ({ text })))).toBe(mode);
});

test.each([
  [undefined, 'refuse', undefined, 'refuse'],
  ['refuse', 'accept', undefined, 'refuse'],
  ['refuse', undefined, 'accept', 'accept'],
  [undefined, 'accept', undefined, undefined],
])(
  "inbound %s in the user's settings, %s in the project's and %s in the flag's is %s",
  (user, project, flag, expected) => {
    const sandbox = createSandbox();
    sandbox.writeFile('home/.claude/settings.json', { crossSessionInbound: user });
    sandbox.writeFile('project/.claude/settings.json', { crossSessionInbound: project });
    const line = parseCommandLine(['claude', '--settings', JSON.stringify({ crossSessionInbound: flag })]);
    expect(loadEffectiveSettings({ cwd: sandbox.project, env: sandbox.env }, line).crossSessionInbound).toBe(
      expected,
    );
  },
);

test('escapes only the mentions that Claude Code would act on', () => {
  const text = '@a.txt, @"b c" @a.txt#L2 @agent-x @db:rows me@a.txt @builder: hi @scope/package @';
  expect(escapeMentions(text, (path) => ['a.txt', 'b c'].includes(path))).toBe(
    '\\@a.txt, \\@"b c" \\@a.txt#L2 \\@agent-x \\@db:rows me@a.txt @builder: hi @scope/package @',
  );
});

test('splitText preserves the text and splits no character', async () => {
  const texts = fc.string({ unit: fc.constantFrom('a', '\n', '😀'), maxLength: 200, size: 'max' });
  const property = fc.property(texts, fc.integer({ min: 2, max: 40 }), (text, size) => {
    const parts = splitText(text, size);
    expect(parts.join('')).toBe(text);
    expect(parts.every((part) => part.length <= size && part.isWellFormed())).toBe(true);
  });
  await fc.assert(property, { seed: 1 });
});

test('a typed line is acknowledged only with all of its files, and never from a queue row or a tool result', () => {
  const { host } = createRecordingHost();
  const receipts = new ClaudeReceiptTracker(host);
  const suffix = '[m1:0123456789ab]';
  const createFileRow = (filename, truncated) => ({
    type: 'attachment',
    attachment: { type: 'file', filename, truncated },
  });
  const handleRows = (...rows) => {
    for (const entry of rows.flatMap((row) => parseTranscriptEntry(row) ?? [])) receipts.handleEntry(entry);
  };
  handleRows(
    { type: 'queue-operation', operation: 'enqueue', content: suffix },
    { type: 'user', message: { content: [{ type: 'tool_result', content: suffix }] } },
  );
  receipts.expectAttachments(suffix, [['/one.md', '/two.md'].map(getFileMarker)]);
  handleRows(
    { type: 'user', message: { content: `Build @/one.md @/two.md ${suffix}` } },
    createFileRow('/one.md'),
    createFileRow('/two.md', true),
  );
  expect(host.acknowledgeDelivery).not.toHaveBeenCalled();
  handleRows(createFileRow('/two.md'));
  expect(host.acknowledgeDelivery).toHaveBeenCalledExactlyOnceWith(
    expect.stringContaining(suffix),
    expect.any(String),
  );
});

test('"always" names all that it grants, and hands back those very rules', async () => {
  const rules = [{ toolName: 'Bash', ruleContent: 'npm test *' }];
  const suggestions = [{ type: 'addRules', behavior: 'allow', rules, destination: 'localSettings' }];
  const call = {
    tool_name: 'Bash',
    tool_input: { command: 'npm test' },
    permission_suggestions: suggestions,
  };
  const hook = ClaudeHook.parse({
    hook_event_name: '',
    session_id: '',
    transcript_path: '',
    cwd: '',
    ...call,
  });
  const requestAnswer = vi.fn(async () => ({ verdict: 'approve', choices: ['always'] }));
  expect(await decidePermissionRequest(hook, requestAnswer)).toEqual({
    behavior: 'allow',
    updatedPermissions: suggestions,
  });
  expect(requestAnswer.mock.calls[0][0].choices[1].label).toBe('Yes, and allow Bash(npm test *) from now on');
});

test('a rate limit ends after a minute, or when the exhausted quota resets', () => {
  installFakeTimers();
  const { host, metadata } = createRecordingHost();
  const account = new ClaudeAccountMonitor(host);
  for (const [usedPercent, durationMs] of [
    [50, 60_000],
    [100, 3_600_000],
  ]) {
    const quotas = [{ window: '5h', usedPercent, resetsAt: Date.now() + 3_600_000 }];
    account.onFailure('rate_limit');
    vi.advanceTimersByTime(1000);
    account.onQuotas(quotas);
    vi.advanceTimersByTime(durationMs - 1001);
    expect(metadata.unavailable.reason).toBe('rate limited');
    vi.advanceTimersByTime(1);
    expect(metadata.unavailable).toBeUndefined();
  }
});

test('without telemetry, transcript usage is recorded once, as a lower bound', () => {
  installFakeTimers();
  const { host, metadata } = createRecordingHost();
  const meter = new ClaudeUsageTracker(host, false);
  meter.recordTranscriptUsage([{ key: 'row' }]);
  vi.runAllTimers();
  meter.recordTelemetryUsage([{ key: 'event' }]);
  expect(host.recordUsage.mock.calls).toEqual([[[{ key: 'row' }]]]);
  expect(metadata.metering.lowerBound).toContain('does not reach huddle');
});

test.for(['claude-short', 'claude-streamed-subagent', 'claude-subagents-and-compaction'])(
  "the logs of %s match ccusage's totals",
  async (name, { skip }) => {
    const directory = join(USAGE_CASES, name);
    skip(!existsSync(directory), 'the shared usage data is absent');
    const largest = new Map();
    for (const file of readdirSync(directory, { recursive: true }).filter((name) => name.endsWith('.jsonl')))
      for await (const record of readUsageLog(join(directory, file)))
        if (record.output >= (largest.get(record.key)?.output ?? 0)) largest.set(record.key, record);
    const sumField = (field) => [...largest.values()].reduce((total, record) => total + record[field], 0);
    expect(JSON.parse(readFileSync(join(directory, 'ccusage.json'), 'utf8')).totals).toMatchObject({
      inputTokens: sumField('input'),
      outputTokens: sumField('output'),
      cacheReadTokens: sumField('cacheRead'),
      cacheCreationTokens: sumField('cacheWrite'),
    });
  },
);
