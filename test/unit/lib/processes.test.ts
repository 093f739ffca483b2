import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { listProcesses, listProcessesFromPs } from '../../../src/lib/processes';
import { PaneTerminal } from '../../../src/terminal/pane-terminal';
import { waitUntil } from '../../support/wait-until';

test.skipIf(!existsSync('/bin/ps'))(
  "ps, which macOS relies on, agrees about a pane's program (needs ps)",
  async () => {
    const pane = new PaneTerminal({ cols: 20, rows: 2 });
    onTestFinished(() => pane.terminate());
    pane.spawn({ argv: ['/bin/sh', '-c', 'echo up; read _'], cwd: '/', env: {} });
    await waitUntil('the program', () => pane.emulator.getText().includes('up'));
    const expected = { pid: pane.pid, parent: process.pid, session: pane.pid, isForeground: true };
    expect(listProcesses([pane.pid])).toMatchObject([expected]);
    expect(listProcessesFromPs([pane.pid])).toMatchObject([expected]);
    expect(listProcessesFromPs().find(({ pid }) => pid === pane.pid)).toMatchObject(expected);
  },
);
