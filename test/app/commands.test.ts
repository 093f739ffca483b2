import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox, HUDDLE, SHELL_PROMPT } from '../support/sandbox';
import { isAlive, waitUntil } from '../support/wait-until';

test('the commands print their JSON shapes and exit statuses', async () => {
  const sandbox = createSandbox();
  const builder = sandbox.createScriptedAgent('builder');
  // The default prompt has the host name and a random directory, which could contain the message text.
  sandbox.writeFile('home/.bashrc', "PS1='$ '");
  await sandbox.startPanes(builder.paneArgument, 'shell=bash');
  expect(await sandbox.runJson('ls')).toMatchObject([
    { name: 'builder', agent: 'scripted', state: 'idle', pid: expect.any(Number), cwd: sandbox.project },
    { name: 'shell', agent: 'command', state: 'unknown' },
  ]);

  expect(await sandbox.runJson('send', '@BUILDER hello', '--wait')).toMatchObject([
    { id: 'm1', from: 'script', to: 'builder', text: 'hello', state: 'delivered', reason: null },
  ]);
  expect(await sandbox.runHuddle(['send', '@nobody hi'])).toMatchObject({
    status: 1,
    stdout: 'm2 to @nobody: undelivered (no such pane: the panes are @builder, @shell)\n',
  });
  expect(await sandbox.runHuddle(['send', '@shell', 'hi'])).toMatchObject({
    status: 0,
    stdout: 'm3 to @shell: deferred (held)\n',
  });
  expect(await sandbox.runHuddle(['send', '@shell hi', '--wait', '--timeout', '0.1'])).toMatchObject({
    status: 3,
    stdout: 'm3 to @shell: deferred (held)\n',
  });
  await sandbox.runHuddle(['send', '@builder', '-'], { input: '\ufeff@shell is not a recipient\r\n' });
  await sandbox.runHuddle(['send', '-'], { input: '@all from standard input' });
  await builder.waitForInput('@shell is not a recipient');
  expect((await sandbox.runJson('messages', '--search', 'standard')).map(({ to }) => to)).toEqual([
    'builder',
  ]);

  expect((await sandbox.runJson('requests'))[0]).toMatchObject({
    id: 'm3',
    pane: 'shell',
    kind: 'message',
    text: 'hi',
  });
  const [agentUsage, shellUsage] = await sandbox.runJson('usage');
  expect(agentUsage.total).toBe(
    agentUsage.input + agentUsage.output + agentUsage.cacheRead + agentUsage.cacheWrite,
  );
  expect(agentUsage.total).toBeGreaterThan(0);
  expect(shellUsage).toMatchObject({ name: 'shell', input: null, total: null, costUsd: null });
  await sandbox.waitForPaneText('builder', 'Scripted agent');
  const { input: shellText } = await sandbox.waitForPaneText('shell', SHELL_PROMPT);
  expect(shellText).not.toContain('hi');
});

test('invalid input prints one error line, and changes nothing', async () => {
  const sandbox = createSandbox();
  async function expectRefusal(args, status, cause, options = {}) {
    const result = await sandbox.runHuddle(args, options);
    expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(/^huddle: [^\n]+\n$/) });
    expect(result.stderr).toContain(cause);
  }
  await expectRefusal([], 2, 'needs a terminal');
  await expectRefusal(['up', 'a=sh'], 2, 'needs a terminal');
  await expectRefusal(['ls'], 1, 'No workspace');
  await expectRefusal(['up', '-d', 'a=sh', 'b=no-such-program --flag'], 2, '"no-such-program"');
  await expectRefusal(['up', '-d', 'a=sh', 'A=sh'], 2, '"A" is taken');
  await sandbox.startPanes('a=sh');
  await expectRefusal(['up', '-d', 'b=sh', 'a=sh'], 2, '"a" is taken');
  await expectRefusal(['up', '-d', 'All=sh'], 2, 'reserved');
  await expectRefusal(['up', '-d', 'a/b=sh'], 2, 'not a usable pane name');
  await expectRefusal(['up', '-d', 'b='], 2, 'needs a command');
  await expectRefusal(['up', '-d', 'b=sh "unclosed'], 2, 'Cannot read the command');
  await expectRefusal(['-w', '../up', 'ls'], 2, 'not a usable workspace name');
  await expectRefusal(['send', '@a  '], 2, 'empty');
  await expectRefusal(['send', 'hello'], 2, 'who it is for');
  await expectRefusal(['send', '@a', '-'], 1, 'over 256 KB', { input: 'x'.repeat(256 * 1024 + 1) });
  await expectRefusal(['send', '@a hi', '--wait', '--timeout', 'soon'], 2, 'Give a number');
  await expectRefusal(['send', '@a hi', '--wait', '--timeout', '1e12'], 2, 'at most');
  await expectRefusal(['up', '-d', 'npm start --port=3'], 2, 'needs a name');
  await expectRefusal(['capture', 'b'], 1, 'the panes are @a');
  await expectRefusal(['lss'], 2, '"lss"');
  expect((await sandbox.runJson('ls')).map(({ name }) => name)).toEqual(['a']);
  expect(await sandbox.runJson('messages')).toEqual([]);
});

