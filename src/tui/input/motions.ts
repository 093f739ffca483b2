import { clamp } from '../../lib/clamp';
import { type BufferPosition, getRangeText, getWordRange } from '../../terminal/buffer-range';
import type { Emulator } from '../../terminal/emulator';

/** Computes the copy-mode cursor's next position. */
export type CursorMotion = (emulator: Emulator, from: BufferPosition) => BufferPosition;

/** Bounds the search for the next word. */
const MAX_BLANK_ROWS = 200;

function getLastRow({ liveRow, size }: Emulator): number {
  return liveRow + size.rows - 1;
}

export function clampPosition(emulator: Emulator, { col, row }: BufferPosition): BufferPosition {
  return {
    col: clamp(col, 0, emulator.size.cols - 1),
    row: clamp(row, emulator.firstRow, getLastRow(emulator)),
  };
}

function isBlank(emulator: Emulator, point: BufferPosition): boolean {
  return getRangeText(emulator, { from: point, to: point }) === '';
}

function createHorizontalMotion(direction: 1 | -1): CursorMotion {
  return (emulator, { col, row }) => ({
    row,
    col: col + direction * (emulator.getLine(row)?.getWidth(col + direction) === 0 ? 2 : 1),
  });
}

/** The nearest non-blank cell in `direction`, or `from` if there is none. */
function findNextText(emulator: Emulator, from: BufferPosition, direction: 1 | -1): BufferPosition {
  const { cols } = emulator.size;
  for (let steps = 1; steps < MAX_BLANK_ROWS * cols; steps++) {
    const offset = from.row * cols + from.col + direction * steps;
    const point = { row: Math.floor(offset / cols), col: offset % cols };
    if (point.row < emulator.firstRow || point.row > getLastRow(emulator)) break;
    if (emulator.getLine(point.row)?.getWidth(point.col) !== 0 && !isBlank(emulator, point)) return point;
  }
  return from;
}

function listTextColumns(emulator: Emulator, row: number): number[] {
  return Array.from({ length: emulator.size.cols }, (_, col) => col).filter(
    (col) => !isBlank(emulator, { col, row }),
  );
}

function createVerticalMotion(direction: 1 | -1): CursorMotion {
  return (_, { col, row }) => ({ col, row: row + direction });
}

/** The keys are those of vi and less. */
export const MOTIONS: readonly (readonly [keys: readonly string[], motion: CursorMotion])[] = [
  [['left', 'h'], createHorizontalMotion(-1)],
  [['right', 'l'], createHorizontalMotion(1)],
  [['up', 'k'], createVerticalMotion(-1)],
  [['down', 'j'], createVerticalMotion(1)],
  [['home', '0'], (_, { row }) => ({ col: 0, row })],
  [['^'], (emulator, { row }) => ({ col: listTextColumns(emulator, row)[0] ?? 0, row })],
  [['end', '$'], (emulator, { row }) => ({ col: listTextColumns(emulator, row).at(-1) ?? 0, row })],
  [['w', 'ctrl+right'], (emulator, from) => findNextText(emulator, getWordRange(emulator, from).to, 1)],
  [['e'], (emulator, from) => getWordRange(emulator, findNextText(emulator, from, 1)).to],
  [['b', 'ctrl+left'], (emulator, from) => getWordRange(emulator, findNextText(emulator, from, -1)).from],
  [['g'], ({ firstRow }) => ({ col: 0, row: firstRow })],
  [['G'], ({ liveRow, cursor }) => ({ col: 0, row: liveRow + cursor.row })],
];
