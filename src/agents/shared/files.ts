import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type * as z from 'zod';
import type { Environment } from '../contract';

export function getHomeDirectory(env: Environment): string {
  return env.HOME || homedir();
}

/** Writes a file with mode 0600 and returns its path. An object is serialised as JSON. */
export function writePrivateFile(directory: string, name: string, content: string | object): string {
  const path = join(directory, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o600 });
  return path;
}

/** Returns undefined unless `text` is JSON that matches `schema`. */
export function parseJson<Value>(text: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Returns undefined for a missing or invalid file. The agent reports errors in its own files. */
export function readJsonFile<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return parseJson(new TextDecoder().decode(readFileSync(path)), schema);
  } catch {
    return undefined;
  }
}
