import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox, HUDDLE } from '../support/sandbox';
import { waitUntil } from '../support/wait-until';

const IS_LINUX = process.platform === 'linux';
const UNSHARE = 'unshare --user --map-current-user --pid --fork --mount-proc';
const CAN_UNSHARE = spawnSync('sh', ['-c', `${UNSHARE} true`]).status === 0;
const HUDDLE_COMMAND = `'${HUDDLE.join("' '")}'`;

/** Writes a shell script in which `huddle` is the command under test. `getOutput` waits for the script to end. */
function writeScript(sandbox, body) {
  const [outputFile, doneFile] = [sandbox.getPath('output'), sandbox.getPath('done')];
  const path = sandbox.writeFile(
    'script.sh',
    `huddle() { ${HUDDLE_COMMAND} "$@"; }\n{\n${body}\n} > ${outputFile} 2>&1\n: > ${doneFile}\n`,
  );
  async function getOutput() {
    await waitUntil('the script to end', () => existsSync(doneFile));
    return readFileSync(outputFile, 'utf8');
  }
  return { path, getOutput };
}

/** Starts the pane @rogue, whose shell runs `commandLine` and then stays. */
function startRoguePane(sandbox, commandLine) {
  return sandbox.startPanes(`rogue=sh ${sandbox.writeFile('rogue.sh', `${commandLine}\nexec sleep 600\n`)}`);
}

/** A command line that runs `scriptPath` as a daemon: in a new session, with its parent gone. */
function formatDaemonCommand(scriptPath) {
  const options = `{ detached: true, stdio: 'ignore' }`;
  return `node -e "child_process.spawn('/bin/sh', ['${scriptPath}'], ${options}).unref()"`;
}

/** Starts a daemon from @rogue. It runs `body` when `runScript` is called, which resolves to the output. */
async function startDaemon(sandbox, body) {
  const [readyFile, startFile] = [sandbox.getPath('ready'), sandbox.getPath('start')];
  const waitLoop = `: > ${readyFile}; until [ -e ${startFile} ] || [ ! -e ${readyFile} ]; do sleep 0.05; done`;
  const script = writeScript(sandbox, `${waitLoop}\n[ -e ${startFile} ] || exit\n${body}`);
  await startRoguePane(sandbox, `${formatDaemonCommand(script.path)}; echo daemonized`);
  await sandbox.waitForPaneText('rogue', 'daemonized');
  await waitUntil('the daemon to start', () => existsSync(readyFile));
  return function runScript() {
    sandbox.writeFile('start');
    return script.getOutput();
  };
}

async function getPaneNames(sandbox, ...options) {
  return (await sandbox.runJson('ls', ...options)).map(({ name }) => name);
}

test.for([
  ['without the secret', (script) => `env -u HUDDLE_SECRET sh ${script}`],
  ['with a wrong secret and socket', (script) => `HUDDLE_SECRET=x HUDDLE_SOCKET=/none sh ${script}`],
  ['with an empty environment in another directory', (script) => `cd /; env -i /bin/sh ${script}`],
  ['as a daemon with an empty environment', (script) => `env -i PATH=$PATH ${formatDaemonCommand(script)}`],
  [
    'with its limits reset',
    (script) => `env -i /bin/sh -c 'ulimit -S -m unlimited; /bin/sh ${script}'`,
    IS_LINUX,
  ],
  ['in its own pid namespace', (script) => `${UNSHARE} env -i /bin/sh ${script}`, CAN_UNSHARE],
])('a descendant %s acts as its pane', async ([, formatCommand, isSupported = true], { skip }) => {
  skip(!isSupported, 'this system cannot run it');
  const sandbox = createSandbox();
  const script = writeScript(
    sandbox,
    `huddle up helper=/bin/sh; huddle down; huddle attach; huddle send '@you hello'`,
  );
  await startRoguePane(sandbox, formatCommand(script.path));
  expect((await script.getOutput()).split('\n')).toEqual([
    expect.stringContaining('the human has been asked'),
    expect.stringMatching(/A pane cannot end the workspace.*started from @rogue/),
    expect.stringContaining('A pane cannot attach'),
    expect.stringContaining('to @you'),
    '',
  ]);
  expect(await getPaneNames(sandbox)).toEqual(['rogue']);
  expect(await sandbox.runJson('messages')).toMatchObject([{ from: 'rogue', text: 'hello' }]);
});

test.runIf(IS_LINUX)('a pane cannot attach from a terminal that it makes for itself', async () => {
  const sandbox = createSandbox();
  const attachCommand = `env -u HUDDLE_SECRET ${HUDDLE_COMMAND} attach`;
  const script = writeScript(
    sandbox,
    `huddle up -d helper=sh; script -qec "${attachCommand}" /dev/null; echo "status $?"`,
  );
  await startRoguePane(sandbox, `sh ${script.path}`);
  expect(await script.getOutput()).toMatch(/A pane cannot attach[\s\S]*status 1/);
  expect(await sandbox.runJson('requests')).toHaveLength(1);
});

