import type { MarkedToken, Token } from 'marked';
import type { DocumentSpan } from './text-document';

type SpanStyle = Omit<DocumentSpan, 'text'>;

/** The reader approves what is shown, so a link keeps its target, and HTML and images stay as their source. */
export function convertInlineTokens(tokens: readonly Token[], style: SpanStyle = {}): DocumentSpan[] {
  return (tokens as MarkedToken[]).flatMap((token): DocumentSpan[] => {
    if (token.type === 'strong') return convertInlineTokens(token.tokens, { ...style, bold: true });
    if (token.type === 'em') return convertInlineTokens(token.tokens, { ...style, italic: true });
    if (token.type === 'text' && token.tokens) return convertInlineTokens(token.tokens, style);
    if (token.type === 'codespan') return [{ ...style, role: 'code', text: token.text }];
    if (token.type === 'link' && token.raw.startsWith('[')) {
      // Taken from the source, since a decoded target could contain control characters.
      const target = token.raw.slice(token.raw.indexOf('](', token.text.length) + 1);
      return [
        ...convertInlineTokens(token.tokens, { ...style, underline: true }),
        { role: 'muted', text: ` ${target}` },
      ];
    }
    if (token.type === 'br' || /^<br ?\/?>$/i.test(token.raw)) return [{ text: '\n' }];
    return [{ ...style, text: token.type === 'escape' ? token.text : token.raw }];
  });
}
