import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox, HUDDLE } from '../support/sandbox';
import { ENTER, ESCAPE, LIGHT, PREFIX } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';

test('panes tile, receive keys by focus, zoom, open and close', async () => {
  const sandbox = createSandbox();
  const screen = sandbox.openHuddle(['up', 'one=sh', 'two=sh', 'three=sh'], { cols: 80, rows: 24 });
  await screen.waitForText(/1 one[\s\S]*2 two[\s\S]*3 three/);
  await screen.waitForStatusBar(/0 undelivered.*0 deferred.*0 declined/);
  screen.type(
    `echo "in $HUDDLE_PANE"${ENTER}\x1b3echo "in $HUDDLE_PANE"${ENTER}${PREFIX}2echo "in $HUDDLE_PANE"${ENTER}`,
  );
  for (const name of ['one', 'two', 'three']) await sandbox.waitForPaneText(name, `in ${name}`);

  screen.typeAfterPrefix(`zstty size${ENTER}`);
  expect(await screen.waitForText('21 78')).not.toContain('in three');
  screen.typeAfterPrefix('z');
  await screen.waitForText('3 three');

  screen.typeAfterPrefix('x');
  await screen.waitForText('Close @two?');
  screen.type('y');
  await screen.waitForText('2 three');
  screen.typeAfterPrefix('c');
  await screen.waitForText('Shell');
  screen.type(ENTER + ENTER);
  await sandbox.waitForRows('ls', (panes) => panes.length === 3);
});

test('a first run offers the installed agents, a shell and the demo', async () => {
  const sandbox = createSandbox();
  const screen = sandbox.openHuddle([], { cols: 80, rows: 24 });
  const launcherText = await screen.waitForText(/Scripted agent[\s\S]*Shell[\s\S]*\d Demo/);
  screen.type(/(\d) Demo/.exec(launcherText)[1]);
  await screen.waitForText('Demo: 1/5');
});

test('messages are delivered while detached, and the composer keeps its draft for the next client', async () => {
  const sandbox = createSandbox();
  const planner = sandbox.createScriptedAgent('planner');
  const builder = sandbox.createScriptedAgent('builder', [
    { when: 'go', steps: [{ awaitFile: sandbox.getPath('go') }, { say: '@planner while-detached' }] },
  ]);
  const first = sandbox.openHuddle(['up', planner.paneArgument, builder.paneArgument]);
  await first.waitForText(/idle[\s\S]*idle/);
  await first.sendFromComposer('@builder go');
  first.typeAfterPrefix('m@planner half a thought');
  await first.waitForText('half a thought');
  first.typeAfterPrefix('d');
  expect(await first.exited).toBe(0);
  await first.waitForText('Detached');
  sandbox.writeFile('go');
  await planner.waitForInput('while-detached');

  const second = sandbox.openHuddle([]);
  await second.waitForText('@builder: while-detached');
  second.typeAfterPrefix('m');
  await second.waitForText('@planner half a thought');
  await second.close();
  expect((await sandbox.runJson('ls')).map(({ name }) => name)).toEqual(['planner', 'builder']);
});

test('an empty message stays in the composer with an error', async () => {
  const sandbox = createSandbox();
  const screen = sandbox.openHuddle(['up', 'one=sh']);
  await screen.waitForText('1 one');
  screen.typeAfterPrefix(`m@one${ENTER}`);
  await screen.waitForText('The message is empty');
  screen.type(` hi${ENTER}`);
  await sandbox.waitForMessageState('hi', 'deferred', 'held');
});

test('no window is too small, for the panes or for any dialog', async () => {
  const sandbox = createSandbox();
  const plan = {
    ask: {
      kind: 'plan',
      title: 'Plan',
      text: '# Plan\n\n- one\n\n| a | b |\n|-|-|\n| 1 | 2 |',
      format: 'markdown',
    },
  };
  await sandbox.startPanes(
    sandbox.createScriptedAgent('planner', [{ when: '', steps: [plan] }]).paneArgument,
    'two=sh',
    'three=sh',
  );
  await sandbox.runHuddle(['send', '@all hello']);
  const screen = sandbox.openHuddle([], { cols: 20, rows: 5 });
  await screen.waitForText('planner');
  for (const [cols, rows] of [
    [1, 1],
    [2, 2],
    [5, 3],
    [12, 4],
    [30, 8],
    [200, 2],
    [3, 60],
  ]) {
    screen.resize(cols, rows);
    for (const key of 'mia?cxq') screen.typeAfterPrefix(key);
    screen.type(ESCAPE);
    screen.typeAfterPrefix('2');
    screen.type(`echo ${cols}x${rows} >> ${sandbox.getPath('sizes')}${ENTER}`);
    await waitUntil(
      'the keys to arrive',
      () =>
        existsSync(sandbox.getPath('sizes')) &&
        readFileSync(sandbox.getPath('sizes'), 'utf8').includes(`${cols}x${rows}`),
    );
  }
  screen.resize(100, 30);
  await screen.waitForText(/1 planner[\s\S]*0 undelivered/);
});

test.each(['detach', 'quit', 'down', 'SIGTERM to the client', 'SIGKILL to the server'])(
  'the terminal is restored after %s',
  async (exitCause) => {
    const sandbox = createSandbox();
    const script = `stty -g; sh -c 'echo "client $$"; exec "$@"' sh "$@" up one=sh; stty -g; echo finished; read _`;
    const screen = sandbox.openTerminal(['sh', '-c', script, 'sh', ...HUDDLE]);
    const modes = { ...screen.xterm.modes };
    await screen.waitForText('1 one');
    if (exitCause === 'detach') screen.typeAfterPrefix('d');
    else if (exitCause === 'quit') screen.typeAfterPrefix('qy');
    else if (exitCause === 'down') await sandbox.runHuddle(['down']);
    else if (exitCause === 'SIGKILL to the server') await sandbox.killServers();
    else process.kill(Number(/client (\d+)/.exec(screen.output)[1]), 'SIGTERM');
    await screen.waitForText('finished');

    const lines = screen.getLines().filter(Boolean);
    expect(lines.at(-2)).toBe(lines[0]);
    expect(screen.xterm.buffer.active.type).toBe('normal');
    expect({ ...screen.xterm.modes }).toEqual(modes);
    expect(screen.output.lastIndexOf('\x1b[?25h')).toBeGreaterThan(screen.output.lastIndexOf('\x1b[?25l'));
  },
);

test("the first pane receives the terminal's background colour and the keys typed during startup", async () => {
  const sandbox = createSandbox();
  const asker = sandbox.installScript('asker', `stty -echo -icanon; printf '\\033]11;?\\007'; exec cat -v`);
  const screen = sandbox.openHuddle(['up', `asker=${asker}`], { colors: LIGHT });
  screen.type('typed-ahead');
  await screen.waitForText('11;rgb:ffff/ffff/ffff');
  await screen.waitForText('typed-ahead');
});
