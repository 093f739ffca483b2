import wrapAnsi from 'wrap-ansi';
import { escapeInvisibleCharacters } from '../../lib/text/escape-characters';
import { SINGLE_WIDTH_TEXT } from './truncate';

/** `wrapAnsi` is superlinear in a line's length, so a long line is split into chunks first. */
const CHUNK_PATTERN = /(?:\x1b\[[\d;]*m|[^\n]){1,4000}/gu;

/** The fast path: `wrapAnsi` measures each character, which exceeds a key's time budget on a full screen. */
function wrapSingleWidthLine(line: string, width: number, trim: boolean): string[] {
  if (line.length <= width) return [line];
  const rowPattern = `.{1,${width}}$|.{0,${width - 1}}\\S(?= )|.{${width}}`;
  return line.match(new RegExp(trim ? `(?! )(?:${rowPattern})` : rowPattern, 'g')) ?? [''];
}

/** Word-wraps `text`, which must already be sanitized and may contain SGR sequences. */
export function wrapStyledText(text: string, width: number, { trim = false } = {}): string[] {
  return text.split('\n').flatMap((line) => {
    if (SINGLE_WIDTH_TEXT.test(line)) return wrapSingleWidthLine(line, Math.max(1, width), trim);
    const chunks = line.match(CHUNK_PATTERN) ?? [''];
    return chunks.flatMap((chunk) => wrapAnsi(chunk, Math.max(1, width), { hard: true, trim }).split('\n'));
  });
}

/** Sanitizes and word-wraps untrusted `text`. An indented line keeps its whitespace. */
export function wrapPlainText(text: string, width: number): string[] {
  return escapeInvisibleCharacters(text)
    .split('\n')
    .flatMap((line) => wrapStyledText(line, width, { trim: !line.startsWith(' ') }));
}
