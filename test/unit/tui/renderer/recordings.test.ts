import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PaneTerminal } from '../../../../src/terminal/pane-terminal';
import { Screen } from '../../../../src/tui/renderer/screen';
import { createFillSource, PaneViewport } from '../../../../src/tui/renderer/sources';
import { OuterTerminal, waitForAssertion } from '../../../support/outer-terminal';

const RECORDINGS_DIRECTORY = resolve(import.meta.dirname, '../../../../../shared/data/screens');
const names = existsSync(RECORDINGS_DIRECTORY)
  ? readdirSync(RECORDINGS_DIRECTORY).filter((name) => /^t\d/.test(name))
  : [];

/** Where xterm.js differs from the xterm that the expected screens came from. */
const KNOWN_DIFFERENCES = ['t0055-EL', 't0084-CBT', 't0103-reverse_wrap', 't0504-vim'];

test.skipIf(names.length > 0)('the recordings', ({ skip }) => skip(`${RECORDINGS_DIRECTORY} is absent`));

test.for(names.filter((name) => !KNOWN_DIFFERENCES.includes(name)))(
  '%s renders inside a border',
  async (name) => {
    const readRecordingFile = (file: string) => readFileSync(join(RECORDINGS_DIRECTORY, name, file), 'utf8');
    const { cols, rows } = JSON.parse(readRecordingFile('size.json'));
    const pane = new PaneTerminal({ cols, rows });
    onTestFinished(() => pane.dispose());
    const screen = new Screen();
    const outer = new OuterTerminal(screen, { cols: cols + 2, rows: rows + 2 });
    const showWithBorder = (borderCharacter: string) =>
      screen.setScene({
        layers: [
          { rect: { col: 0, row: 0, ...screen.size }, source: createFillSource(borderCharacter) },
          { rect: { col: 1, row: 1, cols, rows }, source: new PaneViewport(pane.emulator) },
        ],
        cursor: undefined,
      });
    showWithBorder('.');
    pane.spawn({
      argv: ['sh', '-c', 'stty raw -echo; cat recording'],
      cwd: join(RECORDINGS_DIRECTORY, name),
      env: { PATH: process.env.PATH },
    });
    await once(pane, 'exit');
    showWithBorder('#');
    await waitForAssertion(() => expect(outer.text[0]).toBe('#'));

    const lines = readRecordingFile('expected.txt').split('\n');
    const borderRow = '#'.repeat(cols + 2);
    const innerRows = Array.from({ length: rows }, (_, row) => `#${(lines[row] ?? '').padEnd(cols)}#`);
    expect(outer.text).toBe([borderRow, ...innerRows, borderRow].join('\n'));
  },
);
