import { createReadStream } from 'node:fs';
import { UsageError, UserError } from '../../lib/errors';
import { decodeUtf8 } from '../../lib/text/decode-utf8';

/** Reads the UTF-8 file `path`, or standard input for `-`. Throws `tooLargeMessage` beyond `maxBytes`. */
export async function readText(path: string, maxBytes: number, tooLargeMessage: string): Promise<string> {
  const name = path === '-' ? 'Standard input' : path;
  const chunks: Buffer[] = [];
  let byteCount = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      byteCount += chunk.length;
      if (byteCount > maxBytes) break;
    }
  } catch (error) {
    throw new UsageError(`Cannot read ${name}: ${(error as Error).message}.`);
  }
  if (byteCount > maxBytes) throw new UserError(tooLargeMessage);
  return decodeUtf8(name, Buffer.concat(chunks));
}
