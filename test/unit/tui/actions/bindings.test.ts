import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { getActionBindings } from '../../../../src/tui/actions/bindings';
import { listHelpEntries } from '../../../../src/tui/components/help-entries';
import { DEFAULT_SETTINGS } from '../../../../src/workspace/config/settings';

const PAGE_PATH = fileURLToPath(new URL('../../../../docs/keys.md', import.meta.url));
const TABLE_HEADER = '| After the prefix | Without it | Does | Action |\n| --- | --- | --- | --- |\n';
const bindings = getActionBindings(DEFAULT_SETTINGS);

const formatCodeSpans = (words) => words.map((word) => `\`${word.replace('|', '\\|')}\``).join(' ');

test('docs/keys.md lists every action (vitest -u writes the table)', async () => {
  const rows = listHelpEntries(bindings).map(({ keys, directKeys, summary, names }) => {
    const actions =
      names.length > 4
        ? `${formatCodeSpans([names[0]])} to ${formatCodeSpans(names.slice(-1))}`
        : formatCodeSpans(names);
    return `| ${formatCodeSpans(keys)} | ${formatCodeSpans(directKeys)} | ${summary} | ${actions} |\n`;
  });
  const page = readFileSync(PAGE_PATH, 'utf8').replace(
    /^\| After the prefix .*\n(\|.*\n)*/m,
    () => TABLE_HEADER + rows.join(''),
  );
  await expect(page).toMatchFileSnapshot(PAGE_PATH);
});

test('no key has two actions, and each action that has keys runs without arguments', () => {
  for (const kind of ['keys', 'directKeys']) {
    const keys = bindings.flatMap((binding) => binding[kind]);
    expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
  }
  const invalidBindings = bindings.filter(
    ({ action }) => !action.args.safeParse({}).success || !action.callers.includes('screen'),
  );
  expect(invalidBindings.map(({ action }) => action.name)).toEqual([]);
});
