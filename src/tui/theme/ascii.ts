/** Maps each ASCII character to the one-cell glyphs that it replaces. */
const GLYPHS_BY_ASCII: Readonly<Record<string, string>> = {
  '+': '╭╮╰╯┌┐└┘├┤┬┴┼✓',
  '#': '┏┓┗┛┃■▇█',
  '-': '─·⊘▃▄',
  '=': '━▅▆',
  '|': '│',
  '~': '…◷',
  '>': '❯→≥▸',
  '<': '←',
  '^': '↑',
  v: '↓',
  '*': '•●★',
  '@': '✉',
  '!': '◆',
  '.': '◌▂░',
  _: '▁',
  o: '○',
  x: '✕',
  Y: '⎇',
};

const ASCII_BY_GLYPH = new Map(
  Object.entries(GLYPHS_BY_ASCII).flatMap(([ascii, glyphs]) => [...glyphs].map((glyph) => [glyph, ascii])),
);
const GLYPH_PATTERN = new RegExp(`[${[...ASCII_BY_GLYPH.keys()].join('')}]`, 'g');

/** Replaces the glyphs in `text` with ASCII characters of the same width. */
export function convertToAscii(text: string): string {
  return text.replace(GLYPH_PATTERN, (glyph) => ASCII_BY_GLYPH.get(glyph) ?? glyph);
}
