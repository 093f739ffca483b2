import type { MarkedToken, Token, Tokens } from 'marked';
import { GLYPHS } from '../theme/glyphs';
import { convertInlineTokens } from './markdown-inline';
import { layOutTable } from './markdown-table';
import { wrapSpans } from './span-layout';
import type { DocumentSpan } from './text-document';

type SpanRow = DocumentSpan[];

/** Content that is nested deeper than this leaves room for is shown as its source. */
const MIN_NESTED_WIDTH = 8;
const BAR: DocumentSpan = { text: `${GLYPHS.vertical} `, role: 'border' };

function layOutSource(source: string, width: number): SpanRow[] {
  return wrapSpans([{ text: source.trimEnd() }], width, 'words');
}

function layOutList({ items, ordered, start }: Tokens.List, width: number): SpanRow[] {
  return items.flatMap((item, index) => {
    const checkbox = item.task ? `[${item.checked ? 'x' : ' '}] ` : '';
    const marker = `${ordered ? `${Number(start) + index}.` : GLYPHS.bullet} ${checkbox}`;
    if (width - marker.length < MIN_NESTED_WIDTH) return layOutSource(item.raw, width);
    const [first = [], ...rest] = layOutBlocks(item.tokens, width - marker.length);
    return [
      [{ text: marker, role: 'accent' }, ...first],
      ...rest.map((row) => [{ text: ' '.repeat(marker.length) }, ...row]),
    ];
  });
}

function layOutCode({ text, lang = '' }: Tokens.Code, width: number, hasLabel: boolean): SpanRow[] {
  const [language] = /^[\w+#.-]+/.exec(lang) ?? [];
  const style = language ? { code: { snippet: { text, language }, offset: 0 } } : { role: 'code' as const };
  const label =
    lang && hasLabel ? wrapSpans([{ text: lang, role: 'muted', italic: true }], width - 2, 'cells') : [];
  return [...label, ...wrapSpans([{ ...style, text }], width - 2, 'cells')].map((row) => [BAR, ...row]);
}

function layOutBlock(token: MarkedToken, width: number, isContinuation: boolean): SpanRow[] {
  switch (token.type) {
    case 'space':
      return [[]];
    case 'checkbox':
      return [];
    case 'heading': {
      const style = { role: 'accent', bold: true, underline: token.depth === 1 } as const;
      return wrapSpans(convertInlineTokens(token.tokens, style), width, 'words');
    }
    case 'paragraph':
    case 'text': {
      // In a loose list, the checkbox is the paragraph's first token.
      const tokens = token.tokens?.filter(({ type }) => type !== 'checkbox');
      return wrapSpans(tokens ? convertInlineTokens(tokens) : [{ text: token.text }], width, 'words');
    }
    case 'code':
      return layOutCode(token, width, !isContinuation);
    case 'blockquote':
      if (width - 2 < MIN_NESTED_WIDTH) return layOutSource(token.raw, width);
      return layOutBlocks(token.tokens, width - 2).map((row) => [BAR, ...row]);
    case 'list':
      return layOutList(token, width);
    case 'table':
      return layOutTable(token, width);
    case 'hr':
      return [[{ text: GLYPHS.horizontal.repeat(width), role: 'border' }]];
    default:
      return layOutSource(token.raw, width);
  }
}

/** With `isContinuation`, the first of `tokens` continues a block from the previous chunk. */
export function layOutBlocks(tokens: readonly Token[], width: number, isContinuation = false): SpanRow[] {
  return (tokens as MarkedToken[]).flatMap((token, index) => {
    const rows = layOutBlock(token, width, isContinuation && index === 0);
    // Some blocks include the blank line that follows them.
    return token.type !== 'space' && token.raw.endsWith('\n\n') ? [...rows, []] : rows;
  });
}
