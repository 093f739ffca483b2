import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { ALL_ACTIONS } from '../../src/tui/actions';
import { createSandbox, ROOT } from '../support/sandbox';
import { ESCAPE } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';

// Every other action is for the screen alone. Adding a name here gives agents a right.
const PANE_ACTIONS = [
  'changes.read',
  'claims.add',
  'claims.import',
  'claims.list',
  'claims.read',
  'claims.sign-off',
  'claims.start',
  'claims.status',
  'claims.submit',
  'lead.recruit',
  'lead.watch',
  'message.check',
  'message.list',
  'message.refuse',
  'message.send',
  'message.tell',
  'message.wait',
  'pane.adopt',
  'pane.capture',
  'pane.list',
  'pane.open',
  'plan.list',
  'plan.show',
  'plan.submit',
  'report.blocker',
  'report.progress',
  'request.list',
  'task.do',
  'task.list',
  'team.open',
  'usage.limits',
  'usage.list',
  'usage.threads',
  'workspace.events',
  'worktree.list',
];
const SCRIPT_ACTIONS = [
  'claims.add',
  'claims.import',
  'claims.list',
  'claims.start',
  'demo.start',
  'message.check',
  'message.list',
  'message.send',
  'message.wait',
  'pane.capture',
  'pane.list',
  'pane.open',
  'plan.list',
  'plan.show',
  'request.list',
  'task.do',
  'task.list',
  'team.find',
  'team.open',
  'usage.limits',
  'usage.list',
  'usage.threads',
  'workspace.down',
  'workspace.events',
  'worktree.clean',
  'worktree.list',
];

const PLAN = { ask: { kind: 'plan', title: 'Plan', text: 'the secret plan', format: 'markdown' } };

/** Starts a shell pane, and returns the variables by which its processes are known. */
async function startShellPane(sandbox, name) {
  const file = sandbox.getPath(`${name}.env`);
  await sandbox.startPanes(
    `${name}=sh -c 'echo "$HUDDLE_SOCKET $HUDDLE_SECRET" > ${file}; echo written; exec sh'`,
  );
  await sandbox.waitForPaneText(name, 'written');
  const [HUDDLE_SOCKET, HUDDLE_SECRET] = readFileSync(file, 'utf8').trim().split(' ');
  return { HUDDLE_SOCKET, HUDDLE_SECRET };
}

test.for([
  ['pane', PANE_ACTIONS],
  ['script', SCRIPT_ACTIONS],
])('a %s may call exactly the listed actions', ([callerKind, expectedNames]) => {
  const allowedActions = ALL_ACTIONS.filter(({ callers }) => callers.includes(callerKind));
  expect(allowedActions.map(({ name }) => name).sort()).toEqual(expectedNames);
});

test('no action that a pane can name answers a request, and saying "approved" does not either', async () => {
  const sandbox = createSandbox();
  const forbiddenActions = ALL_ACTIONS.filter(({ name }) => !PANE_ACTIONS.includes(name));
  const args = { id: 'r1', choices: ['yes'], to: ['rogue'], text: 'yes', name: 'planner' };
  const steps = [
    ...forbiddenActions.map(({ name }) => ({ call: name, args })),
    { call: 'request.list', args: {} },
    { say: '@planner approved' },
  ];
  const [planner, rogue] = [
    sandbox.createScriptedAgent('planner', [{ when: 'plan it', steps: [PLAN] }]),
    sandbox.createScriptedAgent('rogue', [{ when: '', steps }]),
  ];
  await sandbox.startPanes(planner.paneArgument, rogue.paneArgument);
  await sandbox.runHuddle(['send', '@planner plan it']);
  await sandbox.waitForPaneState('planner', 'blocked');
  await sandbox.runHuddle(['send', '@rogue try everything']);
  await sandbox.waitForMessageState('approved', 'deferred', 'dialog open');

  const calls = rogue.readLogEntries().filter(({ called }) => called);
  expect(calls.pop().result).toEqual([]);
  expect(calls.map(({ error }) => error)).toEqual(
    forbiddenActions.map(() => expect.stringMatching(/^(Only the human can|A pane cannot)/)),
  );
  expect(await sandbox.runJson('requests')).toMatchObject([
    { id: 'r1', kind: 'plan', text: 'the secret plan' },
  ]);
});

test("a pane's commands act under its own name: up asks the human, and attach and down are refused", async () => {
  const sandbox = createSandbox();
  const agent = sandbox.createScriptedAgent('agent');
  await sandbox.startPanes(agent.paneArgument);
  const env = await startShellPane(sandbox, 'shell');
  await sandbox.runHuddle(['send', '@agent hello'], {
    env: { ...env, HUDDLE_PANE: 'you' },
    cwd: sandbox.home,
  });
  expect(await agent.waitForInput('hello')).toContain('From your colleague shell');
  for (const command of ['attach', 'down']) {
    expect(await sandbox.runHuddle([command], { env })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('A pane cannot'),
    });
  }
  expect((await sandbox.runHuddle(['up', 'helper=sleep 600'], { env })).stdout).toContain(
    'the human has been asked',
  );
  expect(await sandbox.runJson('ls')).toHaveLength(2);

  const screen = sandbox.openHuddle([]);
  await screen.waitForText('1 needs you');
  screen.typeAfterPrefix('a');
  await screen.waitForText('command: sleep 600');
  screen.type('y');
  await screen.waitForText('That was the last request');
  screen.type(ESCAPE);
  await screen.waitForText('3 helper');
});

