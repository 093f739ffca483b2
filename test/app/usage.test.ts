import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createSandbox, ROOT } from '../support/sandbox';
import { ESCAPE } from '../support/user-terminal';
import { startScriptedTeam } from './support/scripted-team';

const SAMPLES_DIRECTORY = join(ROOT, '../shared/data/usage');

const createUsageStep = (key, model, input, overrides = {}) => ({
  tell: {
    event: 'usage',
    records: [{ key, model, input, output: 0, cacheRead: 0, cacheWrite: 0, ...overrides }],
  },
});
const createMetadataStep = (metadata) => ({ tell: { event: 'metadata', metadata } });
const findModelTotals = (pane, name) => pane.models.find(({ model }) => model === name);

test('usage is counted once, priced or marked unpriced, and persists after its pane and the server stop', async () => {
  const resetsAt = Date.now() + 2.5 * 3_600_000;
  const { sandbox, screen, sendAsUser } = await startScriptedTeam({
    api: [
      {
        when: 'go',
        steps: [
          createUsageStep('a', 'claude-sonnet-4-5', 10),
          createUsageStep('a', 'claude-sonnet-4-5', 100_000, { cacheRead: 50_000 }),
          createMetadataStep({ quotas: [{ window: '5h', usedPercent: 91, resetsAt }] }),
          { say: '@web over to you' },
        ],
      },
    ],
    web: [
      {
        when: 'over to you',
        steps: [
          createMetadataStep({ metering: { lowerBound: 'no titles' } }),
          createUsageStep('a', '=local', 2_000_000),
        ],
      },
    ],
  });
  await sendAsUser('api', 'go');
  const [api, web] = await sandbox.waitForRows('usage', (rows) => rows[1].unpriced.length > 0 && rows);
  expect(findModelTotals(api, 'claude-sonnet-4-5')).toMatchObject({
    input: 100_000,
    total: 150_000,
    costUsd: 0.315,
  });
  expect(findModelTotals(web, '=local')).toMatchObject({ input: 2_000_000, costUsd: null });
  await screen.waitForText(
    / 106k tok \+ 50k cached · ~\$0\.38 · context 2% \S+ ! 5h quota 91%.* ≥2M tok · ≥\$0\.03/,
  );

  screen.typeAfterPrefix('u');
  await screen.waitForText(
    /@api[\s\S]*claude-sonnet-4-5 +100k +0 +50k +0 +~\$0\.3[12][\s\S]*=local +2M +0 +0 +0 +\$\?/,
  );
  await screen.waitForText(/scripted 5h quota .* 91% +resets \d\d:\d\d, in 2h/);
  await screen.waitForText(/m1 @script → @api: go +2M/);
  await screen.waitForText('web is a lower bound: no titles');
  sandbox.writeFile('huddle/config.yaml', { prices: { '=lo*': { input: 1, output: 2 } } });
  await screen.waitForText(/=local +2M +0 +0 +0 +~\$2\.00/);
  expect((await sandbox.runHuddle(['usage', '--by', 'model', '--csv'])).stdout).toContain(
    "web,'=local,2000000,0,0,0,2000000,2,no titles,",
  );
  expect(await sandbox.runJson('usage', '--by', 'thread')).toMatchObject([
    { thread: 'm1', total: web.total },
  ]);

  screen.type(ESCAPE);
  screen.typeAfterPrefix('x');
  await screen.waitForText(/Close.*api/);
  screen.type('y');
  await sandbox.waitForRows('ls', (panes) => panes.length === 1);
  await screen.waitForText('≥2.11M tok · ≥$2.41');
  await sandbox.killServers();
  const expectedRows = [
    { name: 'web', total: web.total, lowerBound: 'no titles', closed: false },
    { name: 'api', total: api.total, costUsd: api.costUsd, closed: true },
  ];
  expect(await sandbox.runJson('usage')).toMatchObject(expectedRows);

  await sandbox.startPanes();
  await sandbox.runHuddle(['down']);
  await sandbox.startPanes('shell=sh');
  expect(await sandbox.runJson('usage')).toMatchObject([{ name: 'shell', total: null, costUsd: null }]);
  expect((await sandbox.runHuddle(['usage', '--all'])).stdout).toMatch(
    /shell +\? .*\$\?\napi \(closed\) +106,/,
  );
});

