import { basename } from 'node:path';
import { escapeInvisibleCharacters } from '../../lib/text/escape-characters';
import { findChangedWords, findPairedLine } from './changed-words';
import type { DiffLine } from './parse-diff';
import { layOutPlainText } from './plain-document';
import { type StyledRange, styleRanges, wrapSpans } from './span-layout';
import { createLazyDocument, type DocumentRow, type DocumentSpan, type TextDocument } from './text-document';

type CodeLocation = DocumentSpan['code'];

const HEADER_STYLES = { file: { bold: true }, hunk: { role: 'accent' }, note: { role: 'muted' } } as const;
const SIGNS = {
  added: { text: '+', role: 'good' },
  removed: { text: '-', role: 'failure' },
  context: { text: ' ' },
} as const;

/** Lines are highlighted in windows of this many, so a huge file costs only its visible part. */
const WINDOW_LINE_COUNT = 200;
const MAX_HIGHLIGHTED_LINE_LENGTH = 1000;

/** Returns the extension of `path` or, for a file such as `Makefile`, its name. */
function getLanguage(path: string): string {
  return basename(path).split('.').at(-1) ?? '';
}

/** Returns each line's location in the snippet of its hunk's old or new side, which is each valid code by itself. */
function createSnippets(lines: readonly DiffLine[], defaultPath: string | undefined): CodeLocation[] {
  const createSide = () => ({ text: '', language: '' });
  let sides = { old: createSide(), new: createSide() };
  return lines.map(({ kind, text, path = defaultPath }) => {
    if (kind === 'hunk' || kind === 'file') sides = { old: createSide(), new: createSide() };
    if (!(kind in SIGNS) || !path || text.length > MAX_HIGHLIGHTED_LINE_LENGTH) return undefined;
    const snippet = kind === 'removed' ? sides.old : sides.new;
    const offset = snippet.text.length;
    snippet.language = getLanguage(path);
    for (const side of kind === 'context' ? Object.values(sides) : [snippet])
      side.text += `${escapeInvisibleCharacters(text)}\n`;
    return { snippet, offset };
  });
}

function findWordRanges(lines: readonly DiffLine[], index: number): StyledRange[] {
  const [line, pair] = [lines[index], findPairedLine(lines, index)];
  if (!line || !pair) return [];
  const side = line.kind === 'added' ? 'added' : 'removed';
  const [removed, added] = side === 'added' ? [pair, line] : [line, pair];
  return findChangedWords(
    escapeInvisibleCharacters(removed.text),
    escapeInvisibleCharacters(added.text),
    side,
  ).map((range) => ({
    ...range,
    style: { tint: `${side}Word` },
  }));
}

/**
 * One block for each of `lines`. A wrapped line repeats its sign, so that no part of it passes for another kind of
 * line. `path` selects the language of the lines that name no file.
 */
export function createDiffDocument(lines: readonly DiffLine[], width: number, path?: string): TextDocument {
  const maxNumber = lines.reduce((max, { number = 0 }) => Math.max(max, number), 0);
  const gutterWidth = maxNumber > 0 ? Math.max(3, String(maxNumber).length) + 1 : 0;
  const codeWidth = Math.max(1, width - gutterWidth - 1);
  const snippetWindows = new Map<number, CodeLocation[]>();
  const getLine = (index: number): DiffLine => lines[index] as DiffLine;

  function getCodeLocation(index: number): CodeLocation {
    const start = index - (index % WINDOW_LINE_COUNT);
    const createWindow = () => createSnippets(lines.slice(start, start + WINDOW_LINE_COUNT), path);
    return snippetWindows.getOrInsertComputed(start, createWindow)[index - start];
  }

  function getRows(index: number): DocumentRow[] {
    const { kind, text, number } = getLine(index);
    if (kind === 'file' || kind === 'hunk' || kind === 'note')
      return layOutPlainText(text, width, HEADER_STYLES[kind]);
    const spans = styleRanges(
      [{ text: escapeInvisibleCharacters(text), code: getCodeLocation(index) }],
      findWordRanges(lines, index),
    );
    return wrapSpans(spans, codeWidth, 'cells').map((row, rowIndex) => {
      const label = rowIndex === 0 && number !== undefined ? `${number} ` : '';
      return {
        spans: [{ text: label.padStart(gutterWidth), role: 'muted' }, SIGNS[kind], ...row],
        tint: kind === 'context' ? undefined : kind,
      };
    });
  }

  return createLazyDocument({
    blockCount: lines.length,
    getRows,
    getText: (index) => getLine(index).text,
    estimateRowCount: (index) => Math.ceil(getLine(index).text.length / codeWidth) || 1,
    getLandmark(index) {
      const { kind } = getLine(index);
      return kind === 'file' || kind === 'hunk' ? kind : undefined;
    },
  });
}
