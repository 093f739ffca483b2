import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  buildAllowlistFlags,
  buildResumeArguments,
  isInteractive,
  parseCommandLine,
} from '../../../../src/agents/gemini/command-line';
import { escapePrompt } from '../../../../src/agents/gemini/escaping';
import { readUsageLog } from '../../../../src/agents/gemini/log-entries';
import { installPolicy } from '../../../../src/agents/gemini/policy';
import { buildDialogRequest } from '../../../../src/agents/gemini/request-specs';
import { getScreenState, parseFooter } from '../../../../src/agents/gemini/screen';
import { formatArguments } from '../../../../src/agents/shared/flags';
import { createSandbox, ROOT } from '../../../support/sandbox';

const SAMPLE_DIRECTORY = join(ROOT, '../shared/data/usage/gemini-json');

describe('the command line', () => {
  const splitWords = (line) => line.split(' ');
  const parseArgs = (line) => parseCommandLine(splitWords(`gemini ${line}`)).args;

  test.each(['--version', '-p hello', '--prompt=hello', 'mcp list', '-d extensions list', '--list-sessions'])(
    '%s is not interactive',
    (line) => expect(isInteractive(parseArgs(line))).toBe(false),
  );

  test.each(['-y', '-i mcp', '-e skills', 'fix mcp', '-- -p'])('%s is interactive', (line) =>
    expect(isInteractive(parseArgs(line))).toBe(true),
  );

  test.each([
    ['-m pro fix it -y', '-m pro -y'],
    ['-i hello --session-id one', ''],
    ['--resume -y', '-y'],
    ['-r 3 --policy p -- -hello', '--policy p'],
  ])('resuming drops the first prompt and session of: %s', (line, expected) => {
    expect(formatArguments(buildResumeArguments(parseArgs(line), 'id')).join(' ')).toBe(
      `${expected} --resume=id`.trim(),
    );
  });

  test("a wrapper's arguments are part of the program", () => {
    expect(parseCommandLine(splitWords('npx -y @google/gemini-cli hello')).args).toEqual(['hello']);
    expect(parseCommandLine(splitWords('ask -m gemini-2.5-pro')).program).toEqual(['ask']);
  });

  test("huddle is added to the user's allowlists, except with -e none", () => {
    expect(buildAllowlistFlags(parseArgs('-e own --allowed-mcp-server-names=own'))).toHaveLength(2);
    expect(buildAllowlistFlags(parseArgs('-e none'))).toEqual([]);
  });

  test("huddle's policy never overrides the user's", () => {
    const directory = createSandbox().project;
    mkdirSync(join(directory, '.gemini'));
    function getPolicyFlags(settings, argv = ['gemini'], readOnly = false) {
      writeFileSync(join(directory, '.gemini/settings.json'), JSON.stringify(settings));
      return installPolicy({
        argv,
        dataDirectory: directory,
        cwd: directory,
        env: { HOME: directory },
        readOnly,
      })
        .join(' ')
        .replaceAll(directory, '');
    }
    const both = { policyPaths: [], adminPolicyPaths: [] };
    expect(getPolicyFlags({})).toBe('--policy=/.gemini/policies --policy=/gemini-policy.toml');
    expect(getPolicyFlags(both, splitWords('gemini --policy own'))).toBe('--policy=/gemini-policy.toml');
    expect(getPolicyFlags({ policyPaths: [] })).toBe('--admin-policy=/gemini-policy.toml');
    expect(getPolicyFlags(both)).toBe('');
    expect(() => getPolicyFlags(both, ['gemini'], true)).toThrow('cannot be made read-only');
  });
});

