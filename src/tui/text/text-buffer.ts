import { escapeInvisibleCharacters } from '../../lib/text/escape-characters';
import { getKeyChord, type InputEvent } from '../../terminal/input/input-event';
import getTextWidth from '../../terminal/model/text-width';
import { markCaret } from '../renderer/sources';

/** An editable text, split at the caret. */
export type TextBuffer = { readonly before: string; readonly after: string };

export const EMPTY_TEXT_BUFFER: TextBuffer = { before: '', after: '' };

const graphemeSegmenter = new Intl.Segmenter();
/** Motions scan only this many code units, so a key costs the same in a long text. */
const GRAPHEME_SCAN_LENGTH = 64;
const WORD_SCAN_LENGTH = 256;

/** The caret is at the end of `text`. */
export function createTextBuffer(text: string): TextBuffer {
  return { before: text, after: '' };
}

export function getBufferText({ before, after }: TextBuffer): string {
  return before + after;
}

function moveCaret(buffer: TextBuffer, index: number): TextBuffer {
  const text = getBufferText(buffer);
  return { before: text.slice(0, index), after: text.slice(index) };
}

/** Returns each motion's offset from the caret, in code units. */
function getMotionOffsets({ before, after }: TextBuffer) {
  return {
    left: -([...graphemeSegmenter.segment(before.slice(-GRAPHEME_SCAN_LENGTH))].at(-1)?.segment.length ?? 0),
    right: graphemeSegmenter.segment(after.slice(0, GRAPHEME_SCAN_LENGTH)).containing(0)?.segment.length ?? 0,
    wordLeft: -(/\S*\s*$/.exec(before.slice(-WORD_SCAN_LENGTH))?.[0].length ?? 0),
    wordRight: /^\s*\S*/.exec(after)?.[0].length ?? 0,
    lineStart: before.lastIndexOf('\n') + 1 - before.length,
    lineEnd: `${after}\n`.indexOf('\n'),
  };
}

type CaretMotion = keyof ReturnType<typeof getMotionOffsets>;

const MOVE_KEYS: Readonly<Record<string, CaretMotion>> = {
  left: 'left',
  right: 'right',
  'ctrl+b': 'left',
  'ctrl+f': 'right',
  'alt+b': 'wordLeft',
  'alt+f': 'wordRight',
  'alt+left': 'wordLeft',
  'alt+right': 'wordRight',
  'ctrl+left': 'wordLeft',
  'ctrl+right': 'wordRight',
  home: 'lineStart',
  end: 'lineEnd',
  'ctrl+a': 'lineStart',
  'ctrl+e': 'lineEnd',
};

const DELETE_KEYS: Readonly<Record<string, CaretMotion>> = {
  backspace: 'left',
  'ctrl+h': 'left',
  delete: 'right',
  'ctrl+d': 'right',
  'ctrl+w': 'wordLeft',
  'alt+backspace': 'wordLeft',
  'ctrl+u': 'lineStart',
  'ctrl+k': 'lineEnd',
};

const NEWLINE_KEYS = ['shift+enter', 'alt+enter', 'ctrl+j'];

/** Moves the caret one line up (-1) or down (1). Returns undefined if there is no such line. */
export function moveCaretByLine(buffer: TextBuffer, direction: -1 | 1): TextBuffer | undefined {
  const { lineStart, lineEnd } = getMotionOffsets(buffer);
  const index = buffer.before.length + (direction < 0 ? lineStart - 1 : lineEnd + 1);
  if (index < 0 || index > getBufferText(buffer).length) return undefined;
  const target = getMotionOffsets(moveCaret(buffer, index));
  return moveCaret(buffer, Math.min(index + target.lineStart - lineStart, index + target.lineEnd));
}

/** Applies a paste or a readline-style key. Returns undefined if `event` is not an edit. */
export function editTextBuffer(
  buffer: TextBuffer,
  event: InputEvent,
  isMultiline = false,
): TextBuffer | undefined {
  const insertText = (text: string): TextBuffer => ({ ...buffer, before: buffer.before + text });
  if (event.type === 'paste') return insertText(event.text.replace(/\r\n?|\n/g, isMultiline ? '\n' : ' '));
  if (event.type !== 'key') return undefined;
  const key = getKeyChord(event);
  const [move, deletion] = [MOVE_KEYS[key], DELETE_KEYS[key]];
  if (move) return moveCaret(buffer, buffer.before.length + getMotionOffsets(buffer)[move]);
  if (deletion) {
    const offset = getMotionOffsets(buffer)[deletion];
    return {
      before: offset < 0 ? buffer.before.slice(0, offset) : buffer.before,
      after: buffer.after.slice(Math.max(0, offset)),
    };
  }
  if (NEWLINE_KEYS.includes(key)) return isMultiline ? insertText('\n') : undefined;
  const hasModifier = event.ctrl || event.alt || event.super;
  return event.text === undefined || hasModifier ? undefined : insertText(event.text);
}

function splitIntoCells(text: string): string[] {
  return [...graphemeSegmenter.segment(escapeInvisibleCharacters(text))].map(({ segment }) => segment);
}

/** Returns the width of the word at `startIndex`, or of its first cell if the word cannot fit in `maxWidth`. */
function measureWord(cells: readonly string[], startIndex: number, maxWidth: number): number {
  const following = cells.slice(startIndex, startIndex + maxWidth + 1);
  const endIndex = following.findIndex((cell) => cell === ' ' || cell === '\n');
  const wordWidth = endIndex > 0 ? getTextWidth(following.slice(0, endIndex).join('')) : Infinity;
  return wordWidth <= maxWidth ? wordWidth : Math.max(1, getTextWidth(following[0] ?? ''));
}

/** Returns at most `maxRowCount` sanitized rows around the caret, wrapped at `width`, with the caret marked. */
export function layOutTextBuffer(
  { before, after }: TextBuffer,
  width: number,
  maxRowCount: number,
): string[] {
  const cellCount = width * maxRowCount;
  // Skipping a multiple of `width` keeps the wrap positions stable while the user types.
  const skippedLength = Math.floor(Math.max(0, before.length - cellCount * 2) / width) * width;
  const cellsBeforeCaret = splitIntoCells(before.slice(skippedLength));
  const cells = [...cellsBeforeCaret, ...splitIntoCells(after.slice(0, cellCount)), '\n'];
  const rows = [''];
  let [rowWidth, caretRow] = [0, 0];
  cells.forEach((cell, index) => {
    const text = cell === '\n' ? ' ' : cell;
    const hasCaret = index === cellsBeforeCaret.length;
    const isWordStart = maxRowCount > 1 && cells[index - 1] === ' ';
    // The space at which a full row breaks is not shown.
    if (
      maxRowCount > 1 &&
      cell === ' ' &&
      rowWidth === width &&
      !hasCaret &&
      !isWordStart &&
      cells[index - 1] !== '\n'
    )
      return;
    if (rowWidth + (isWordStart ? measureWord(cells, index, width) : getTextWidth(text)) > width) {
      rows.push('');
      rowWidth = 0;
    }
    if (hasCaret) caretRow = rows.length - 1;
    rows[rows.length - 1] += hasCaret ? markCaret(text) : text;
    rowWidth += cell === '\n' ? width : getTextWidth(text);
  });
  const firstRow = Math.max(0, caretRow - maxRowCount + 1);
  return rows.slice(firstRow, firstRow + maxRowCount);
}
