import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BINDABLE_ACTION_NAMES, getActionBindings } from '../../../../src/tui/actions/bindings';
import { parseChord } from '../../../../src/workspace/config/chord';
import { loadSettings } from '../../../../src/workspace/config/load-settings';
import { DEFAULT_SETTINGS } from '../../../../src/workspace/config/settings';

function loadConfigText(config, theme = '') {
  const directory = mkdtempSync(join(tmpdir(), 'huddle-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  mkdirSync(join(directory, 'themes'));
  if (config !== undefined) writeFileSync(join(directory, 'config.yaml'), config);
  writeFileSync(join(directory, 'themes/mine.json'), theme);
  return loadSettings(directory, BINDABLE_ACTION_NAMES);
}

test('key chords are parsed from their common spellings', () => {
  const chordTexts = ['Ctrl+A', 'control + \\', 'Shift+g', 'G', 'shift+Alt+Left', 'Esc', '+', 'alt++', 'F5'];
  expect(chordTexts.map(parseChord)).toEqual([
    'ctrl+a',
    'ctrl+\\',
    'G',
    'G',
    'alt+shift+left',
    'escape',
    '+',
    'alt++',
    'f5',
  ]);
  for (const invalidChord of ['', 'ctrl+', 'hyper+a', 'ctrl+foo', 'shift+1'])
    expect(parseChord(invalidChord)).toBeUndefined();
});

test("an empty config is the defaults, and a user's key overrides a default one", () => {
  expect(loadConfigText(undefined)).toEqual(DEFAULT_SETTINGS);
  expect(loadConfigText('# nothing\nkeys:\n')).toEqual(DEFAULT_SETTINGS);
  const bindings = getActionBindings(loadConfigText('\ufeffkeys:\r\n  zoom: [x, 0]\r\n  quit:\r\n'));
  const keys = Object.fromEntries(bindings.map(({ action, keys }) => [action.name, keys]));
  expect(keys).toMatchObject({ zoom: ['x', '0'], 'pane.close': [], quit: [], help: ['?'] });
});

test.each([
  ['hops: 3\nthme: dark', 'config.yaml:2:1: "thme" is not a setting here. Did you mean "theme"?'],
  ['theme: neon', /^config.yaml:1:8: theme: there is no theme "neon". There are: dark, .*mine\.$/],
  ['notify: loud', 'config.yaml:1:9: notify: write both, bell, desktop or off.'],
  ['budget:\n  tokens: 2.000', 'config.yaml:2:11: 2.000 could mean 2 or 2000: write one of those.'],
  ['prefix: a', /^config.yaml:1:9: prefix: panes need that key for typing/],
  ['keys:\n  zoom: ctrl-z', /^config.yaml:2:9: .*"ctrl-z" is not a key/],
  ['keys:\n  zoom: y\n  help: y', 'config.yaml:3:9: keys.help: y is already the key of zoom.'],
  ['directKeys:\n  zoom: ctrl+q', /:2:9: .*already the key of the prefix/],
  ['theme: mine', /^themes\/mine.json:2:21: colors.text: write a colour as/],
])('%j is refused with its line', (config, expectedError) => {
  expect(() => loadConfigText(config, '{ "dark": true,\n"colors": { "text": "red" } }')).toThrow(
    expectedError,
  );
});
