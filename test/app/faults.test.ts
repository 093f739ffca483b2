import { once } from 'node:events';
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { text as readAll } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { HookServer } from '../../src/server/hook-server';
import { createSandbox, HUDDLE } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';

const formatHandshake = (fields) => `${JSON.stringify({ protocol: 1, purpose: 'rpc', ...fields })}\n`;

test('the socket is private, and gives the cause when it refuses a malformed, oversized or outdated caller', async () => {
  const sandbox = createSandbox();
  const agent = sandbox.createScriptedAgent('agent');
  await sandbox.startPanes(agent.paneArgument);
  const [{ socketFolder: socketDirectory, folder: dataDirectory }] = sandbox.listServers();
  for (const path of [socketDirectory, dataDirectory]) expect(statSync(path).mode & 0o777).toBe(0o700);
  function sendRawBytes(bytes) {
    const socket = connect(join(socketDirectory, 'socket')).on('error', () => {});
    let response = '';
    socket.on('data', (data) => {
      response += data;
    });
    socket.write(bytes);
    return new Promise((resolve) => socket.once('close', () => resolve(response)));
  }

  expect(await sendRawBytes('\xff\x00 not json\n')).toContain('error');
  expect(await sendRawBytes('{}\n')).toContain('not a huddle client');
  expect(await sendRawBytes('x'.repeat(5000))).toContain('over 4096 bytes');
  expect(await sendRawBytes(formatHandshake({ protocol: 99 }))).toContain(
    'another version of huddle, and its panes are untouched',
  );
  expect(await sendRawBytes(formatHandshake({ purpose: 'mcp', secret: 'wrong' }))).toContain(
    "has lost that pane's HUDDLE_SECRET",
  );
  expect(await sendRawBytes(formatHandshake({ purpose: 'mcp' }))).toContain("needs a running pane's secret");
  expect(await sendRawBytes(formatHandshake({ purpose: 'screen', ticket: 'wrong' }))).toContain(
    'attach token is unknown',
  );
  expect(await sendRawBytes(`${formatHandshake()}Content-Length: 5\r\n\r\n{{{{{`)).toContain('not JSON-RPC');
  await sendRawBytes(`${formatHandshake()}Content-Length: 99999999\r\n\r\n${'x'.repeat(40e6)}`);

  expect(await sandbox.runJson('send', '@agent private-words', '--wait')).toMatchObject([
    { state: 'delivered' },
  ]);
  const log = readFileSync(join(dataDirectory, 'huddle.log'), 'utf8');
  expect(log).toContain('it sent over');
  expect(log).not.toContain('private-words');
});

test("the hook port needs a running pane's secret, and refuses what is not JSON or too large", async () => {
  const abortController = new AbortController();
  const url = await new HookServer(() => {}).registerHandler(
    'secret',
    async (path, body) => ({ path, body }),
    abortController.signal,
  );
  async function postJson(secret, body) {
    const response = await fetch(`${url}/hook`, {
      method: 'POST',
      body,
      headers: { authorization: `Bearer ${secret}` },
    });
    return [response.status, await response.text()];
  }
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await postJson('secret', '1')).toEqual([200, '{"path":"/hook","body":1}']);
  expect(await postJson('wrong', '1')).toEqual([401, "This port needs a running pane's secret."]);
  expect(await postJson('secret', '{')).toEqual([400, 'The request is not JSON.']);
  const socket = connect(new URL(url).port, '127.0.0.1');
  await once(socket, 'connect');
  socket.write(
    'POST / HTTP/1.1\r\nhost: x\r\nauthorization: Bearer secret\r\ncontent-length: 999999999\r\n\r\n',
  );
  expect(await readAll(socket)).toMatch(/^HTTP\/1.1 413[\s\S]*is over/);
  abortController.abort();
  expect((await postJson('secret', '1'))[0]).toBe(401);
});

