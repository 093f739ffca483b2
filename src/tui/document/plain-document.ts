import { escapeInvisibleCharacters } from '../../lib/text/escape-characters';
import { splitByLength, wrapSpans } from './span-layout';
import { createLazyDocument, type DocumentRow, type DocumentSpan, type TextDocument } from './text-document';

/** Wrapping takes time in proportion to a line's length, so a longer line becomes several blocks. */
export const MAX_BLOCK_LENGTH = 2000;

/** Sanitizes and word-wraps untrusted `text`. */
export function layOutPlainText(
  text: string,
  width: number,
  style?: Omit<DocumentSpan, 'text'>,
): DocumentRow[] {
  return wrapSpans([{ ...style, text: escapeInvisibleCharacters(text) }], width, 'words').map((spans) => ({
    spans,
  }));
}

export function createPlainDocument(text: string, width: number): TextDocument {
  const lines = text.split(/\r?\n/).flatMap((line) => splitByLength(line, MAX_BLOCK_LENGTH));
  const getText = (index: number): string => lines[index] ?? '';
  return createLazyDocument({
    blockCount: lines.length,
    getText,
    getRows: (index) => layOutPlainText(getText(index), width),
    estimateRowCount: (index) => Math.ceil(getText(index).length / width) || 1,
  });
}
