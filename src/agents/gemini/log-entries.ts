import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import type { UsageRecord } from '../contract';
import { readJsonLines } from '../shared/json-lines';

const TokenCount = z.number().nonnegative().default(0);
const ContentParts = z.array(z.object({ text: z.string().default(''), thought: z.unknown().optional() }));

/** One message of a conversation log. Each update appends it again with the same `id`. */
const GeminiLogEntry = z.object({
  id: z.string(),
  type: z.string(),
  timestamp: z.string().default('').transform(Date.parse),
  content: z
    .union([
      z.string(),
      ContentParts.transform((parts) => parts.map((part) => (part.thought ? '' : part.text)).join('')),
    ])
    .catch(''),
  model: z.string().optional(),
  tokens: z
    .object({
      input: TokenCount,
      output: TokenCount,
      cached: TokenCount,
      thoughts: TokenCount,
      tool: TokenCount,
    })
    .nullish(),
});

export type GeminiLogEntry = z.infer<typeof GeminiLogEntry>;

/** Skips records that are not messages, such as the header and `$set` lines. */
export function parseLogEntries(values: readonly unknown[]): GeminiLogEntry[] {
  return values.flatMap((value) => GeminiLogEntry.safeParse(value).data ?? []);
}

export function getEntryUsage({ id, model = 'unknown', tokens }: GeminiLogEntry): UsageRecord[] {
  if (!tokens) return [];
  const input = Math.max(0, tokens.input - tokens.cached) + tokens.tool;
  const output = tokens.output + tokens.thoughts;
  return [
    { key: id, model, input, output, thoughts: tokens.thoughts, cacheRead: tokens.cached, cacheWrite: 0 },
  ];
}

const LegacyLog = z.object({ messages: z.array(z.unknown()) });

function extractUsage(value: unknown): UsageRecord[] {
  return parseLogEntries(LegacyLog.safeParse(value).data?.messages ?? [value]).flatMap(getEntryUsage);
}

/** Reads the legacy format (one JSON document) or the current one (a line for each update). */
export async function* readUsageLog(path: string): AsyncGenerator<UsageRecord> {
  if (path.endsWith('.json')) yield* extractUsage(JSON.parse(await readFile(path, 'utf8')));
  else
    for await (const { value } of readJsonLines(path, { requiredText: '"tokens"' }))
      yield* extractUsage(value);
}
