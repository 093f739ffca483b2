import type { BufferRange } from './buffer-range';
import type { Emulator } from './emulator';

/**
 * Returns the newest `limit` matches of `query`, oldest first, across wrapped rows too. The search is
 * case-sensitive only if `query` has an upper-case letter.
 */
export function searchText(emulator: Emulator, query: string, limit = 1000): BufferRange[] {
  if (query === '') return [];
  const { text, firstRow, offsets } = emulator.getTranscript();
  const pattern = new RegExp(RegExp.escape(query), query === query.toLowerCase() ? 'gi' : 'g');
  pattern.lastIndex = offsets[emulator.firstRow - firstRow] ?? 0;
  const ends: number[] = [];
  while (pattern.test(text)) ends.push(pattern.lastIndex);

  let index = 0;
  let columns: number[] = [];
  /** Offsets must come in order. */
  const getPosition = (offset: number) => {
    for (; (offsets[index + 1] ?? text.length) <= offset; index++) columns = [];
    const row = firstRow + index;
    if (columns.length === 0) emulator.getLine(row)?.translateToString(false, 0, emulator.size.cols, columns);
    return { col: columns[offset - (offsets[index] as number)] ?? 0, row };
  };
  return ends
    .slice(-limit)
    .map((end) => ({ from: getPosition(end - query.length), to: getPosition(end - 1) }));
}
