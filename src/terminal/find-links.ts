import { unescape as decodePercentEscapes } from 'node:querystring';
import type { FileLocation } from '../lib/editor-command';
import { type BufferPosition, getLineRange, getRangeText } from './buffer-range';
import type { Emulator } from './emulator';
import { CellRow } from './model/cell-row';
import getTextWidth from './model/text-width';

export type Link =
  { readonly kind: 'url'; readonly url: string } | ({ readonly kind: 'file' } & FileLocation);

/** Text on screen, with the index of the character under the pointer. */
type PointedText = { readonly text: string; readonly index: number };

/** Other schemes can start arbitrary programs, so they are never opened. */
const WEB_URL = /https?:\/\/[^\s<>"'`│┃]+/gi;
/** A Python traceback's location, or a path with an optional `:line:column`, `(line,column)` or `#Lline`. */
const FILE_LOCATION =
  /File "([^"]+)", line (\d+)|([^\s<>"'`│┃:()[\]{},;#]+)(?:(?::|\(|#L)(\d+)(?:[:,](\d+))?)?/g;
/** The indentation and box borders that a full-screen program draws around wrapped text. */
const LEFT_MARGIN = /^[\s│┃]*/;
const RIGHT_MARGIN = /[\s│┃]*$/;
/** A program's own wrapping may end a row this many columns before the terminal's edge. */
const MAX_RIGHT_MARGIN_COLS = 2;
const MAX_JOINED_ROWS = 40;

function getRowText(emulator: Emulator, row: number): string {
  return (emulator.getLine(row)?.translateToString(true) ?? '').replace(RIGHT_MARGIN, '');
}

/** Whether `row` ends in a word that was too long for one row, and so continues in the next. */
function isBrokenWord(emulator: Emulator, row: number): boolean {
  const [text, nextText] = [getRowText(emulator, row), getRowText(emulator, row + 1)];
  const endCol = emulator.size.cols - MAX_RIGHT_MARGIN_COLS;
  const [margin = ''] = LEFT_MARGIN.exec(nextText) ?? [];
  const head = text.split(' ').at(-1) ?? '';
  const [tail = ''] = nextText.slice(margin.length).split(' ');
  return getTextWidth(text) >= endCol && tail !== '' && margin.length + getTextWidth(head + tail) >= endCol;
}

/** The line at `point`, with the rows that the terminal wrapped joined. */
function readLine(emulator: Emulator, point: BufferPosition): PointedText {
  const range = getLineRange(emulator, point);
  return {
    text: getRangeText(emulator, range),
    index: getRangeText(emulator, { from: range.from, to: point }).length - 1,
  };
}

/** The line at `point`, also joined across rows at which the program itself broke a long word. */
function readRejoinedLine(emulator: Emulator, point: BufferPosition): PointedText {
  let { text, index } = readLine(emulator, point);
  let { from, to } = getLineRange(emulator, point);
  while (from.row > point.row - MAX_JOINED_ROWS && isBrokenWord(emulator, from.row - 1)) {
    const range = getLineRange(emulator, { col: 0, row: from.row - 1 });
    const joinedText =
      getRangeText(emulator, range).replace(RIGHT_MARGIN, '') + text.replace(LEFT_MARGIN, '');
    index += joinedText.length - text.length;
    [text, from] = [joinedText, range.from];
  }
  while (to.row < point.row + MAX_JOINED_ROWS && isBrokenWord(emulator, to.row)) {
    const range = getLineRange(emulator, { col: 0, row: to.row + 1 });
    text = text.replace(RIGHT_MARGIN, '') + getRangeText(emulator, range).replace(LEFT_MARGIN, '');
    to = range.to;
  }
  return { text, index };
}

function findMatch(pattern: RegExp, { text, index }: PointedText): RegExpExecArray | undefined {
  return text
    .matchAll(pattern)
    .find((match) => match.index <= index && index < match.index + match[0].length);
}

/** Drops the punctuation of the surrounding sentence, and closing brackets that the URL did not open. */
function trimUrl(url: string): string {
  let depth = 0;
  const end = url.split('').findIndex((character) => {
    if ('([{'.includes(character)) depth++;
    return ')]}'.includes(character) && --depth < 0;
  });
  return (end < 0 ? url : url.slice(0, end)).replace(/[.,;:!?*]+$/, '');
}

function parseLink(pointedText: PointedText): Link | undefined {
  const url = findMatch(WEB_URL, pointedText)?.[0];
  if (url) return { kind: 'url', url: trimUrl(url) };
  const match = findMatch(FILE_LOCATION, pointedText);
  if (!match) return undefined;
  const [, tracebackPath, tracebackLine, path = '', line = tracebackLine, column] = match;
  return {
    kind: 'file',
    path: tracebackPath ?? path.replace(/(?<=[^.])[.!?]+$/, ''),
    line: line ? Number(line) : undefined,
    column: column ? Number(column) : undefined,
  };
}

function readHyperlink(emulator: Emulator, { row, col }: BufferPosition): Link | undefined {
  const cells = new CellRow(emulator.size.cols);
  emulator.copyRow(row, cells, 0, cells.length);
  const url = URL.parse(cells.getExtra(col).link);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return { kind: 'url', url: url.href };
  if (url?.protocol !== 'file:') return undefined;
  return {
    kind: 'file',
    path: decodePercentEscapes(url.pathname),
    line: Number(/\d+/.exec(url.hash)?.[0]) || undefined,
  };
}

/** The readings of the text at `point` as a link, most specific first. A file's path is not checked to exist. */
export function findLinks(emulator: Emulator, point: BufferPosition): Link[] {
  const hyperlink = readHyperlink(emulator, point);
  if (getRangeText(emulator, { from: point, to: point }) === '') return hyperlink ? [hyperlink] : [];
  const textLinks = [readRejoinedLine(emulator, point), readLine(emulator, point)].map(parseLink);
  // The visible text comes first, so that a hyperlink cannot show one address and open another.
  return [...textLinks, hyperlink].filter((link) => link !== undefined);
}
