import { escapeInvisibleCharacters } from './escape-characters';

const INLINE_SYNTAX = /[\\`*[\]<>~|$]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|#(?=#*\s*$)/gu;

/** Escapes `text` so that it renders literally on one line of Markdown, also at the start of a list item. */
export function escapeMarkdown(text: string): string {
  const escaped = text
    .replace(INLINE_SYNTAX, '\\$&')
    .replace(/^[-+#=]/, '\\$&')
    .replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2');
  return toVisibleLine(escaped).replace(/^ /, '&#32;');
}

/** Like `escapeInvisibleCharacters`, and also shows each line break as its control picture. */
export function toVisibleLine(text: string): string {
  return escapeInvisibleCharacters(text.replaceAll('\r', '␍').replaceAll('\n', '␊'));
}
