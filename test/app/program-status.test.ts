import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';

const REPORT_IDLE = `printf '\\033[?2004h\\033]7501;state=idle\\007'`;

/** Writes a program that prints `banner` and waits. It exits at `q`, and echoes any other input. */
function writeProgram(sandbox, name, banner) {
  const source = `process.stdin.setRawMode(true).on('data', (keys) => {
      if (String(keys) === 'q') process.exit();
      if (String(keys) === 'p') process.stdout.write('\\x1b[?2004l\\x1b[?2004hnew prompt');
      else console.log('${name} got ' + JSON.stringify(String(keys)));
    });
    console.log(${JSON.stringify(banner)});`;
  return `node ${sandbox.writeFile(`${name}.cjs`, source)}`;
}

function writePrograms(sandbox) {
  return {
    reporter: writeProgram(sandbox, 'reporter', '\x1b[?2004h\x1b]7501;state=idle\x07reporter started'),
    repl: writeProgram(sandbox, 'repl', '\x1b[?2004hrepl started'),
  };
}

async function expectMessageHeld(sandbox) {
  await sandbox.waitForPaneState('work', 'unknown');
  expect(await sandbox.runJson('send', '@work from-a-colleague')).toMatchObject([
    { state: 'deferred', reason: 'held' },
  ]);
  const { input: paneText } = await sandbox.waitForPaneText('work', /\S/);
  expect(paneText).not.toContain('from-a-colleague');
}

test('a status ends with its program, and the next reporter gets messages again', async () => {
  const sandbox = createSandbox();
  const { reporter, repl } = writePrograms(sandbox);
  const screen = await sandbox.startAndAttach('work=bash');
  screen.type(reporter + ENTER);
  await sandbox.waitForPaneState('work', 'idle');
  screen.type('q');
  await sandbox.waitForPaneState('work', 'unknown');
  screen.type(repl + ENTER);
  await screen.waitForText('repl started');
  await expectMessageHeld(sandbox);

  screen.type('q');
  await screen.waitForText(/repl started[\s\S]*[$#] /);
  screen.type(reporter + ENTER);
  await sandbox.waitForPaneState('work', 'idle');
  await sandbox.runHuddle(['send', '@work for-the-reporter']);
  await screen.waitForText(/reporter got .*(from-a-colleague|for-the-reporter)/);
});

test("a shell's own report does not pass to the program that it starts next", async () => {
  const sandbox = createSandbox();
  const screen = await sandbox.startAndAttach('work=bash');
  screen.type(REPORT_IDLE + ENTER);
  await sandbox.waitForPaneState('work', 'idle');
  screen.type(writePrograms(sandbox).repl + ENTER);
  await screen.waitForText('repl started');
  await expectMessageHeld(sandbox);
});

test.runIf(process.platform === 'linux')(
  'a report does not pass to the next command of its line',
  async () => {
    const sandbox = createSandbox();
    const screen = await sandbox.startAndAttach('work=bash');
    screen.type(`${REPORT_IDLE}; echo reported-$((6*7)); cat${ENTER}`);
    await screen.waitForText('reported-42');
    await expectMessageHeld(sandbox);
  },
);

test('a status does not outlast its program within one process group', async () => {
  const sandbox = createSandbox();
  const { reporter, repl } = writePrograms(sandbox);
  const screen = await sandbox.startAndAttach(`work=sh -c '${reporter}; exec ${repl}'`);
  await sandbox.waitForPaneState('work', 'idle');
  screen.type('q');
  await screen.waitForText('repl started');
  await expectMessageHeld(sandbox);
});

test('a new prompt with no new report ends the status, as beyond ssh', async () => {
  const sandbox = createSandbox();
  const screen = await sandbox.startAndAttach(`work=${writePrograms(sandbox).reporter}`);
  await sandbox.waitForPaneState('work', 'idle');
  screen.type('p');
  await screen.waitForText('new prompt');
  await expectMessageHeld(sandbox);
});
