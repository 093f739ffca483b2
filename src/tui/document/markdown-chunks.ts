import { splitByLength } from './span-layout';

/** A part of a Markdown source that can be parsed alone. */
export type MarkdownChunk = {
  readonly source: string;
  /** The opening fence or the table header that `source` continues. */
  readonly context: string;
  readonly lineCount: number;
};

/** From this length on, a chunk ends where the next top-level block or list item starts. */
const TARGET_LENGTH = 2000;
/** From this length on, a chunk ends anywhere. It bounds the time that one chunk takes to parse. */
const MAX_LENGTH = 4000;

const FENCE = /^ *(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,})/;
const BLOCK_START = /^(?:#{1,6}|[-*+]|\d+[.)]) /;
const TABLE_DELIMITER = /^ *\|? *:?-+:? *\|[-:| ]*$/;

/** Splits `source` at block boundaries in one pass, without parsing it. */
export function splitMarkdown(source: string): MarkdownChunk[] {
  const chunks: MarkdownChunk[] = [];
  let [start, offset, lineCount] = [0, 0, 0];
  let [context, openContext, fence, previousLine] = ['', '', '', ''];

  function endChunk(): void {
    for (const part of splitByLength(source.slice(start, offset), 2 * MAX_LENGTH))
      chunks.push({ source: part, context, lineCount });
    [start, lineCount, context] = [offset, 0, openContext];
  }

  for (const line of source.split('\n')) {
    const length = offset - start;
    const canEnd = length >= TARGET_LENGTH && !fence && /^\S/.test(line);
    if (length >= MAX_LENGTH || (canEnd && (previousLine.trim() === '' || BLOCK_START.test(line))))
      endChunk();

    const marker = line.length < TARGET_LENGTH ? FENCE.exec(line)?.[1] : undefined;
    if (fence) {
      if (marker?.startsWith(fence) && line.trim() === marker) [fence, openContext] = ['', ''];
    } else if (marker) {
      [fence, openContext] = [marker, `${line.slice(line.indexOf(marker))}\n`];
    } else if (!line.includes('|')) {
      openContext = '';
    } else if (
      !openContext &&
      previousLine.length + line.length < TARGET_LENGTH &&
      TABLE_DELIMITER.test(line)
    ) {
      openContext = `${previousLine}\n${line}\n`;
    }
    previousLine = line;
    offset += line.length + 1;
    lineCount++;
  }
  endChunk();
  return chunks;
}
