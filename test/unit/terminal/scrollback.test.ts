import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getLineRange, getRangeText, getWordRange } from '../../../src/terminal/buffer-range';
import { Emulator } from '../../../src/terminal/emulator';
import { searchText } from '../../../src/terminal/search-text';
import { describeCells, styleArbitrary, textArbitrary } from './arbitraries';

function createEmulatorWithLines(lines: readonly string[], size = { cols: 10, rows: 3 }): Emulator {
  const emulator = new Emulator(size);
  emulator.write(lines.map((line) => `${line}\r\n`).join(''));
  return emulator;
}

const createNumberedLines = (count: number, from = 0) =>
  Array.from({ length: count }, (_, index) => `line ${from + index}`);

function getAllText(emulator: Emulator): string {
  const to = { col: emulator.size.cols, row: emulator.liveRow + emulator.size.rows };
  return getRangeText(emulator, { from: { col: 0, row: emulator.firstRow }, to }).trimEnd();
}

test('keeps the last 10,000 lines', () => {
  expect(createEmulatorWithLines(createNumberedLines(30_002)).getText({ history: true })).toBe(
    [...createNumberedLines(10_002, 20_000), ''].join('\n'),
  );
});

test('a wrapped line counts once, up to 50,000 rows', () => {
  const lines = createNumberedLines(12_002).map((line) => `${line} takes three rows`);
  const emulator = createEmulatorWithLines([...lines, '', '']);
  expect(getAllText(emulator)).toBe(lines.slice(2002).join('\n'));
  emulator.write('x'.repeat(1_000_000));
  expect(emulator.liveRow - emulator.firstRow).toBe(50_000);
});

test('keeps what leaves a scroll region, by line feed or by scrolling', () => {
  const emulator = createEmulatorWithLines([]);
  emulator.write('\x1b[3Hprompt\x1b[1;2ra\r\nb\r\nc\r\nd\x1b[2S');
  expect(emulator.getText({ history: true })).toBe('a\nb\nc\nd\n\n\nprompt');
});

test('takes nothing from the alternate screen, and is erased on request', () => {
  const emulator = createEmulatorWithLines(createNumberedLines(3));
  emulator.write('\x1b[?1049hx\n\n\n\n\x1b[?1049l');
  expect(emulator.getText({ history: true })).toBe('line 0\nline 1\nline 2\n');
  emulator.write('\x1b[3J');
  expect(emulator.getText({ history: true })).toBe('line 1\nline 2\n');
});

test('rows keep every style and link', async () => {
  const line = fc
    .string({ unit: fc.oneof(textArbitrary, styleArbitrary) })
    .map((content) => `${content}\x1b[m`);
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 5 }), (lines) => {
      const emulator = createEmulatorWithLines(lines, { cols: 200, rows: 6 });
      const live = describeCells(emulator);
      emulator.write('\n'.repeat(12));
      expect(describeCells(emulator, 0).slice(0, 6)).toEqual(live);
    }),
    { seed: 4, numRuns: 40 },
  );
});

test('a taller screen restores rows from the history, and a narrower one wraps them', () => {
  const emulator = createEmulatorWithLines(createNumberedLines(4));
  emulator.resize({ cols: 10, rows: 4 });
  expect(emulator.getText()).toBe('line 1\nline 2\nline 3\n');
  emulator.resize({ cols: 4, rows: 4 });
  expect(emulator.getText()).toBe(' 2\nline\n 3\n');
  expect(emulator.cursor).toEqual({ col: 0, row: 3 });
});

test('resizing loses no text', async () => {
  const size = fc.record({ cols: fc.integer({ min: 2, max: 30 }), rows: fc.integer({ min: 2, max: 8 }) });
  const lines = fc.array(fc.string({ unit: fc.constantFrom('a', 'bcd efg', '端', '🚀', '❤️', 'e\u0301') }), {
    size: 'medium',
  });
  await fc.assert(
    fc.property(lines, fc.array(fc.tuple(size, fc.boolean())), (writtenLines, steps) => {
      const emulator = createEmulatorWithLines(writtenLines);
      const expected = writtenLines.join('\n').trimEnd();
      for (const [nextSize, shouldRead] of steps) {
        emulator.resize(nextSize);
        if (shouldRead) expect(getAllText(emulator)).toBe(expected);
      }
      expect(getAllText(emulator)).toBe(expected);
    }),
    { seed: 5 },
  );
});

test('resizing a program that redraws keeps its history bounded', () => {
  const emulator = new Emulator({ cols: 20, rows: 10 }, { scrollback: 1000 });
  emulator.write(createNumberedLines(2000).join('\r\n'));
  for (let round = 0; round < 1000; round++) {
    for (const cols of [10, 20]) {
      emulator.resize({ cols, rows: 10 });
      emulator.write(`\x1b[H\x1b[J${Array(10).fill('x'.repeat(cols)).join('\r\n')}`);
    }
  }
  expect(emulator.liveRow - emulator.firstRow).toBeLessThanOrEqual(1500);
});

test('narrowing a full history and widening it again loses no text', () => {
  const emulator = createEmulatorWithLines(createNumberedLines(10_000));
  for (const cols of [6, 10]) {
    emulator.resize({ cols, rows: 3 });
    expect(getAllText(emulator)).toBe(createNumberedLines(10_000).join('\n'));
  }
});

test('a selection joins wrapped rows, and may be made backwards or from half a wide cell', () => {
  const emulator = createEmulatorWithLines(['端 first wraps', 'second  ', 'third']);
  expect(getRangeText(emulator, { from: { col: 2, row: 3 }, to: { col: 1, row: 0 } })).toBe(
    '端 first wraps\nsecond\nthi',
  );
});

test('words and lines span wrapped rows', () => {
  const emulator = createEmulatorWithLines(['see (src/端/app.ts) now', 'next']);
  expect(getRangeText(emulator, getWordRange(emulator, { col: 4, row: 1 }))).toBe('src/端/app.ts');
  expect(getRangeText(emulator, getLineRange(emulator, { col: 4, row: 1 }))).toBe('see (src/端/app.ts) now');
});

test('search finds text in the history, across rows and on the live screen', () => {
  const emulator = createEmulatorWithLines(['端🚀e\u0301 \x1b[1mA.b', '12345678a.b', 'axb a.', 'b', 'a.B']);
  const findMatchPositions = (query: string) =>
    searchText(emulator, query).map(({ from, to }) => [from.row, from.col, to.row, to.col]);
  expect(findMatchPositions('a.b')).toEqual([
    [0, 6, 0, 8],
    [1, 8, 2, 0],
    [5, 0, 5, 2],
  ]);
  expect(findMatchPositions('A.b')).toEqual([[0, 6, 0, 8]]);
  expect(findMatchPositions('')).toEqual([]);
});

test('search returns the newest matches, and none from evicted rows', () => {
  const emulator = createEmulatorWithLines(createNumberedLines(10_012));
  expect(searchText(emulator, 'line', 2).map(({ from }) => from.row)).toEqual([10_010, 10_011]);
  expect(searchText(emulator, 'line', 20_000)[0]?.from.row).toBe(10);
});
