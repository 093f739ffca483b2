import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatEstimatedCost } from '../../../../src/features/usage/format';
import { LargestRecordTable } from '../../../../src/features/usage/largest-record-table';
import { computeModelTotals, loadListPrice } from '../../../../src/features/usage/prices';
import { listSharedQuotas } from '../../../../src/features/usage/quotas';
import { UsageRepository } from '../../../../src/features/usage/usage-repository';
import { addToTally, EMPTY_TALLY, sumTotals, ZERO_TOTALS } from '../../../../src/features/usage/usage-totals';
import { Database } from '../../../../src/storage/database';

const MILLION = { input: 1e6, output: 0, cacheRead: 0, cacheWrite: 0 };

test('running totals equal the stored rows, however often a request is reported', async () => {
  const count = fc.nat(1e6);
  const record = fc.record({
    ...{ key: fc.constantFrom('a', 'b', 'c'), model: fc.constantFrom('x', 'y') },
    ...{ input: count, output: count, cacheRead: count, cacheWrite: count },
    costUsd: fc.option(count, { nil: undefined }),
  });
  const db = new Database(':memory:');
  const store = new UsageRepository(db);
  const property = fc.property(fc.array(record), (records) => {
    store.saveRecords('pane', records);
    for (const [model, tally] of new UsageRepository(db).getTalliesByModel('pane'))
      expect(store.getTalliesByModel('pane').get(model)).toEqual(tally);
  });
  await fc.assert(property, { seed: 5, numRuns: 50 });
});

test('the price list resolves a model with a provider prefix, and has no price for an unknown model', async () => {
  const getListPrice = await loadListPrice();
  const names = [
    'claude-haiku-4-5',
    'anthropic/claude-haiku-4-5',
    'us.anthropic.claude-haiku-4-5-20251001-v1:0',
  ];
  expect(names.map((name) => getListPrice(name, MILLION))).toEqual([1, 1, 1]);
  expect(getListPrice(names[0], { ...MILLION, input: 0, cacheWrite: 1e6, cacheWriteHour: 1e6 })).toBe(2);
  expect(getListPrice('gpt-5', MILLION)).toBe(1.25);
  expect(getListPrice('my-model', MILLION)).toBeUndefined();
});

test('an unknown cost is never 0, and marks any sum that it is part of', () => {
  const unknown = computeModelTotals('constructor', addToTally(EMPTY_TALLY, MILLION), {});
  const known = computeModelTotals('gpt-5-mini', addToTally(EMPTY_TALLY, { ...MILLION, costUsd: 9 }), {
    '*': { input: 1, output: 1 },
    'gpt-5*': { input: 2, output: 2 },
  });
  const formatSum = (...parts) => formatEstimatedCost(sumTotals(parts), '≥');
  expect([formatSum(known), formatSum(unknown, ZERO_TOTALS), formatSum(known, unknown)]).toEqual([
    '~$2.00',
    '$?',
    '≥$2.00',
  ]);
});

test('panes of one kind share a quota, and a window that has reset is dropped', () => {
  const createPane = (usedPercent, resetsAt) => ({
    agent: 'claude',
    metadata: { quotas: [{ window: '5h', usedPercent, resetsAt }] },
  });
  expect(listSharedQuotas([createPane(99, 5), createPane(20, 50), createPane(10, 50)], 10)).toMatchObject([
    { usedPercent: 20 },
  ]);
});

test('of many repeated keys, each counts once, at its largest', () => {
  const table = new LargestRecordTable();
  for (const input of [2, 3, 1]) {
    for (let key = 0; key < 10_000; key += 1)
      table.addRecord({ ...MILLION, input, key: `${key}`, model: key % 2 ? 'odd' : 'even' }, () =>
        key % 2 ? input : undefined,
      );
  }
  expect(Object.fromEntries(table.sumByModel())).toMatchObject({
    odd: { input: 15_000, requestCount: 5000, cost: 15_000, unpricedCount: 0 },
    even: { input: 15_000, requestCount: 5000, cost: 0, unpricedCount: 5000 },
  });
});
