import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { UsageRecord } from '../../agents/contract';
import { describeError, UserError } from '../../lib/errors';
import { LargestRecordTable } from './largest-record-table';
import { computeModelTotals, loadListPrice, type PriceOverrides } from './prices';
import type { ModelTotals } from './usage-totals';

type ReadLog = (path: string) => AsyncIterable<UsageRecord>;

/** Returns `path` itself, or the JSON and JSONL files below it if it is a directory. */
async function listLogFiles(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const names = await readdir(path, { recursive: true });
  return names.filter((name) => /\.jsonl?$/.test(name)).map((name) => join(path, name));
}

async function* readRecords(readLog: ReadLog, path: string): AsyncGenerator<UsageRecord> {
  try {
    for (const file of await listLogFiles(path)) yield* readLog(file);
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new UserError(
      `Cannot read ${path}: ${isMissing ? 'there is no such file' : describeError(error)}.`,
    );
  }
}

/** Sums the usage in the logs at `paths` by model, counting each request once. */
export async function sumLogUsage(
  readLog: ReadLog,
  paths: readonly string[],
  prices: PriceOverrides,
): Promise<ModelTotals[]> {
  const getListPrice = await loadListPrice();
  const largestRecords = new LargestRecordTable();
  for (const path of paths) {
    for await (const record of readRecords(readLog, path)) {
      largestRecords.addRecord(record, () => record.costUsd || getListPrice(record.model, record));
    }
  }
  return [...largestRecords.sumByModel()].map(([model, tally]) => computeModelTotals(model, tally, prices));
}
