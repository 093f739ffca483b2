import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readUsageLog } from '../../../../src/agents/codex/usage';
import { createSandbox } from '../../../support/sandbox';

const SAMPLE_DIRECTORY = resolve(
  import.meta.dirname,
  '../../../../../shared/data/usage/codex-repeated-events',
);

async function readRecords(path) {
  const records = [];
  for await (const record of readUsageLog(path)) records.push(record);
  return records;
}

test("a public log's totals match ccusage", async ({ skip }) => {
  if (!existsSync(SAMPLE_DIRECTORY)) skip(`${SAMPLE_DIRECTORY} is absent`);
  const records = await readRecords(join(SAMPLE_DIRECTORY, 'sessions/rollout-sample.jsonl'));
  const sumField = (field) => records.reduce((total, record) => total + record[field], 0);
  expect(JSON.parse(readFileSync(join(SAMPLE_DIRECTORY, 'ccusage.json'), 'utf8')).totals).toMatchObject({
    inputTokens: sumField('input'),
    outputTokens: sumField('output'),
    cacheReadTokens: sumField('cacheRead'),
    cacheCreationTokens: sumField('cacheWrite'),
  });
  expect(records[0].model).toBe('gpt-5.1-codex-max');
});

test('an inherited total, a repeat, a reset, an unknown record and a truncated line add no usage', async () => {
  const createTokenCounts = (input) => ({ input_tokens: input, output_tokens: 0 });
  const formatTokenEvent = ([total, last]) => {
    const info = { total_token_usage: createTokenCounts(total), last_token_usage: createTokenCounts(last) };
    return JSON.stringify({ type: 'event_msg', payload: { type: 'token_count', info } });
  };
  const lines = [
    [900, 10],
    [900, 10],
    [920, 20],
    [0, 0],
    [30, 30],
  ].map(formatTokenEvent);
  const log = createSandbox().writeFile(
    'log',
    ['{"type":"new"}', ...lines, formatTokenEvent([70, 40]).slice(0, -5)].join('\n'),
  );
  expect((await readRecords(log)).map(({ input }) => input)).toEqual([10, 20, 30]);
});
