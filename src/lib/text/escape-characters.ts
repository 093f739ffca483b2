const CONTROL_CHARACTERS = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;
// Joiners and variation selectors stay: emoji and several scripts need them.
const INVISIBLE_CHARACTERS =
  /[\u00ad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;
const CONTROL_PICTURES = 0x2400;

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x20) return String.fromCodePoint(CONTROL_PICTURES + code);
  return `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
}

/** Escapes every control character in `text` except line feeds and tabs, so that no terminal interprets it. */
export function escapeControlCharacters(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROL_CHARACTERS, escapeCharacter);
}

/** Escapes control, zero-width and bidirectional characters, so that a reviewer sees all of `text`. */
export function escapeInvisibleCharacters(text: string): string {
  return escapeControlCharacters(text)
    .replace(INVISIBLE_CHARACTERS, escapeCharacter)
    .replaceAll('\t', '    ');
}

/** The first `maxLength` code units of `text`, escaped and with whitespace collapsed. */
export function formatSingleLine(text: string, maxLength = 400): string {
  return escapeInvisibleCharacters(text.slice(0, maxLength)).replace(/\s+/g, ' ').trim();
}
