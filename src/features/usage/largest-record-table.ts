import { hash } from 'node:crypto';
import type { UsageRecord } from '../../agents/contract';
import { addToTally, countTokens, EMPTY_TALLY, type UsageTally } from './usage-totals';

/** A row holds the key's fingerprint, the number of the next row in its bucket, and the record's seven values. */
const [FINGERPRINT_OFFSET, NEXT_ROW_OFFSET, RECORD_OFFSET, ROW_LENGTH] = [0, 1, 2, 9];
/** Rows are allocated in blocks, so that growth copies nothing. */
const ROWS_PER_BLOCK = 4096;
const BUCKET_BITS = 20;

/**
 * Keeps the largest record for each key. Logs repeat a request within and across files, so every key is held until
 * the end. This hash table uses 72 bytes per key outside the heap, where a `Map` used about 400.
 */
export class LargestRecordTable {
  /** Row numbers start at 1, so 0 terminates a bucket's chain. */
  readonly #buckets = new Uint32Array(2 ** BUCKET_BITS);
  readonly #blocks: Float64Array[] = [];
  readonly #models: string[] = [];
  #rowCount = 0;

  /** `computeCost` is called only if `record` is kept. */
  addRecord(record: UsageRecord, computeCost: () => number | undefined): void {
    if (countTokens(record) === 0) return;
    const row = this.#getOrInsertRow(record.key);
    if (countTokens(record) <= countTokens(this.#decodeRow(row))) return;
    const { model, input, output, thoughts = 0, cacheRead, cacheWrite } = record;
    if (!this.#models.includes(model)) this.#models.push(model);
    row.set(
      [
        input,
        output,
        thoughts,
        cacheRead,
        cacheWrite,
        computeCost() ?? Number.NaN,
        this.#models.indexOf(model),
      ],
      RECORD_OFFSET,
    );
  }

  sumByModel(): Map<string, UsageTally> {
    const tallies = new Map<string, UsageTally>();
    for (let rowNumber = 1; rowNumber <= this.#rowCount; rowNumber += 1) {
      const request = this.#decodeRow(this.#getRow(rowNumber));
      tallies.set(request.model, addToTally(tallies.get(request.model) ?? EMPTY_TALLY, request));
    }
    return tallies;
  }

  /** The bucket and the fingerprint have 68 bits, so a million keys collide in about one of 600 million runs. */
  #getOrInsertRow(key: string): Float64Array {
    const digest = hash('sha256', key, 'buffer');
    const [fingerprint, bucket] = [digest.readUIntBE(0, 6), digest.readUInt32BE(6) >>> (32 - BUCKET_BITS)];
    const firstRowNumber = this.#buckets[bucket] ?? 0;
    for (
      let rowNumber = firstRowNumber;
      rowNumber > 0;
      rowNumber = this.#getRow(rowNumber)[NEXT_ROW_OFFSET] ?? 0
    ) {
      if (this.#getRow(rowNumber)[FINGERPRINT_OFFSET] === fingerprint) return this.#getRow(rowNumber);
    }
    this.#rowCount += 1;
    this.#buckets[bucket] = this.#rowCount;
    const row = this.#getRow(this.#rowCount);
    row.set([fingerprint, firstRowNumber]);
    return row;
  }

  #getRow(rowNumber: number): Float64Array {
    const index = Math.floor(rowNumber / ROWS_PER_BLOCK);
    this.#blocks[index] ??= new Float64Array(ROWS_PER_BLOCK * ROW_LENGTH);
    const start = (rowNumber % ROWS_PER_BLOCK) * ROW_LENGTH;
    return this.#blocks[index].subarray(start, start + ROW_LENGTH);
  }

  #decodeRow(row: Float64Array): Omit<UsageRecord, 'key'> {
    const [input = 0, output = 0, thoughts, cacheRead = 0, cacheWrite = 0, cost, model = 0] =
      row.subarray(RECORD_OFFSET);
    const costUsd = Number.isNaN(cost) ? undefined : cost;
    return { input, output, thoughts, cacheRead, cacheWrite, costUsd, model: this.#models[model] ?? '' };
  }
}
