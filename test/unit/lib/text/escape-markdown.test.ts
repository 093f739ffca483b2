import * as fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { escapeMarkdown } from '../../../../src/lib/text/escape-markdown';

const ENTITIES = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&#32;': ' ' };
const PIECES = [...'\\`*_[]()<>~|$#-+=!&;. a1', '&amp;', '1. ', '<b>', '    '];

test.each([
  ['- ', /^<ul>\n<li>(.*)<\/li>\n<\/ul>\n$/],
  ['### ', /^<h3>(.*)<\/h3>\n$/],
])('escaped text after %j renders as itself', (prefix, element) => {
  const texts = fc
    .string({ unit: fc.constantFrom(...PIECES), maxLength: 8 })
    .filter((text) => /\S$/.test(text));
  const property = fc.property(texts, (text) => {
    const html = element.exec(marked.parse(`${prefix}${escapeMarkdown(text)}`))[1];
    expect(html).not.toContain('<');
    expect(html.replace(/&(lt|gt|amp|#32);/g, (entity) => ENTITIES[entity])).toBe(text);
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});

test('line breaks, controls and direction overrides are spelled out', () => {
  expect(escapeMarkdown('a\r\nb\x1bc\u202ed\u2028e')).toBe('a␍␊b␛c<U+202E>d<U+2028>e');
});
