import { open, readFile } from 'node:fs/promises';
import { DatabaseSync } from 'node:sqlite';
import * as z from 'zod';
import { UserError } from '../../lib/errors';
import type { UsageRecord } from '../contract';
import { OpencodeTokenCounts } from './events';

export const LOWER_BOUND_REASON =
  'opencode does not count the request for a title, or one that is interrupted';

const SQLITE_HEADER = 'SQLite format 3';

const MessageUsage = z.object({ tokens: OpencodeTokenCounts, cost: z.number().default(0) });
const StoredMessage = MessageUsage.extend({ modelID: z.string(), time: z.object({ created: z.number() }) });
const SessionExport = z.object({ messages: z.array(z.object({ info: z.unknown() })) });

/** opencode reports reasoning separately from output, and a `cost` of 0 for a model with no known price. */
export function createUsageRecord(
  key: string,
  model: string,
  { tokens, cost }: z.infer<typeof MessageUsage>,
): UsageRecord {
  const { input, output, reasoning, cache } = tokens;
  const counts = { input, output: output + reasoning, cacheRead: cache.read, cacheWrite: cache.write };
  return { key, model, ...counts, costUsd: cost || undefined };
}

async function isDatabase(path: string): Promise<boolean> {
  await using file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(SQLITE_HEADER.length));
  return buffer.toString() === SQLITE_HEADER;
}

function* readDatabaseMessages(path: string): Generator<unknown> {
  using database = new DatabaseSync(path, { readOnly: true });
  for (const { data } of database.prepare('SELECT data FROM message WHERE json_valid(data)').iterate())
    yield JSON.parse(data as string);
}

async function readJsonMessages(path: string): Promise<unknown[]> {
  const text = await readFile(path, 'utf8');
  try {
    const value: unknown = JSON.parse(text);
    const { messages } =
      SessionExport.safeParse(Array.isArray(value) ? { messages: value } : value).data ?? {};
    return messages?.map(({ info }) => info) ?? [value];
  } catch {
    throw new UserError(`${path} is neither opencode's database nor a whole \`opencode export\`.`);
  }
}

/** Reads `opencode.db`, what `opencode export` printed, or one of the message files of older versions. */
export async function* readUsageLog(path: string): AsyncGenerator<UsageRecord> {
  for (const stored of (await isDatabase(path)) ? readDatabaseMessages(path) : await readJsonMessages(path)) {
    const message = StoredMessage.safeParse(stored).data;
    if (!message) continue;
    // A fork copies messages under new ids, but with their times and counts.
    const key = JSON.stringify([message.time.created, message.tokens]);
    yield createUsageRecord(key, message.modelID, message);
  }
}