test("up adds panes with the caller's environment and directory, and down terminates their descendants", async () => {
  const sandbox = createSandbox();
  await sandbox.startPanes(`first=sh -c 'nohup sleep 600 >/dev/null 2>&1 & echo "child $!"; wait'`);
  await sandbox.runHuddle(['up', '-d', 'second=GREETING=hi env'], { env: { ADDED: 'later' } });
  await sandbox.waitForPaneState('second', 'exited');
  const variables = (await sandbox.runHuddle(['capture', 'second', '--history'])).stdout;
  expect(variables).toMatch(/^ADDED=later$[\s\S]*^GREETING=hi$/m);
  expect(variables).not.toMatch(/^(FORCE_COLOR|NODE_ENV)=/m);
  expect(await sandbox.runHuddle(['send', '@second hi'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('pane exited'),
  });

  const [, child] = await sandbox.waitForPaneText('first', /child (\d+)/);
  const [{ pid }] = await sandbox.runJson('ls');
  const panesDirectory = join(sandbox.listWorkspaceDirectories()[0], 'panes');
  expect(readdirSync(panesDirectory)).toHaveLength(2);
  expect((await sandbox.runHuddle(['down'])).status).toBe(0);
  expect(readdirSync(panesDirectory)).toEqual([]);
  expect([pid, child].filter(isAlive)).toEqual([]);
  await waitUntil('the server to exit', () => sandbox.listServers().length === 0);
  expect(await sandbox.runJson('messages')).toMatchObject([{ text: 'hi' }]);
});

test('workspaces are isolated, a long HUDDLE_HOME works, and concurrent starts share one server', async () => {
  const sandbox = createSandbox();
  sandbox.env.HUDDLE_HOME = sandbox.getPath('a directory with a long name'.repeat(4));
  const starts = await Promise.all(
    ['a', 'b', 'c'].map((name) => sandbox.runHuddle(['up', '-d', `${name}=sh`])),
  );
  expect(starts.map(({ stderr }) => stderr)).toEqual(['', '', '']);
  await sandbox.runHuddle(['-w', 'other', 'up', '-d', 'a=sh']);
  expect((await sandbox.runJson('ls')).map(({ name }) => name).sort()).toEqual(['a', 'b', 'c']);
  expect(await sandbox.runJson('ls', '-w', 'other')).toHaveLength(1);
  expect(sandbox.listServers()).toHaveLength(2);
});

test('events streams changes as JSON lines', async () => {
  const sandbox = createSandbox();
  await sandbox.startPanes(sandbox.createScriptedAgent('builder').paneArgument);
  const file = sandbox.writeFile('events');
  const eventStream = sandbox.openTerminal(['sh', '-c', `"$@" events >> ${file}`, 'sh', ...HUDDLE]);
  const readEvents = () =>
    readFileSync(file, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  await waitUntil('the first event', () => readEvents().length > 0);
  await sandbox.runHuddle(['send', '@builder hello', '--wait']);
  await sandbox.runHuddle(['down']);
  expect(await eventStream.exited).toBe(0);
  const getStates = (type) =>
    readEvents()
      .filter((event) => event.type === type)
      .map(({ state }) => state);
  expect(getStates('message')).toEqual(['sending', 'deferred', 'delivered']);
  expect(getStates('pane')).toEqual(expect.arrayContaining(['idle', 'working', 'exited']));
});
