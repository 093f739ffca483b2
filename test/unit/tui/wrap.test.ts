import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { SINGLE_WIDTH_TEXT } from '../../../src/tui/text/truncate';
import { wrapPlainText, wrapStyledText } from '../../../src/tui/text/wrap';

test('every character of SINGLE_WIDTH_TEXT is one cell wide', () => {
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  expect(
    characters.filter((character) => SINGLE_WIDTH_TEXT.test(character) && stringWidth(character) !== 1),
  ).toEqual([]);
});

test('prose breaks between words, and within one only if it is too long', () => {
  expect(wrapPlainText('a “größere” word, and averyverylongword', 11)).toEqual([
    'a “größere”',
    'word, and',
    'averyverylo',
    'ngword',
  ]);
});

test('wrapping loses nothing but blanks, and no row is too wide', async () => {
  const lines = fc.string({ unit: fc.constantFrom(...'ab é— 端'), size: 'medium' });
  await fc.assert(
    fc.property(
      lines,
      fc.integer({ min: 2, max: 20 }),
      fc.boolean(),
      fc.boolean(),
      (text, width, trim, hasWideCharacters) => {
        const line = hasWideCharacters ? text : text.replaceAll('端', ' ');
        const rows = wrapStyledText(line, width, { trim });
        const normalize = (value) => (trim ? value.replaceAll(' ', '') : value);
        expect(normalize(rows.join(''))).toBe(normalize(line));
        expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(width);
      },
    ),
  );
});
