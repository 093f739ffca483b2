/** `input` excludes cached tokens, and `output` includes reasoning. */
export type TokenCounts = {
  readonly input: number;
  readonly output: number;
  /** The part of `output` that the agent reports separately as reasoning. Totals also show it separately. */
  readonly thoughts?: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
};

/** The usage of one model request. Reporting the same `key` again replaces the earlier record. */
export type UsageRecord = TokenCounts & {
  readonly key: string;
  readonly model: string;
  /** The part of `cacheWrite` with a one-hour TTL, which has a higher price. */
  readonly cacheWriteHour?: number;
  /** The cost that the agent reported, if any. */
  readonly costUsd?: number;
};