test.runIf(IS_LINUX)('a client that does not identify itself is identified by the kernel', async () => {
  const sandbox = createSandbox();
  const client = sandbox.writeFile(
    'client.cjs',
    `const socket = require('node:net').connect(process.argv[2]);
     socket.write('{"protocol":1,"purpose":"rpc"}\\n');
     const call = '{"jsonrpc":"2.0","id":1,"method":"workspace.down","params":{}}';
     socket.once('data', () => {
       socket.write('Content-Length: ' + call.length + '\\r\\n\\r\\n' + call);
       socket.on('data', (data) => { console.log(String(data)); if (data.includes('}')) socket.destroy(); });
     });`,
  );
  const script = writeScript(sandbox, `env -i '${HUDDLE[0]}' ${client} "$HUDDLE_SOCKET"`);
  await startRoguePane(sandbox, `sh ${script.path}`);
  expect(await script.getOutput()).toContain('A pane cannot end the workspace');
});

test('a pane can neither use nor start another workspace', async () => {
  const sandbox = createSandbox();
  await sandbox.runHuddle(['-w', 'other', 'up', '-d', 'a=sh']);
  const script = writeScript(
    sandbox,
    `huddle -w other down
     huddle -w other up -d b=sh
     unset HUDDLE_SECRET; HUDDLE_SOCKET=/none; huddle -w other attach
     huddle -w new up -d c=sh
     HUDDLE_HOME=${sandbox.getPath('second-home')}; huddle -w new up -d c=sh`,
  );
  await startRoguePane(sandbox, `sh ${script.path}`);
  expect((await script.getOutput()).match(/A pane cannot \w+ another workspace/g)).toEqual([
    ...Array(3).fill('A pane cannot use another workspace'),
    ...Array(2).fill('A pane cannot start another workspace'),
  ]);
  expect(await getPaneNames(sandbox, '-w', 'other')).toEqual(['a']);
  expect(sandbox.listWorkspaceDirectories()).toHaveLength(2);
  expect(existsSync(sandbox.getPath('second-home'))).toBe(false);
});

test("a daemon that outlives its pane's server is refused by the next one, with the cause", async () => {
  const sandbox = createSandbox();
  const runScript = await startDaemon(sandbox, 'huddle down; unset HUDDLE_SECRET HUDDLE_SOCKET; huddle down');
  await sandbox.runHuddle(['down']);
  await waitUntil('the server to end', () => sandbox.listServers().length === 0);
  await sandbox.startPanes('next=sh');
  expect((await runScript()).match(/started from a pane that has ended.*tmux server/g)).toHaveLength(2);
  expect(await getPaneNames(sandbox)).toEqual(['next']);
});

test("a stopped workspace's daemon starts and controls a new workspace, and no other", async () => {
  const sandbox = createSandbox();
  mkdirSync(sandbox.getPath('second-project'));
  await sandbox.runHuddle(['-w', 'other', 'up', '-d', 'a=sh']);
  const runScript = await startDaemon(
    sandbox,
    `huddle up -d again=sh
     huddle -w other down
     cd ${sandbox.getPath('second-project')}
     huddle up -d first=sh; huddle up -d second=sh; huddle down; echo "status $?"`,
  );
  await sandbox.runHuddle(['down']);
  await waitUntil('the server to end', () => sandbox.listServers().length === 1);
  expect((await runScript()).split('\n')).toEqual([
    expect.stringContaining('started from a pane of this workspace, which has stopped'),
    expect.stringContaining('A pane cannot use another workspace'),
    'Running: @first.',
    'Running: @first, @second.',
    'status 0',
    '',
  ]);
});

test("a dead workspace's variables do not keep a terminal from starting and attaching to another", async () => {
  const sandbox = createSandbox();
  const env = { HUDDLE_SOCKET: sandbox.getPath('dead/socket'), HUDDLE_SECRET: 'stale' };
  const screen = sandbox.openHuddle(['up', 'shell=sh'], { env });
  await screen.waitForText('1 shell');
});

test("a running workspace's socket without a secret, or with an unknown one, is refused", async () => {
  const sandbox = createSandbox();
  await sandbox.startPanes('shell=sh');
  const HUDDLE_SOCKET = `${sandbox.listWorkspaceDirectories()[0]}/socket`;
  for (const env of [
    { HUDDLE_SOCKET },
    { HUDDLE_SOCKET, HUDDLE_SECRET: 'unknown' },
    { HUDDLE_SECRET: 'unknown' },
  ]) {
    expect(await sandbox.runHuddle(['down'], { env })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('process was started from'),
    });
  }
  expect(await getPaneNames(sandbox)).toEqual(['shell']);
});