test("a budget warns, then defers agents' messages, and stops no pane", async () => {
  const createUsageRule = (key, input) => ({
    when: key,
    steps: [createUsageStep(key, 'claude-haiku-4-5', input, { cacheRead: 1e6, costUsd: 0.01 })],
  });
  const { sandbox, screen, builder, other, sendAsUser, openRequestQueue } = await startScriptedTeam(
    {
      builder: [createUsageRule('most', 80_000), createUsageRule('rest', 20_000)],
      other: [{ when: 'dear', steps: [createUsageStep('x', 'x', 1, { costUsd: 50 })] }],
    },
    { settings: { builder: { budget: { tokens: 100_000 } } }, config: { budget: { usd: 50 } } },
  );
  await sendAsUser('builder', 'most');
  await screen.waitForText('@builder has used 83% of its 100k tok');
  await sendAsUser('builder', 'rest');
  await screen.waitForText('! budget 106%');
  expect((await sendAsUser('builder', 'one-more')).stdout).toContain(
    'over budget: @builder has spent its 100k tok',
  );
  await screen.sendFromComposer('@builder my-own-words');
  await builder.waitForInput('my-own-words');
  await openRequestQueue('Allow the same budget again');
  screen.type('y');
  await builder.waitForInput('one-more');

  await sendAsUser('builder', 'and-another');
  await openRequestQueue('and-another');
  screen.type('2');
  await builder.waitForInput('and-another');
  expect((await sandbox.runHuddle(['usage'])).stdout).toMatch(/Budget of builder: 11\dk tok of 200k tok/);

  await sendAsUser('other', 'dear');
  await screen.waitForText('The workspace has spent its $50.00');
  await sendAsUser('other', 'waits');
  await sandbox.waitForMessageState('waits', 'deferred', 'over budget: the workspace');
  sandbox.writeFile('huddle/config.yaml', { budget: { usd: 500 } });
  await other.waitForInput('waits');
});

describe("an agent's own logs", () => {
  const cases = existsSync(SAMPLES_DIRECTORY)
    ? readdirSync(SAMPLES_DIRECTORY).filter((name) => name !== 'SOURCE')
    : [];

  test.skipIf(cases.length === 0)(
    'sum to the totals of ccusage (needs the samples in ../shared)',
    async () => {
      const sandbox = createSandbox();
      for (const name of cases) {
        const { totals } = JSON.parse(readFileSync(join(SAMPLES_DIRECTORY, name, 'ccusage.json'), 'utf8'));
        const directory = readdirSync(join(SAMPLES_DIRECTORY, name), { withFileTypes: true }).find((entry) =>
          entry.isDirectory(),
        );
        const logs = join(SAMPLES_DIRECTORY, name, directory.name);
        const {
          inputTokens: input,
          outputTokens: output,
          cacheReadTokens: cacheRead,
          cacheCreationTokens: cacheWrite,
          totalTokens: total,
        } = totals;
        // The logs are passed twice, to check that no request is counted twice.
        expect(await sandbox.runJson('usage', '--agent', name.split('-')[0], logs, logs), name).toMatchObject(
          {
            ...{ input, output, cacheRead, cacheWrite, total },
            costUsd: expect.any(Number),
          },
        );
      }
    },
  );

  test('are read past malformed lines, and a usage error prints one line', async () => {
    const sandbox = createSandbox();
    const formatRequestLine = (id) =>
      JSON.stringify({
        type: 'assistant',
        requestId: id,
        message: { id, model: 'no-such-model', usage: { input_tokens: 5, output_tokens: 7 } },
      });
    const log = sandbox.writeFile(
      'log.jsonl',
      `${formatRequestLine('a')}\n{"type":"new"}\nnull\n${formatRequestLine('b').slice(0, -20)}`,
    );
    expect(await sandbox.runJson('usage', '--agent', 'claude', log)).toMatchObject({
      total: 12,
      costUsd: null,
    });
    for (const [args, status, expectedMessage] of [
      [['--agent', 'claude', 'nowhere'], 1, 'Cannot read nowhere'],
      [['--agent', 'cloud', log], 2, 'use one of'],
      [['--agent', 'claude'], 2, 'Name the log files'],
      [[log], 2, 'Say whose logs'],
    ]) {
      const stderr = expect.stringMatching(new RegExp(`^huddle: .*${expectedMessage}.*\n$`));
      expect(await sandbox.runHuddle(['usage', ...args])).toEqual({ status, stdout: '', stderr });
    }
    expect(sandbox.listWorkspaceDirectories()).toEqual([]);
  });
});
