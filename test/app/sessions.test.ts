import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listProcesses } from '../../src/lib/processes';
import { TERMINAL_RESTORE } from '../../src/tui/renderer/terminal-modes';
import { createSandbox, HUDDLE } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { isAlive, waitUntil } from '../support/wait-until';

test('terminals share one view, and a pane that exited restarts with one key', async () => {
  const sandbox = createSandbox();
  const first = sandbox.openHuddle(['up', 'job=echo last words; read line; exit 3']);
  await first.waitForText('last words');
  const second = sandbox.openHuddle(['attach'], { cols: 80, rows: 24 });
  await second.waitForText('last words');
  second.type(ENTER);
  await first.waitForText('status 3: Enter restarts');
  second.pty.kill('SIGKILL');
  await second.exited;
  first.type(ENTER);
  await first.waitForText(/last words[\s\S]*last words/);
});

test('a killed server leaves nothing running, and huddle restores the workspace', async () => {
  const sandbox = createSandbox();
  const [agent, pids] = [sandbox.createScriptedAgent('agent'), sandbox.getPath('pids')];
  const hangupIgnoringPane = `stubborn=trap '' HUP; sleep 600 & echo $$ $! >> ${pids}; echo started; wait`;
  const screen = sandbox.openHuddle(['up', agent.paneArgument, hangupIgnoringPane]);
  await screen.waitForText('│started');
  screen.typeAfterPrefix(`:layout rows${ENTER}`);
  await screen.waitForText(/^╭ 2 stubborn/m);
  // The server locks its database, so the write-ahead log is the only evidence of the commit.
  const walPath = join(sandbox.listWorkspaceDirectories()[0], 'huddle.db-wal');
  await waitUntil('the layout to be stored', () => readFileSync(walPath).includes('"preset":"rows"'));
  await sandbox.runHuddle(['send', '@stubborn held for later']);

  await sandbox.killServers();
  expect(await screen.exited).toBe(1);
  const leftoverPids = readFileSync(pids, 'utf8').trim().split(' ');
  await waitUntil('the orphaned processes to exit', () => !leftoverPids.some(isAlive));

  const secondScreen = sandbox.openHuddle();
  await secondScreen.waitForText('1 agent');
  await sandbox.waitForPaneState('agent', 'idle');
  await secondScreen.waitForText(/^╭ 2 stubborn.*\n│Press Enter to run this again/m);
  await sandbox.waitForMessageState('held for later', 'deferred');
  expect(readFileSync(pids, 'utf8').trim().split('\n')).toHaveLength(1);
  secondScreen.type(`\x1b2${ENTER}`);
  await secondScreen.waitForText('┃started');
});

test.for(['bash', 'zsh', 'fish'])(
  'an agent typed into %s controls the pane until it exits',
  async (shell, { skip }) => {
    skip(
      !['/bin', '/usr/bin'].some((directory) => existsSync(`${directory}/${shell}`)),
      `${shell} is not installed`,
    );
    const sandbox = createSandbox();
    const agent = sandbox.createScriptedAgent('agent', [{ when: 'leave', steps: [{ exit: 0 }] }]);
    // As installers do, the start-up files prepend the agent's directory to PATH.
    for (const file of ['.bashrc', '.zshrc'])
      sandbox.writeFile(`home/${file}`, `PATH=${sandbox.getPath('bin')}:$PATH; PS1='ready> '`);
    sandbox.writeFile(
      'home/.config/fish/config.fish',
      `set PATH ${sandbox.getPath('bin')} $PATH; function fish_prompt; echo 'ready> '; end`,
    );
    const waitForAgent = (kind, state) =>
      sandbox.waitForRows('ls', ([pane]) => pane.agent === kind && pane.state === state);
    const screen = sandbox.openHuddle(['up', `work=${shell}`]);
    await screen.waitForText('ready>');
    screen.type(agent.command + ENTER);
    await waitForAgent('scripted', 'idle');
    await sandbox.runHuddle(['send', '@work are you there']);
    await sandbox.waitForMessageState('are you there', 'delivered');

    await sandbox.killServers();
    const secondScreen = sandbox.openHuddle();
    await secondScreen.waitForText('1 work');
    await waitForAgent('scripted', 'idle');
    await secondScreen.sendFromComposer('@work leave');
    await waitForAgent('command', 'unknown');
    await secondScreen.waitForText('ready>');
    secondScreen.type(agent.command + ENTER);
    await waitForAgent('scripted', 'idle');
  },
);

