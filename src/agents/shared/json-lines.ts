import { createReadStream } from 'node:fs';
import { LineSplitter } from '../../lib/line-splitter';

type JsonLine = {
  readonly value: unknown;
  /** The byte offset after this line, from which reading can resume. */
  readonly endOffset: number;
};

function parseLine(line: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(line));
  } catch {
    return undefined;
  }
}

/**
 * Streams a JSON Lines file from `startOffset`. Skips invalid lines, such as a partially written last one.
 * A terminated line that lacks `requiredText` is skipped without being parsed.
 */
export async function* readJsonLines(
  path: string,
  { startOffset = 0, requiredText = '' } = {},
): AsyncGenerator<JsonLine> {
  const splitter = new LineSplitter();
  let endOffset = startOffset;
  for await (const chunk of createReadStream(path, { start: startOffset, highWaterMark: 1 << 20 })) {
    for (const line of splitter.push(chunk)) {
      endOffset += line.length + 1;
      const value = line.includes(requiredText) ? parseLine(line) : undefined;
      if (value !== undefined) yield { value, endOffset };
    }
  }
  const lastLine = splitter.flush();
  const value = parseLine(lastLine);
  if (typeof value === 'object') yield { value, endOffset: endOffset + lastLine.length };
}
