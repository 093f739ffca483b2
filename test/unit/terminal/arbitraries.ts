import * as fc from 'fast-check';
import type { Emulator } from '../../../src/terminal/emulator';
import { CellRow, COLOR, COLOR_MODE, EXTENDED, RGB, UNDERLINE } from '../../../src/terminal/model/cell-row';

const TEXT = [
  'a',
  'word ',
  'a long run of words',
  '端末',
  '🚀',
  '❤️',
  '👩‍👩‍👧',
  'e\u0301',
  '—',
  '─✔',
  ' '.repeat(12),
];
const STYLES = '0 1 2 3 4 4:3 7 9 22 24 31 92 44 39 49 38;5;200 48;2;1;2;3 38;2;9;8;7 58:5:9 58:2::4:5:6 59';
const CSI_COMMANDS =
  'H 2;3H 3;9H 9;30H A 2B 3C D K 1K 2K J 1J 2J 2P 2@ 3X L M S T 1;2r 2;3r r 4h 4l ?1049h ?1049l ?25l ?25h';

export const textArbitrary = fc.constantFrom(...TEXT);
export const styleArbitrary = fc.constantFrom(
  ...STYLES.split(' ').map((codes) => `\x1b[${codes}m`),
  ...['https://a.test', 'https://b.test', ''].map((link) => `\x1b]8;;${link}\x07`),
);
export const controlArbitrary = fc.constantFrom(
  '\r\n',
  '\n',
  '\r',
  '\b',
  '\t',
  '\x1bM',
  '\x1bc',
  ...CSI_COMMANDS.split(' ').map((sequence) => `\x1b[${sequence}`),
);

/** Text mixed with SGR and control sequences. */
export const outputArbitrary = fc.string({
  unit: fc.oneof(textArbitrary, textArbitrary, styleArbitrary, controlArbitrary),
  maxLength: 40,
  size: 'max',
});

export function splitAtOffsets(data: Buffer, offsets: readonly number[]): Buffer[] {
  const boundaries = [
    0,
    ...offsets.map((offset) => offset % (data.length + 1)).sort((a, b) => a - b),
    data.length,
  ];
  return boundaries.slice(1).map((end, index) => data.subarray(boundaries[index], end));
}

/** Masks the unused colour bits, which for a palette colour can hold stale values. */
function formatAttributes(word: number): string {
  const mode = word & COLOR_MODE;
  return ((mode === RGB ? word : (word & ~COLOR) | mode | (mode && word & 0xff)) >>> 0).toString(16);
}

/** Serializes a cell's character and visible attributes. */
export function describeCell(cells: CellRow, col: number, char = cells.getCharacter(col)): string {
  const { link, underline } = cells.getExtra(col);
  const underlineStyle =
    cells.getForeground(col) & UNDERLINE
      ? formatAttributes(underline >> 26 > 1 ? underline : underline & COLOR)
      : '';
  return [
    char,
    formatAttributes(cells.getForeground(col)),
    formatAttributes(cells.getBackground(col) & ~EXTENDED),
    underlineStyle,
    link,
  ].join('|');
}

export function getRowCells(emulator: Emulator, row: number, cols = emulator.size.cols): CellRow {
  const cells = new CellRow(cols);
  emulator.copyRow(row, cells, 0, cols);
  return cells;
}

export function describeCells(emulator: Emulator, firstRow = emulator.liveRow): string[][] {
  return Array.from({ length: emulator.liveRow + emulator.size.rows - firstRow }, (_, index) => {
    const cells = getRowCells(emulator, firstRow + index);
    return Array.from({ length: cells.length }, (_, col) =>
      cells.getContent(col) ? describeCell(cells, col) : '',
    );
  });
}