test('nothing is typed for an agent that is suspended, and a piped one runs without integration', async () => {
  const sandbox = createSandbox();
  const agent = sandbox.createScriptedAgent('agent');
  const pidFile = sandbox.getPath('pid');
  const originalScript = readFileSync(sandbox.getPath('bin/huddle-scripted-agent'), 'utf8');
  sandbox.installScript(
    'huddle-scripted-agent',
    `[ "$1" = echo ] && exec "$@"\necho $$ > ${pidFile}\n${originalScript}`,
  );
  const screen = sandbox.openHuddle(['up', 'work=bash']);
  await screen.waitForText('1 work');
  screen.type(`huddle-scripted-agent echo 'a  b' | tr a-z A-Z${ENTER}`);
  await screen.waitForText('A  B');
  screen.type(agent.command + ENTER);
  await sandbox.waitForPaneState('work', 'idle');

  process.kill(Number(readFileSync(pidFile, 'utf8')), 'SIGSTOP');
  await screen.waitForText('suspended');
  await screen.sendFromComposer('@work touch oops');
  await sandbox.waitForMessageState('touch oops', 'deferred', 'not safe to type');
});

test.runIf(process.platform === 'linux')(
  'keys that are typed once the client is stopped reach no pane',
  async () => {
    const sandbox = createSandbox();
    await sandbox.startPanes('echo=cat');
    const screen = sandbox.openHuddle(['attach']);
    await screen.waitForText('1 echo');
    screen.type(`before${ENTER}`);
    await screen.waitForText(/before[\s\S]*before/);

    screen.pty.kill('SIGSTOP');
    await waitUntil('the client to stop', () => !listProcesses([screen.pty.pid])[0].isForeground);
    screen.type(`meant for the shell${ENTER}`);
    await waitUntil(
      'the server to close the terminal',
      () => !hasOpenFile(sandbox.listServers()[0].pid, screen.pty.ptsName),
    );
    const { input: paneText } = await sandbox.waitForPaneText('echo', /before[\s\S]*before/);
    expect(paneText).not.toContain('shell');
    screen.pty.kill('SIGCONT');
    await screen.waitForText('Detached, since huddle no longer had the terminal');
  },
);

test('a terminal that the server cannot use is relayed, also while the editor runs', async () => {
  const sandbox = createSandbox();
  await sandbox.startPanes('echo=cat');
  // In a session of its own the client has no controlling terminal.
  const detached = `require('child_process').spawn(...${JSON.stringify([HUDDLE[0], [HUDDLE[1], 'attach'], { detached: true, stdio: 'inherit' }])})`;
  const editor = sandbox.installScript('edit', 'echo editing; read line; echo "$line" > "$1"');
  const screen = sandbox.openTerminal([HUDDLE[0], '-e', detached], { env: { EDITOR: editor } });
  await screen.waitForText('1 echo');
  expect(hasOpenFile(sandbox.listServers()[0].pid, screen.pty.ptsName)).toBe(false);
  screen.typeAfterPrefix('m');
  await screen.waitForText('sent as your own words');
  screen.type('\x07');
  await screen.waitForText('editing');
  screen.type(`@echo typed there${ENTER}`);
  await screen.waitForText(/@echo typed there[\s\S]*undelivered/);
  screen.type(ESCAPE);
  screen.typeAfterPrefix('d');
  expect(await screen.exited).toBe(0);
});

test('a client that is terminated during heavy output restores its terminal', async () => {
  const sandbox = createSandbox();
  const screen = sandbox.openHuddle(['up', 'flood=seq 1000000000']);
  await screen.waitForText(/\d{5}/);
  screen.pty.kill('SIGTERM');
  expect(await screen.exited).toBe(143);
  expect(screen.output.endsWith(TERMINAL_RESTORE)).toBe(true);
});

function hasOpenFile(pid, path) {
  const directory = `/proc/${pid}/fd`;
  return (
    existsSync(directory) &&
    spawnSync('ls', ['-l', directory], { encoding: 'utf8' }).stdout.includes(`${path}\n`)
  );
}