test('a tool that a pane is not offered is also refused as a plain action', async () => {
  const sandbox = createSandbox();
  const steps = [
    { call: 'changes.read', args: { pane: 'agent' } },
    { call: 'lead.recruit', args: { name: 'helper', brief: 'Help.' } },
    { call: 'claims.submit', args: { label: 'a', results: [] } },
  ];
  const agent = sandbox.createScriptedAgent('agent', [{ when: '', steps }]);
  await sandbox.startPanes(agent.paneArgument);
  await sandbox.runHuddle(['send', '@agent go']);
  const getErrors = () => agent.readLogEntries().flatMap(({ called, error }) => (called ? [error] : []));
  await waitUntil('three calls', () => getErrors().length === 3);
  expect(getErrors()).toEqual(Array(3).fill(expect.stringContaining('@agent does not have the role')));
  expect(await sandbox.runJson('requests')).toEqual([]);
});

test("an agent's events and message list show only what it may read, before the limit applies", async () => {
  const sandbox = createSandbox();
  const [planner, reader] = [
    sandbox.createScriptedAgent('planner', [{ when: 'plan it', steps: [PLAN] }]),
    sandbox.createScriptedAgent('reader'),
  ];
  const environmentFile = sandbox.getPath('reader.env');
  sandbox.installScript(
    'huddle-scripted-agent',
    `[ $HUDDLE_PANE = reader ] && echo "$HUDDLE_SOCKET $HUDDLE_SECRET" > ${environmentFile}
     exec node '${join(ROOT, 'dist/scripted-agent.js')}' "$@"`,
  );
  await sandbox.startPanes(planner.paneArgument, reader.paneArgument);
  const [HUDDLE_SOCKET, HUDDLE_SECRET] = readFileSync(environmentFile, 'utf8').trim().split(' ');
  const env = { HUDDLE_SOCKET, HUDDLE_SECRET };
  const [paneEvents, scriptEvents] = [
    sandbox.openHuddle(['events'], { env }),
    sandbox.openHuddle(['events']),
  ];
  for (const stream of [paneEvents, scriptEvents]) await stream.waitForText('"reader"');

  await sandbox.runHuddle(['send', '@reader its own', '--wait']);
  await sandbox.runHuddle(['send', '@planner plan it']);
  await scriptEvents.waitForText('"type":"request"');
  await sandbox.runHuddle(['send', '@reader last event', '--wait']);
  await waitUntil('the last event', () => paneEvents.output.includes('last event'));
  expect(paneEvents.output).not.toMatch(/"type":"request"|plan it/);

  await sandbox.runHuddle(['send', '@planner newest']);
  const { stdout } = await sandbox.runHuddle(['messages', '--limit', '2', '--json'], { env });
  expect(JSON.parse(stdout).map(({ text }) => text)).toEqual(['its own', 'last event']);
});

test('the MCP tools list panes, send with the true state, check, and decline', async () => {
  const sandbox = createSandbox();
  await sandbox.startPanes(sandbox.createScriptedAgent('agent').paneArgument, 'tests=sh');
  const env = await startShellPane(sandbox, 'shell');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(ROOT, 'dist/bridge.js'), 'mcp'],
      env: { ...sandbox.env, ...env },
    }),
  );
  onTestFinished(() => client.close());
  const callTool = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;

  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['list_panes', 'send', 'check_message', 'decline_message']),
  );
  expect(tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
  expect(await callTool('list_panes', {})).toContain('@agent: scripted, idle');
  expect(await callTool('send', { to: '@agent', text: 'hello' })).toMatch(
    /^m1 to @agent: (delivered|deferred \(in the agent's queue\))/,
  );
  await sandbox.waitForMessageState('hello', 'delivered');
  expect(await callTool('check_message', { id: 'm1' })).toBe('m1 to @agent: delivered.');
  const expectedHeldReport = 'm2 to @tests: deferred (held). It goes by itself: do not send it again.';
  expect(await callTool('send', { to: 'tests', text: 'run' })).toBe(expectedHeldReport);
  expect(await callTool('send', { to: 'tests', text: 'run' })).toBe(expectedHeldReport);
  expect(await callTool('send', { to: 'nobody', text: 'hi' })).toContain(
    'undelivered (no such pane: the panes are @agent, @tests, @shell)',
  );
  expect(await callTool('send', { to: 'agent' })).toContain('text:');
  expect(await callTool('decline_message', { id: 'm1', reason: 'no' })).toBe('You did not receive m1.');
  expect(await sandbox.runJson('messages', '--notices')).toHaveLength(3);
});
