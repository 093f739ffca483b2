import type { TokenCounts } from '../../agents/contract';

/** The sum of the requests to one model. `cost` excludes the `unpricedCount` requests that have no price. */
export type UsageTally = TokenCounts & {
  readonly cost: number;
  readonly requestCount: number;
  readonly unpricedCount: number;
};

/** A sum for display. An unknown value is `null`, never 0. */
export type UsageTotals = {
  readonly [Field in keyof Required<TokenCounts> | 'total' | 'costUsd']: number | null;
} & {
  /** The reason why the values are a lower bound, or null if they are exact. */
  readonly lowerBound: string | null;
  /** The models that `costUsd` excludes because they have no price. */
  readonly unpriced: readonly string[];
};

export type ModelTotals = UsageTotals & { readonly model: string };

export const EMPTY_TALLY: UsageTally = {
  input: 0,
  output: 0,
  thoughts: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cost: 0,
  requestCount: 0,
  unpricedCount: 0,
};

export const UNKNOWN_TOTALS: UsageTotals = {
  input: null,
  output: null,
  thoughts: null,
  cacheRead: null,
  cacheWrite: null,
  total: null,
  costUsd: null,
  lowerBound: null,
  unpriced: [],
};

export const ZERO_TOTALS: UsageTotals = createTotals(EMPTY_TALLY, 0);

export function countTokens({ input, output, cacheRead, cacheWrite }: TokenCounts): number {
  return input + output + cacheRead + cacheWrite;
}

/** Returns the token count that frames and budgets use. It excludes cache reads, which would dominate it. */
export function countUncachedTokens({ total, cacheRead }: UsageTotals): number | null {
  return total === null ? null : total - (cacheRead ?? 0);
}

/** Adds `request` to `tally`, or subtracts it if `sign` is -1. */
export function addToTally(
  tally: UsageTally,
  request: TokenCounts & { costUsd?: number | null },
  sign = 1,
): UsageTally {
  return {
    input: tally.input + sign * request.input,
    output: tally.output + sign * request.output,
    thoughts: (tally.thoughts ?? 0) + sign * (request.thoughts ?? 0),
    cacheRead: tally.cacheRead + sign * request.cacheRead,
    cacheWrite: tally.cacheWrite + sign * request.cacheWrite,
    cost: tally.cost + sign * (request.costUsd ?? 0),
    requestCount: tally.requestCount + sign,
    unpricedCount: tally.unpricedCount + (typeof request.costUsd === 'number' ? 0 : sign),
  };
}

/** Ten significant digits hide the floating-point error of a sum. */
function roundCost(usd: number | null): number | null {
  return usd === null ? null : Number(usd.toPrecision(10));
}

export function createTotals(tokens: TokenCounts, costUsd: number | null): UsageTotals {
  const { input, thoughts = 0, cacheRead, cacheWrite } = tokens;
  const output = tokens.output - thoughts;
  const total = countTokens(tokens);
  return {
    ...UNKNOWN_TOTALS,
    input,
    output,
    thoughts,
    cacheRead,
    cacheWrite,
    total,
    costUsd: roundCost(costUsd),
  };
}

/** Sums the known values, and propagates `lowerBound` and `unpriced`. */
export function sumTotals(parts: readonly UsageTotals[]): UsageTotals {
  const sumField = (field: keyof TokenCounts | 'total' | 'costUsd'): number | null =>
    parts.reduce<number | null>(
      (subtotal, part) => (part[field] === null ? subtotal : (subtotal ?? 0) + part[field]),
      null,
    );
  const unpriced = [...new Set(parts.flatMap((part) => part.unpriced))];
  const cost = sumField('costUsd');
  return {
    input: sumField('input'),
    output: sumField('output'),
    thoughts: sumField('thoughts'),
    cacheRead: sumField('cacheRead'),
    cacheWrite: sumField('cacheWrite'),
    total: sumField('total'),
    // If the only known costs are $0 and a model is unpriced, the sum is unknown.
    costUsd: cost === 0 && unpriced.length > 0 ? null : roundCost(cost),
    lowerBound: parts.find((part) => part.lowerBound !== null)?.lowerBound ?? null,
    unpriced,
  };
}
