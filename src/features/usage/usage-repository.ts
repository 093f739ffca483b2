import type { TokenCounts, UsageRecord } from '../../agents/contract';
import type { Database } from '../../storage/database';
import type { StoredUsageRow } from '../../storage/schemas/usage';
import { addToTally, EMPTY_TALLY, type UsageTally } from './usage-totals';

type TallyRow = Omit<StoredUsageRow, 'pane' | 'key'> & { requests: number; unpriced: number };

const SELECT_ROWS =
  'SELECT pane, key, model, input, output, thoughts, cache_read, cache_write, cost FROM usage';

const TALLY_COLUMNS = `model, total(input) AS input, total(output) AS output, total(thoughts) AS thoughts,
  total(cache_read) AS cache_read, total(cache_write) AS cache_write, total(cost) AS cost,
  count(*) AS requests, count(*) - count(cost) AS unpriced`;

const UPSERT_ROW = `INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
  model = excluded.model, input = excluded.input, output = excluded.output, thoughts = excluded.thoughts,
  cache_read = excluded.cache_read, cache_write = excluded.cache_write, cost = excluded.cost`;

function decodeTokens(row: StoredUsageRow | TallyRow): TokenCounts {
  return {
    input: row.input,
    output: row.output,
    thoughts: row.thoughts,
    cacheRead: row.cache_read,
    cacheWrite: row.cache_write,
  };
}

function decodeRecord(row: StoredUsageRow): UsageRecord {
  return { ...decodeTokens(row), key: row.key, model: row.model, costUsd: row.cost ?? undefined };
}

function decodeTally(row: TallyRow): UsageTally {
  return {
    ...decodeTokens(row),
    cost: row.cost ?? 0,
    requestCount: row.requests,
    unpricedCount: row.unpriced,
  };
}

/** One row for each model request. */
export class UsageRepository {
  /** By pane id, then by model. Updated incrementally, so that recording takes constant time. */
  readonly #tallies = new Map<string, Map<string, UsageTally>>();

  constructor(private readonly database: Database) {
    database.onRollback(() => this.#tallies.clear());
  }

  /** Inserts or updates `records`. An update keeps the time and the thread of the first report. */
  saveRecords(paneId: string, records: readonly UsageRecord[], threadId?: number): void {
    const tallies = this.#loadTallies(paneId);
    const updateTally = (request: UsageRecord, sign: number): void => {
      const tally = addToTally(tallies.get(request.model) ?? EMPTY_TALLY, request, sign);
      if (tally.requestCount > 0) tallies.set(request.model, tally);
      else tallies.delete(request.model);
    };
    this.database.transaction(() => {
      for (const record of records) {
        const { key, model, input, output, thoughts = 0, cacheRead, cacheWrite, costUsd } = record;
        const previousRow = this.database.get<StoredUsageRow>(
          `${SELECT_ROWS} WHERE pane = ? AND key = ?`,
          paneId,
          key,
        );
        const usageValues = [input, output, thoughts, cacheRead, cacheWrite, costUsd ?? null];
        this.database.run(UPSERT_ROW, paneId, key, model, Date.now(), threadId ?? null, ...usageValues);
        if (previousRow) updateTally(decodeRecord(previousRow), -1);
        updateTally(record, 1);
      }
    });
  }

  getTalliesByModel(paneId: string): ReadonlyMap<string, UsageTally> {
    return this.#loadTallies(paneId);
  }

  sumByThread(since: number): (UsageTally & { thread: number; model: string })[] {
    const sql = `SELECT thread, ${TALLY_COLUMNS} FROM usage WHERE thread IS NOT NULL AND at >= ? GROUP BY thread, model`;
    return this.database
      .all<TallyRow & { thread: number }>(sql, since)
      .map((row) => ({ ...decodeTally(row), thread: row.thread, model: row.model }));
  }

  /** Sums the tokens, excluding cache reads, by pane and by interval of `stepMs` from `since`. */
  sumTokensByInterval(since: number, stepMs: number): { pane: string; step: number; tokens: number }[] {
    const sql = `SELECT pane, CAST((at - ?) / ? AS INTEGER) AS step, total(input + output + cache_write) AS tokens
      FROM usage INDEXED BY usage_by_time WHERE at >= ? GROUP BY pane, step`;
    return this.database.all<{ pane: string; step: number; tokens: number }>(sql, since, stepMs, since);
  }

  listUnpricedModels(): string[] {
    const sql = 'SELECT DISTINCT model FROM usage WHERE cost IS NULL';
    return this.database.all<{ model: string }>(sql).map(({ model }) => model);
  }

  /** Sets the cost of each request to `model` that has none. */
  setMissingCosts(model: string, computeCost: (request: UsageRecord) => number | undefined): void {
    this.database.transaction(() => {
      for (const request of this.database.all<StoredUsageRow>(
        `${SELECT_ROWS} WHERE cost IS NULL AND model = ?`,
        model,
      )) {
        const sql = 'UPDATE usage SET cost = ? WHERE pane = ? AND key = ?';
        this.database.run(sql, computeCost(decodeRecord(request)) ?? null, request.pane, request.key);
      }
    });
    this.#tallies.clear();
  }

  #loadTallies(paneId: string): Map<string, UsageTally> {
    let tallies = this.#tallies.get(paneId);
    if (!tallies) {
      const sql = `SELECT ${TALLY_COLUMNS} FROM usage WHERE pane = ? GROUP BY model`;
      tallies = new Map(this.database.all<TallyRow>(sql, paneId).map((row) => [row.model, decodeTally(row)]));
      this.#tallies.set(paneId, tallies);
    }
    return tallies;
  }
}
