import { expect, test } from 'vitest';
import { buildEditorArgv } from '../../../src/lib/editor-command';
import { Emulator } from '../../../src/terminal/emulator';
import { findLinks } from '../../../src/terminal/find-links';

function findLinksInOutput(output, col, row = 0) {
  const emulator = new Emulator({ cols: 30, rows: 8 });
  emulator.write(output.replaceAll('\n', '\r\n'));
  return findLinks(emulator, { col, row });
}

const LONG_URL = 'https://example.com/a/rather/long/path/that/wraps/twice?query=1';
const BROKEN_URL = '  https://example.com/a/rather\n  /long/path/that/wraps/twice?\n  query=1 and more';

test.each([
  ['in a sentence', 'See https://example.com/a.', 8, 0, 'https://example.com/a'],
  ['in Markdown', '[a](https://a.test/b_(c)) d', 8, 0, 'https://a.test/b_(c)'],
  ['after wide characters', '漢字漢字 http://a.test x', 21, 0, 'http://a.test'],
  ['wrapped by the terminal', `Go to ${LONG_URL} now`, 3, 2, LONG_URL],
  ['broken by the program, from its first row', BROKEN_URL, 5, 0, LONG_URL],
  ['broken by the program, from its last row', BROKEN_URL, 4, 2, LONG_URL],
  [
    'that only happens to end its row',
    'Look here: https://example.com\nand then',
    15,
    0,
    'https://example.com',
  ],
  ['that hides another address', '\x1b]8;;http://b.test\x07http://a.test\x1b]8;;\x07', 3, 0, 'http://a.test'],
])('finds a URL %s', (_description, output, col, row, url) => {
  expect(findLinksInOutput(output, col, row)[0]).toEqual({ kind: 'url', url });
});

test.each([
  ['at run (src/a.ts:12:5)', { path: 'src/a.ts', line: 12, column: 5 }],
  ['error in src/a.ts(3,9): no', { path: 'src/a.ts', line: 3, column: 9 }],
  ['  File "my app/a.py", line 7', { path: 'my app/a.py', line: 7 }],
  ['Now open ./README.md.', { path: './README.md' }],
  ['Changed src/a/very/long/directory/name.ts:40', { path: 'src/a/very/long/directory/name.ts', line: 40 }],
])('finds the file in %j', (output, expected) => {
  expect(findLinksInOutput(output, 11)[0]).toEqual({ kind: 'file', ...expected });
});

test('a hyperlink is followed only to a web address or a file, and a blank cell holds no link', () => {
  const findHyperlink = (url) => findLinksInOutput(`\x1b]8;;${url}\x07docs\x1b]8;;\x07`, 1).at(-1);
  expect(findHyperlink('https://a.test/docs')).toEqual({ kind: 'url', url: 'https://a.test/docs' });
  expect(findHyperlink('file:///my%20app/a.ts#L4')).toEqual({ kind: 'file', path: '/my app/a.ts', line: 4 });
  expect(findHyperlink('ssh://host')).toEqual({ kind: 'file', path: 'docs' });
  expect(findLinksInOutput('http://a.test', 20)).toEqual([]);
});

test.each([
  [{}, ['vi', '+12', '/a b.ts']],
  [
    { EDITOR: 'nano', VISUAL: '"/opt/my apps/code" --wait' },
    ['/opt/my apps/code', '--wait', '--goto', '/a b.ts:12:5'],
  ],
  [{ EDITOR: 'hx' }, ['hx', '/a b.ts:12:5']],
])('the editor in %j gets the line in its own syntax', (env, expected) => {
  expect(buildEditorArgv({ path: '/a b.ts', line: 12, column: 5 }, env)).toEqual(expected);
});
