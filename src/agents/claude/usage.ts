import * as z from 'zod';
import type { UsageRecord } from '../contract';
import { readJsonLines } from '../shared/json-lines';

const TokenCount = z.coerce.number().nonnegative().catch(0);

const AssistantRow = z.object({
  type: z.literal('assistant'),
  uuid: z.string().optional(),
  requestId: z.string().nullish(),
  timestamp: z.string().optional(),
  message: z.object({
    id: z.string().optional(),
    model: z.string().default('unknown'),
    usage: z.object({
      input_tokens: TokenCount,
      output_tokens: TokenCount,
      cache_read_input_tokens: TokenCount,
      cache_creation_input_tokens: TokenCount,
      cache_creation: z.object({ ephemeral_1h_input_tokens: TokenCount }).nullish(),
    }),
  }),
});

/** Older versions repeat a subagent's responses in the main transcript. */
const ProgressRow = z.object({ type: z.literal('progress'), data: z.object({ message: AssistantRow }) });
const UsageRow = z.discriminatedUnion('type', [AssistantRow, ProgressRow]);

const LogAttribute = z.object({ key: z.string(), value: z.record(z.string(), z.unknown()).default({}) });
const ScopeLogs = z.object({
  logRecords: z.array(z.object({ attributes: z.array(LogAttribute).default([]) })).default([]),
});
const TelemetryExport = z.object({
  resourceLogs: z.array(z.object({ scopeLogs: z.array(ScopeLogs).default([]) })),
});

const ApiRequest = z.object({
  'event.name': z.literal('api_request'),
  'event.timestamp': z.string(),
  'event.sequence': TokenCount,
  'session.id': z.string().optional(),
  model: z.string(),
  input_tokens: TokenCount,
  output_tokens: TokenCount,
  cache_read_tokens: TokenCount,
  cache_creation_tokens: TokenCount,
  cost_usd: z.coerce.number().optional().catch(undefined),
});

/** Returns undefined for a row older than `since`. A response has one row per content block, all with the same key. */
export function parseRowUsage(value: unknown, since = 0): UsageRecord | undefined {
  const row = UsageRow.safeParse(value).data;
  const response = row?.type === 'progress' ? row.data.message : row;
  if (!response || response.message.model === '<synthetic>') return undefined;
  if (Date.parse(response.timestamp ?? '') < since) return undefined;
  const { id = response.uuid, model, usage } = response.message;
  return {
    key: `${id}:${response.requestId ?? ''}`,
    model,
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    cacheWriteHour: usage.cache_creation?.ephemeral_1h_input_tokens,
  };
}

export async function* readUsageLog(path: string): AsyncGenerator<UsageRecord> {
  for await (const { value } of readJsonLines(path, { requiredText: '"usage"' })) {
    const record = parseRowUsage(value);
    if (record) yield record;
  }
}

/**
 * Parses an OpenTelemetry log export. Some gateways send no request id, so the key is the event's timestamp and
 * sequence number.
 */
export function parseTelemetryUsage(body: unknown): { session?: string; record: UsageRecord }[] {
  return TelemetryExport.parse(body)
    .resourceLogs.flatMap(({ scopeLogs }) => scopeLogs.flatMap(({ logRecords }) => logRecords))
    .flatMap(({ attributes }) => {
      const fields = Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
      const event = ApiRequest.safeParse(fields).data;
      if (!event) return [];
      const record = {
        key: `${event['event.timestamp']}#${event['event.sequence']}`,
        model: event.model,
        input: event.input_tokens,
        output: event.output_tokens,
        cacheRead: event.cache_read_tokens,
        cacheWrite: event.cache_creation_tokens,
        costUsd: event.cost_usd,
      };
      return { session: event['session.id'], record };
    });
}
