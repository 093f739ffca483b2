import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { runChild, runChildSync, spawnChild } from '../../../src/lib/child-process';
import { PaneTerminal } from '../../../src/terminal/pane-terminal';

test.runIf(process.platform === 'linux')("no child inherits a pane's terminal", async () => {
  const terminal = new PaneTerminal({ cols: 80, rows: 24 });
  terminal.spawn({ argv: ['sleep', '600'], cwd: tmpdir(), env: { PATH: process.env.PATH } });
  onTestFinished(() => terminal.terminate());
  const args = ['-l', '/proc/self/fd'];
  expect(execFileSync('ls', args, { encoding: 'utf8' }), 'without the helper').toContain('ptmx');

  const listings = [
    await text(spawnChild('ls', args, { stdio: ['ignore', 'pipe', 'ignore'] }).stdout),
    (await runChild('ls', args)).stdout,
    runChildSync('ls', args).stdout,
  ];
  for (const listing of listings) {
    expect(listing).toContain('/proc/');
    expect(listing).not.toMatch(/ptmx|pts/);
  }
});

test('a failed child is reported with its status and output', async () => {
  await expect(runChild('sh', ['-c', 'cat; echo é; echo why >&2; exit 3'])).rejects.toMatchObject({
    status: 3,
    stdout: 'é\n',
    stderr: 'why\n',
  });
});

test('a program that does not exist is reported', async () => {
  await expect(runChild('huddle-no-such-program', [])).rejects.toMatchObject({ code: 'ENOENT' });
});

test('a child is killed at its timeout', async () => {
  await expect(runChild('sleep', ['600'], { timeout: 20 })).rejects.toThrow('timed out after 20 ms');
});

test('a child is killed at its output limit', async () => {
  await expect(runChild('yes', [], { maxBuffer: 1000 })).rejects.toThrow('wrote more than 1000 bytes');
});
