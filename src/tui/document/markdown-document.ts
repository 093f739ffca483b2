import { escapeInvisibleCharacters } from '../../lib/text/escape-characters';
import { layOutBlocks } from './markdown-blocks';
import { type MarkdownChunk, splitMarkdown } from './markdown-chunks';
import { lexMarkdown } from './markdown-lexer';
import { layOutPlainText } from './plain-document';
import { BLANK_ROW, createLazyDocument, type DocumentRow, type TextDocument } from './text-document';

function layOutChunk({ source, context }: MarkdownChunk, width: number): DocumentRow[] {
  try {
    const tokens = lexMarkdown(escapeInvisibleCharacters(context + source));
    const rows = layOutBlocks(tokens, width, context !== '').map((spans) => ({ spans }));
    return rows.length > 0 ? rows : [BLANK_ROW];
  } catch {
    // The nesting exceeds the stack's depth.
    return layOutPlainText(source.trimEnd(), width);
  }
}

/** Untrusted Markdown, of which nothing but markup is hidden. */
export function createMarkdownDocument(source: string, width: number): TextDocument {
  const chunks = splitMarkdown(source.trimEnd());
  const getChunk = (index: number): MarkdownChunk => chunks[index] as MarkdownChunk;
  return createLazyDocument({
    blockCount: chunks.length,
    getText: (index) => getChunk(index).source,
    getRows: (index) => layOutChunk(getChunk(index), width),
    estimateRowCount: (index) =>
      Math.max(getChunk(index).lineCount, Math.ceil(getChunk(index).source.length / width)),
  });
}