describe('the screen', () => {
  const createScreenRows = (row) => [
    ' > an earlier prompt',
    '✦ A reply',
    '────────',
    ' plan Shift+Tab',
    '▄▄▄▄',
    row,
    '▀▀▀▀',
    ' workspace',
  ];
  const plan = [
    ' > plan it',
    '╭────╮',
    '│  1. Yes, a step │',
    '│ ● 1.  Yes, automatically │',
    '│   2.  Yes, manually │',
    '│   3.  Type your feedback │',
    '╰────╯',
  ];

  test.each([
    [' >   Type your message or @path/to/file', ''],
    [' *   Type your message', ''],
    [" >   Press 'Esc' for NORMAL mode.", ''],
    [' > Type your message', 'Type your message'],
    [' >', '\n'],
    [' !   Type your shell command', undefined],
    [" >   Press 'i' for INSERT mode.", undefined],
    [' (r:)   Type your message', undefined],
  ])('the input box %j holds %j', (row, draft) => {
    expect(parseFooter(createScreenRows(row))).toMatchObject({ kind: 'input', draft, mode: 'plan mode' });
  });

  test('a draft is read to its last row, even when it is taller than the pane', () => {
    expect(parseFooter([' > first', '   last.', '▀▀▀▀', ' workspace']).draft).toContain('last.');
    expect(parseFooter(['   its last', '', '   rows', '▀▀▀▀', ' workspace']).draft).toContain('rows');
  });

  test("a dialog's options are not the list in its text, and the default grants least", () => {
    const getChoices = (rows) =>
      buildDialogRequest({ plan: { text: '# Plan' } }, parseFooter(rows).options).choices;
    expect(getChoices(plan).map(({ id, isDefault }) => [id, isDefault])).toEqual([
      ['1', undefined],
      ['2', true],
    ]);
    expect(getChoices(plan.slice(0, 4))).toEqual(getChoices(plan));
    expect(getChoices(['│ ● 1. Allow once │'])).toEqual([]);
  });

  test('the screen, not the title, determines whether a dialog is open', () => {
    expect(getScreenState('◇  Ready', parseFooter(plan))).toBe('blocked');
    expect(getScreenState('✋  Action Required', parseFooter(createScreenRows(' >')))).toBe('working');
    expect(getScreenState('◇  Ready', parseFooter(['']))).toBe('unknown');
  });
});

test('an @ is escaped only where Gemini CLI would parse a file reference', () => {
  expect(escapePrompt('@a.txt x@y.z @"a b" \\@done 3 @ 4 @, @.')).toBe(
    '\\@a.txt x\\@y.z \\@"a b" \\@done 3 @ 4 @, @.',
  );
});

describe('a log', () => {
  async function sumLogUsage(path) {
    const records = new Map();
    for await (const record of readUsageLog(path)) records.set(record.key, record);
    const sumField = (field) => [...records.values()].reduce((total, record) => total + record[field], 0);
    return { input: sumField('input'), output: sumField('output'), cacheRead: sumField('cacheRead') };
  }

  test('counts a repeated message once, and skips unknown and truncated lines', async () => {
    const message = { id: 'a', type: 'gemini', tokens: { input: 100, cached: 60, output: 5, thoughts: 2 } };
    const path = join(createSandbox().project, 'session.jsonl');
    const lines = [
      message,
      { $set: { messages: [message] } },
      message,
      { id: 'b', type: 'gemini', tokens: null },
    ];
    writeFileSync(path, `${lines.map((line) => JSON.stringify(line)).join('\n')}\n{"id":"c","tokens":{"inp`);
    expect(await sumLogUsage(path)).toEqual({ input: 40, output: 7, cacheRead: 60 });
  });

  test("of the older format matches ccusage's totals", async ({ skip }) => {
    skip(!existsSync(SAMPLE_DIRECTORY), `${SAMPLE_DIRECTORY} is absent`);
    const { totals } = JSON.parse(readFileSync(join(SAMPLE_DIRECTORY, 'ccusage.json'), 'utf8'));
    const { input, output, cacheRead } = await sumLogUsage(
      join(SAMPLE_DIRECTORY, 'tmp/project/chats/session-sample.json'),
    );
    expect([input, cacheRead, input + output + cacheRead]).toEqual([
      totals.inputTokens,
      totals.cacheReadTokens,
      totals.totalTokens,
    ]);
  });
});
