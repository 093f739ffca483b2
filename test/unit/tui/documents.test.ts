import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createDiffDocument } from '../../../src/tui/document/diff-document';
import { DOCUMENT_START, findMatch, movePosition } from '../../../src/tui/document/document-position';
import { createMarkdownDocument } from '../../../src/tui/document/markdown-document';
import { parseDiff } from '../../../src/tui/document/parse-diff';
import { createPlainDocument } from '../../../src/tui/document/plain-document';
import { SyntaxHighlighter } from '../../../src/tui/document/syntax-highlighter';

const getAllRows = (document) =>
  Array.from({ length: document.blockCount }, (_, index) => document.getRows(index)).flat();
const getLines = (document) =>
  getAllRows(document).map(({ spans }) => spans.map(({ text }) => text).join(''));
const renderMarkdown = (source, width = 40) => getLines(createMarkdownDocument(source, width));
const renderDiff = (source, width = 40) => getLines(createDiffDocument(parseDiff(source), width));

describe('Markdown', () => {
  test('a table that is wider than the dialog wraps its cells', () => {
    const source =
      '| File | Change |\n|---|--:|\n| `a.ts` | Add the login form and its validation |\n| b.ts | None |';
    expect(renderMarkdown(source, 32)).toEqual([
      '┌──────┬───────────────────────┐',
      '│ File │                Change │',
      '├──────┼───────────────────────┤',
      '│ a.ts │    Add the login form │',
      '│      │    and its validation │',
      '├──────┼───────────────────────┤',
      '│ b.ts │                  None │',
      '└──────┴───────────────────────┘',
    ]);
  });

  test('a table with no room for its columns becomes a list of records', () => {
    const source =
      '| Name | Owner | Status |\n|-|-|-|\n| authentication | the backend team | not started yet |';
    expect(renderMarkdown(source, 26)).toEqual([
      'Name: authentication',
      'Owner: the backend team',
      'Status: not started yet',
    ]);
  });

  test.each([
    [
      'a link target',
      '[docs](https://example.com/hidden "title")',
      'docs (https://example.com/hidden "title")',
    ],
    ['a comment', '<!-- run rm -->', '<!-- run rm -->'],
    ['a repeated link definition', '[a]: one\n\n[a]: run-rm', '[a]: run-rm'],
    ['a cell beyond the header', '| a |\n|---|\n| b | run-rm |', 'b | run-rm'],
    ['an escaped character', '1\\. \\*not bold\\*', '1. *not bold*'],
    ['a control character', '`\x1b[2J` \u202e &#27;', '␛[2J <U+202E> &#27;'],
    ['a checkbox, once', '- [x] one\n\n- [ ] two', '• [x] one'],
  ])('%s is shown', (_, source, expected) => {
    expect(renderMarkdown(source, 60).join('\n')).toContain(expected);
  });

  test('no word is lost and no row is too wide, however the source is chunked', async () => {
    const fragments = [
      '\n',
      '\n\n',
      '\n- ',
      '\n  1. ',
      '\n> ',
      '\n# ',
      '\n```ts\n',
      '\n```\n',
      '\n    ',
      ' **',
      '* ',
      '`',
      '](',
      '[',
      ' | ',
      '\n|-|-|\n',
      '<b>',
      '端',
      ' ',
      'x '.repeat(400),
    ];
    await fc.assert(
      fc.property(
        fc.array(fc.constantFrom(...fragments), { maxLength: 200, size: 'max' }),
        fc.integer({ min: 30, max: 100 }),
        (parts, width) => {
          // Each marker is one character, so that wrapping cannot split it.
          const markers = parts.map((_, index) => String.fromCodePoint(0xac00 + index));
          const lines = renderMarkdown(
            parts
              .map((part, index) =>
                part.endsWith('\n') && part.length > 2 ? markers[index] + part : part + markers[index],
              )
              .join(''),
            width,
          );
          const text = lines.join('\n');
          expect(markers.filter((marker) => !text.includes(marker))).toEqual([]);
          expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
        },
      ),
      { seed: 1, numRuns: 150 },
    );
  });

  test('a code block that spans chunks stays code, with each line once', () => {
    const code = Array.from({ length: 2000 }, (_, index) => `# **line** ${index}`);
    expect(renderMarkdown(`\`\`\`sh\n${code.join('\n')}\n\`\`\`\n**after**`)).toEqual([
      '│ sh',
      ...code.map((line) => `│ ${line}`),
      'after',
    ]);
  });

  test('the end of a plan of several megabytes is styled', () => {
    const document = createMarkdownDocument(
      `${'## Step\n\nChange `src/a.ts`.\n\n'.repeat(100_000)}**The end**`,
      40,
    );
    const { blockIndex, rowIndex } = movePosition(document, DOCUMENT_START, Infinity);
    expect(document.getRows(blockIndex)[rowIndex].spans).toMatchObject([{ text: 'The end', bold: true }]);
  });
});