test('a full disk refuses new messages with its cause, and loses no accepted one and no pane', async () => {
  const sandbox = createSandbox();
  sandbox.expectsFaults = true;
  // A file size limit simulates a full disk for the server process only.
  await sandbox.openTerminal(['sh', '-c', 'ulimit -f 1500; exec "$@" up --detach shell=sh', 'sh', ...HUDDLE])
    .exited;
  const accepted = [];
  let refusal = '';
  while (refusal === '') {
    const text = `${accepted.length} ${'x'.repeat(100_000)}`;
    const { status, stderr } = await sandbox.runHuddle(['send', '@shell', '-'], { input: text });
    if (status === 0) accepted.push(text);
    refusal = stderr;
    expect(accepted.length).toBeLessThan(50);
  }
  expect(refusal).toMatch(/^huddle: Nothing was stored: .*disk/);
  expect(accepted.length).toBeGreaterThan(0);
  const screen = sandbox.openHuddle([]);
  await screen.waitForText('1 shell');
  screen.type(`echo still-$((6*7))${ENTER}`);
  await screen.waitForText('still-42');

  await sandbox.killServers();
  expect((await sandbox.runJson('messages')).map(({ text }) => text).slice(0, accepted.length)).toEqual(
    accepted,
  );
});

test('a database of a newer format is refused, and left unchanged', async () => {
  const sandbox = createSandbox();
  const path = sandbox.writeFile('huddle/workspaces/later/huddle.db');
  chmodSync(dirname(path), 0o700);
  const db = new DatabaseSync(path);
  db.exec('CREATE TABLE future (x); PRAGMA user_version = 999');
  db.close();
  const before = readFileSync(path);
  const { status, stderr } = await sandbox.runHuddle(['-w', 'later', 'up', '--detach', 'shell=sh']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('written by a newer huddle (format 999)')]);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('a command fails when its server exits in the middle of a response', async () => {
  const sandbox = createSandbox();
  const path = sandbox.getPath('dying.sock');
  const server = createServer((socket) =>
    socket.once('data', () => {
      socket.write('{}\n');
      socket.once('data', () => socket.end('Content-Length: 50\r\n\r\n'));
    }),
  );
  await once(server.listen(path), 'listening');
  const result = await sandbox.runHuddle(['ls'], { env: { HUDDLE_SOCKET: path } });
  server.close();
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('went away') });
});

test('a server that cannot load is started once, and its log has the cause', async () => {
  const sandbox = createSandbox();
  const preloadScript = sandbox.writeFile(
    'broken.cjs',
    `if (/server\\.js$/.test(process.argv[1])) throw new Error('no such library');`,
  );
  const { status, stderr } = await sandbox.runHuddle(['up', '--detach', 'sh'], {
    env: { NODE_OPTIONS: `-r ${preloadScript}` },
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining('did not start: see ')]);
  expect(
    readFileSync(/see (.*)\.$/m.exec(stderr)[1], 'utf8').match(/^Error: no such library/gm),
  ).toHaveLength(1);
});

test('the client restores the terminal and prints the cause when the server cannot render', async () => {
  const sandbox = createSandbox();
  sandbox.expectsFaults = true;
  const preloadScript = sandbox.writeFile(
    'broken.cjs',
    'WebAssembly.instantiate = () => Promise.reject(new Error("gone"));',
  );
  await sandbox.runHuddle(['up', '--detach', 'shell=sh'], { env: { NODE_OPTIONS: `-r ${preloadScript}` } });
  const screen = sandbox.openHuddle([]);
  expect(await screen.exited).toBe(1);
  expect(screen.output).toContain('cannot draw the screen');
  expect(await sandbox.runJson('ls')).toMatchObject([{ name: 'shell', pid: expect.any(Number) }]);
});

test('a workspace starts when its source directory cannot be watched, and shows the error', async () => {
  const sandbox = createSandbox();
  sandbox.writeFile('project/sources/notes.md', 'The room is approved.');
  await sandbox.startPanes('shell=sh');
  await sandbox.runJson(
    'claims',
    'start',
    'sources',
    '--final',
    'report.md',
    '--claim',
    'The room is approved.',
  );
  await sandbox.killServers();
  const preloadScript = sandbox.writeFile(
    'out-of-watchers.cjs',
    `const fs = require('node:fs'), { watch } = fs;
     fs.watch = (path, ...rest) => {
       if (path.endsWith('sources')) throw new Error('ENOSPC');
       return watch(path, ...rest);
     };`,
  );
  const screen = await sandbox.attachClient([], { env: { NODE_OPTIONS: `-r ${preloadScript}` } });
  await sandbox.runJson('claims', 'add', 'It has a window.');
  await screen.waitForText('cannot be watched: ENOSPC');
  expect((await sandbox.runHuddle(['claims'])).stdout).toContain('The room is approved.');
});
