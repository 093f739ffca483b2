import * as z from 'zod';
import type { UsageRecord } from '../contract';
import { readJsonLines } from '../shared/json-lines';
import type { CodexTokenCounts } from './protocol';

export type TokenSnapshot = { readonly total: CodexTokenCounts; readonly last: CodexTokenCounts };

function subtractCounts(current: CodexTokenCounts, previous: CodexTokenCounts): CodexTokenCounts | undefined {
  const delta = { ...current };
  for (const field of Object.keys(current) as (keyof CodexTokenCounts)[]) delta[field] -= previous[field];
  return Object.values(delta).every((count) => count >= 0) ? delta : undefined;
}

/**
 * The usage between two snapshots. Codex repeats snapshots, so the difference of the totals is used. `last` is used
 * for the first snapshot, whose total may be inherited, and after a reset of the total.
 */
export function computeUsageDelta(
  previous: CodexTokenCounts | undefined,
  { total, last }: TokenSnapshot,
  { key, model }: Pick<UsageRecord, 'key' | 'model'>,
): UsageRecord[] {
  const delta = (previous && subtractCounts(total, previous)) ?? last;
  const { inputTokens, cachedInputTokens: cacheRead, cacheWriteInputTokens: cacheWrite } = delta;
  if (inputTokens + delta.outputTokens === 0) return [];
  const input = Math.max(0, inputTokens - cacheRead - cacheWrite);
  return [{ key, model, input, output: delta.outputTokens, cacheRead, cacheWrite }];
}

const count = z.number().nonnegative();

const LoggedCounts = z
  .object({
    input_tokens: count,
    cached_input_tokens: count.default(0),
    cache_write_input_tokens: count.default(0),
    output_tokens: count,
  })
  .transform((logged) => ({
    inputTokens: logged.input_tokens,
    cachedInputTokens: logged.cached_input_tokens,
    cacheWriteInputTokens: logged.cache_write_input_tokens,
    outputTokens: logged.output_tokens,
    totalTokens: logged.input_tokens + logged.output_tokens,
  }));

const RolloutRecord = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('session_meta'),
    payload: z.object({ id: z.string(), forked_from_id: z.string().nullish() }),
  }),
  z.object({ type: z.literal('turn_context'), payload: z.object({ model: z.string() }) }),
  z.object({
    type: z.literal('event_msg'),
    payload: z.object({
      type: z.literal('token_count'),
      info: z.object({ total_token_usage: LoggedCounts, last_token_usage: LoggedCounts }),
    }),
  }),
]);

/** Reads a rollout file, from `~/.codex/sessions`. */
export async function* readUsageLog(path: string): AsyncGenerator<UsageRecord> {
  let [origin, model] = [path, 'unknown'];
  let previous: CodexTokenCounts | undefined;
  for await (const { value } of readJsonLines(path)) {
    const { data: record } = RolloutRecord.safeParse(value);
    if (record?.type === 'session_meta') {
      // A fork may repeat its parent's history, which must get the same keys in both files.
      origin = record.payload.forked_from_id ?? record.payload.id;
    } else if (record?.type === 'turn_context') {
      model = record.payload.model;
    } else if (record) {
      const { total_token_usage: total, last_token_usage: last } = record.payload.info;
      const key = `${origin}:${total.inputTokens}:${total.outputTokens}`;
      yield* computeUsageDelta(previous, { total, last }, { key, model });
      previous = total;
    }
  }
}