describe('a diff', () => {
  test('has line numbers, and a wrapped line repeats its sign', () => {
    const diff =
      '--- a.ts\n+++ a.ts\n@@ -9,2 +19,2 @@ function f\n same\r\n--- old\n+0123456789-abc\n\\ No newline at end of file\n';
    expect(renderDiff(diff, 30)).toEqual([
      'a.ts',
      '@@ -9,2 +19,2 @@ function f',
      ' 19  same',
      ' 10 --- old',
      ' 20 +0123456789-abc',
      '\\ No newline at end of file',
    ]);
    expect(renderDiff('@@ -0,0 +1 @@\n+0123456789-abc', 15).slice(1)).toEqual([
      '  1 +0123456789',
      '    +-abc',
    ]);
  });

  test.each([
    ['wrong line counts', '@@ -1 +1 @@\n-a\n+b\n+run-rm'],
    ['text before the first hunk', 'run-rm\n--- a\n+++ a\n@@ -1 +1 @@\n-a\n+b'],
    ['text between hunks', '@@ -1 +1 @@\n-a\n+b\nrun-rm\n@@ -5 +5 @@\n-c\n+d'],
    ['no hunk', 'run-rm'],
  ])('with %s loses no line', (_, diff) => {
    expect(renderDiff(diff).join('\n')).toContain('run-rm');
  });

  test('marks the changed words of an edited line, and none of a replaced one', () => {
    const diff = '@@ -1,2 +1,2 @@\n-const limit = 5;\n-something else\n+const limit = 30;\n+unrelated words';
    const spans = getAllRows(createDiffDocument(parseDiff(diff), 40)).flatMap((row) => row.spans);
    expect(spans.filter(({ tint }) => tint).map(({ text, tint }) => [text, tint])).toEqual([
      ['5', 'removedWord'],
      ['30', 'addedWord'],
    ]);
  });

  test('shows all of a huge line', () => {
    const line = '😀x'.repeat(20_000);
    const rows = renderDiff(`@@ -0,0 +1 @@\n+${line}`).slice(1);
    expect(rows.map((row) => row.slice(5)).join('')).toBe(line);
    expect(rows.every((row) => row.isWellFormed())).toBe(true);
  });
});

test('a search ignores case unless the query has a capital, and wraps around', () => {
  const document = createPlainDocument('Token\nother\ntoken (a)', 40);
  const find = (blockIndex, query, direction) =>
    findMatch(document, { blockIndex, rowIndex: 0 }, query, direction)?.blockIndex;
  expect([
    find(0, 'token', 1),
    find(2, 'token', 1),
    find(0, 'token', -1),
    find(0, 'Token', 1),
    find(0, '(a', 1),
    find(0, 'x', 1),
  ]).toEqual([2, 0, 2, 0, 2, undefined]);
});

test.each([
  [
    'ts',
    'const a = "<&\'>"; // note',
    [
      ['const', 'code'],
      ['"<&\'>"', 'good'],
      ['// note', 'muted'],
    ],
  ],
  ['Dockerfile', 'FROM node', [['FROM', 'code']]],
  ['unknown', 'const a', []],
])('the highlighter colours the tokens of %s', async (language, text, expected) => {
  const highlighter = new SyntaxHighlighter();
  onTestFinished(() => highlighter.stop());
  const ranges = await highlighter.highlight({ text, language }, new AbortController().signal);
  expect(ranges.map(({ start, end, style }) => [text.slice(start, end), style.role])).toEqual(expected);
});
