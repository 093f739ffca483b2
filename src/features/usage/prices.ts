import type { TokenCounts, UsageRecord } from '../../agents/contract';
import type { Price } from '../../workspace/config/usage-settings';
import { createTotals, type ModelTotals, type UsageTally } from './usage-totals';

export type PriceOverrides = Readonly<Record<string, Price>> | undefined;

/** Returns the list price of one request in dollars, or undefined for an unlisted model. */
export type GetListPrice = (
  model: string,
  tokens: TokenCounts & Pick<UsageRecord, 'cacheWriteHour'>,
) => number | undefined;

const TOKENS_PER_RATE = 1_000_000;

/** The provider prefixes of a model's name: `anthropic/`, `models/`, `us.anthropic.`. */
const PROVIDER_PREFIX = /^(?:.*\/)?(?:(?:[a-z]+\.)?anthropic\.)?/;

/** The price list is bundled and never fetched. It is a megabyte, so it loads on first use. */
export async function loadListPrice(): Promise<GetListPrice> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  return (model, { input, output, cacheRead, cacheWrite, cacheWriteHour = 0 }) => {
    const usage = {
      input_tokens: input + cacheRead + cacheWrite,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
      cache_write_1h_tokens: Math.min(cacheWriteHour, cacheWrite),
      output_tokens: output,
    };
    return calcPrice(usage, model.replace(PROVIDER_PREFIX, ''))?.total_price;
  };
}

/** An exact name takes precedence, then the longest pattern. */
function findPriceOverride(model: string, prices: PriceOverrides): Price | undefined {
  const entries = Object.entries(prices ?? {});
  const patterns = entries
    .filter(([name]) => name.endsWith('*') && model.startsWith(name.slice(0, -1)))
    .sort(([a], [b]) => b.length - a.length);
  return (entries.find(([name]) => name === model) ?? patterns[0])?.[1];
}

function computeCost(price: Price, { input, output, cacheRead, cacheWrite }: TokenCounts): number {
  const cacheCost =
    cacheRead * (price.cacheRead ?? price.input) + cacheWrite * (price.cacheWrite ?? price.input);
  return (input * price.input + output * price.output + cacheCost) / TOKENS_PER_RATE;
}

/** A price in `prices` overrides the agent's cost and the list price, also for past requests. */
export function computeModelTotals(model: string, tally: UsageTally, prices: PriceOverrides): ModelTotals {
  const price = findPriceOverride(model, prices);
  if (price) return { model, ...createTotals(tally, computeCost(price, tally)) };
  const totals = createTotals(tally, tally.unpricedCount === tally.requestCount ? null : tally.cost);
  return { model, ...totals, unpriced: tally.unpricedCount > 0 ? [model] : [] };
}
