import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { decodeModifiers } from '../../../src/terminal/input/key-codes';
import { PaneTerminal } from '../../../src/terminal/pane-terminal';
import { waitForAssertion } from '../../support/outer-terminal';
import { isAlive } from '../../support/wait-until';

function createSpawnOptions(script: string, env = {}) {
  return { argv: ['sh', '-c', script], cwd: tmpdir(), env: { PATH: process.env.PATH, ...env } };
}

function spawnScript(script: string, env = {}): PaneTerminal {
  const pane = new PaneTerminal({ cols: 70, rows: 6 });
  onTestFinished(async () => {
    await pane.terminate();
    pane.dispose();
  });
  pane.spawn(createSpawnOptions(script, env));
  return pane;
}

const waitForText = (pane: PaneTerminal, text: string) =>
  waitForAssertion(() => expect(pane.emulator.getText()).toContain(text));

test('the last output is on screen by the time of the exit', async () => {
  await Promise.all(
    Array.from({ length: 20 }, async () => {
      const pane = spawnScript('seq 5000; printf "\\033[?2026hend"; exit 3');
      const [exit] = await once(pane, 'exit');
      expect(exit).toEqual({ code: 3, signal: undefined });
      expect(pane.emulator.getText({ history: true }).split('\n')).toEqual([
        ...Array.from({ length: 5000 }, (_, index) => `${index + 1}`),
        'end',
      ]);
    }),
  );
});

test('output stays in order when its rate changes from slow to fast and back', async () => {
  const printSlowly = (from: number) => `for n in $(seq ${from} ${from + 39}); do echo $n; sleep 0.02; done`;
  const pane = spawnScript(`${printSlowly(1)}; seq 41 9000; ${printSlowly(9001)}; sleep 600`);
  await waitForText(pane, '9040');
  expect(pane.emulator.getText({ history: true }).trim()).toBe(
    Array.from({ length: 9040 }, (_, index) => index + 1).join('\n'),
  );
});

test('a program sees this terminal and not the outer one', async () => {
  const outer = { TERM: 'xterm-kitty', TERM_PROGRAM: 'ghostty', TMUX: 'x', KITTY_PID: '1', KEPT: 'kept' };
  await waitForText(
    spawnScript('echo "$TERM $COLORTERM [$TERM_PROGRAM$TMUX$KITTY_PID] $KEPT"', outer),
    'xterm-256color truecolor [] kept',
  );
});

test('a program that does not exist exits with status 1', async () => {
  const pane = new PaneTerminal({ cols: 70, rows: 6 });
  pane.spawn({ ...createSpawnOptions(''), argv: ['no-such-program'] });
  expect(await once(pane, 'exit')).toEqual([{ code: 1, signal: undefined }]);
  expect(pane.isRunning).toBe(false);
});

test('a program sees a resize, and Ctrl+C interrupts it', async () => {
  const pane = spawnScript('read _; stty size; exec sleep 600');
  pane.resize({ cols: 40, rows: 5 });
  pane.write('\r');
  await waitForText(pane, '5 40');
  await waitForAssertion(() => expect(pane.getForegroundProcessName()).toBe('sleep'));
  pane.send({ type: 'key', key: 'c', ...decodeModifiers(4) });
  expect(await once(pane, 'exit')).toEqual([{ code: 0, signal: 2 }]);
});

test('a paste of 1 MB arrives intact', async () => {
  const text = 'paste 端\n'.repeat(100_000);
  const sent = `\x1b[200~${text}\x1b[201~`;
  const digest = `process.stdout.write(crypto.createHash('md5').update(fs.readFileSync(0)).digest('hex'))`;
  const pane = spawnScript(
    `stty raw -echo; printf '\\033[?2004hready '; head -c ${Buffer.byteLength(sent)} | "$NODE" -e "${digest}"`,
    { NODE: process.execPath },
  );
  await waitForText(pane, 'ready');
  pane.send({ type: 'paste', text });
  await waitForText(pane, createHash('md5').update(sent).digest('hex'));
});

test('a restart keeps the history and resets the modes', async () => {
  const pane = spawnScript("printf 'first\\033[>1u\\033[?1049;1003;2004h\\033[?25l\\033[31mgone\\033]0;'");
  const initialModes = { ...pane.emulator.modes };
  await once(pane, 'exit');
  pane.spawn(createSpawnOptions('printf second'));
  await once(pane, 'exit');
  expect(pane.emulator.getText().trimEnd()).toBe('first\nsecond');
  expect(pane.emulator.modes).toEqual(initialModes);
  expect(pane.emulator.cursorShape).toBe(0);
});

test.for([
  ['runs', 'sleep 600'],
  ['has exited', 'exit'],
])('terminating kills the jobs that ignore SIGHUP, when the program %s', async ([, lastCommand]) => {
  const pane = spawnScript(`trap '' HUP; sleep 600 & echo "job $!."; trap - HUP; ${lastCommand}`);
  await waitForText(pane, '.');
  if (lastCommand === 'exit') await waitForAssertion(() => expect(pane.isRunning).toBe(false));
  const jobPid = /\d+/.exec(pane.emulator.getText())?.[0] ?? '';
  expect(isAlive(jobPid)).toBe(true);
  await pane.terminate();
  expect([isAlive(jobPid), pane.isRunning]).toEqual([false, false]);
});

test('terminating immediately after the start ends the program', async () => {
  const pane = spawnScript('sleep 600');
  await pane.terminate();
  expect(pane.isRunning).toBe(false);
});
