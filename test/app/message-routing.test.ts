import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { startScriptedTeam } from './support/scripted-team';

const createSendStep = (to, text, kind = 'plain') => ({ call: 'message.tell', args: { to, text, kind } });
const createSubmitRule = (when, plan) => ({ when, steps: [{ call: 'plan.submit', args: { plan } }] });

async function listMessagesFrom(sandbox, sender) {
  return (await sandbox.runJson('messages'))
    .filter(({ from }) => from === sender)
    .map(({ to, text }) => [to, text]);
}

test('a mention paragraph is sent after a tool call to the same pane, unless it repeats the text', async () => {
  const reply = '@planner the migration failed\n\n@planner starting\n\n@all done for now';
  const steps = [
    createSendStep('planner', 'starting'),
    createSendStep('tester', 'done for now'),
    { say: reply },
  ];
  const { sandbox, planner, sendAsUser } = await startScriptedTeam({
    builder: [{ when: 'begin', steps }],
    planner: [],
    tester: [],
  });

  await sendAsUser('builder', 'begin');

  await planner.waitForInput('the migration failed');
  expect(await listMessagesFrom(sandbox, 'builder')).toEqual([
    ['planner', 'starting'],
    ['tester', 'done for now'],
    ['planner', 'the migration failed'],
    ['planner', 'done for now'],
  ]);
});

test('a mention paragraph that repeats a queued fyi wakes the recipient', async () => {
  const steps = [createSendStep('planner', 'schema changed', 'fyi'), { say: '@planner schema changed' }];
  const { sandbox, planner, sendAsUser } = await startScriptedTeam({
    builder: [{ when: 'begin', steps }],
    planner: [],
  });

  await sendAsUser('builder', 'begin');

  expect(await planner.waitForInput('schema changed')).not.toContain('It needs no answer');
  expect(await listMessagesFrom(sandbox, 'builder')).toEqual([['planner', 'schema changed']]);
});

test.each([
  ['plain', []],
  ['ask', ['--ask']],
])('sending a queued fyi again as %s wakes the recipient with one copy', async (kind, flags) => {
  const sandbox = createSandbox();
  const agent = sandbox.createScriptedAgent('agent');
  await sandbox.startPanes(agent.paneArgument);
  await sandbox.runHuddle(['send', '@agent same text', '--fyi']);

  const messages = await sandbox.runJson('send', '@agent same text', '--wait', ...flags);

  expect(messages).toMatchObject([{ id: 'm1', kind, state: 'delivered' }]);
  expect(agent.getInputs()).toHaveLength(1);
});

test('a plan that waits for the end of a turn goes at once when it is forwarded again with F', async () => {
  const { sandbox, screen, sendAsUser, openRequestQueue } = await startScriptedTeam({
    planner: [createSubmitRule('make a plan', '# Login page')],
    builder: [{ when: 'keep busy', steps: [{ awaitFile: 'never' }] }],
  });
  await sendAsUser('builder', 'keep busy');
  await sandbox.waitForPaneState('builder', 'working');
  await sendAsUser('planner', 'make a plan');
  await openRequestQueue('Login page');
  screen.type(`fbuilder${ENTER}`);
  await sandbox.waitForMessageState('# Login page', 'deferred', 'busy');
  screen.type(ESCAPE);
  await screen.waitForTextToDisappear('Login page');

  screen.typeAfterPrefix('f');
  await screen.waitForText('Forward to');
  screen.type(ESCAPE);
  await screen.waitForTextToDisappear('Forward to');
  screen.type(`Fbuilder${ENTER}`);

  await sandbox.waitForMessageState('# Login page', 'deferred', "in the agent's queue");
  expect((await sandbox.runJson('plans'))[0].sentTo).toHaveLength(1);
});

test('a restart keeps queued messages waiting, and fails only the one in flight', async () => {
  const { sandbox, screen, agent, sendAsUser } = await startScriptedTeam({
    agent: [{ when: 'in-flight', ignore: true }],
  });
  await sendAsUser('agent', 'in-flight');
  await sandbox.waitForPaneText('agent', 'in-flight');
  await sendAsUser('agent', 'queued');

  screen.typeAfterPrefix('r');
  await screen.waitForText('Restart @agent');
  screen.type('y');

  await agent.waitForInput('queued');
  await sandbox.waitForMessageState('in-flight', 'undelivered');
  expect(agent.getInputs()).toHaveLength(1);
});

test.each([
  ['a full queue', {}, 1000, '500 lines of output were not sent. The queue of @shell is full'],
  ['talksTo', { talksTo: [] }, 0, '1500 lines of output were not sent. @log may only message @you'],
])('lines of output that %s refuses become one counted message', async (_, settings, queuedCount, detail) => {
  const sandbox = createSandbox();
  const program = sandbox.installScript('print-lines', 'seq -f "@shell line-%g" 1500; exec cat');
  const panes = { shell: { run: 'sh' }, log: { run: program, routeOutput: true, ...settings } };

  const screen = await sandbox.startAndAttach('--team', sandbox.writeFile('project/team.yaml', { panes }));

  const refusal = await sandbox.waitForMessageState('line-1500', 'undelivered', `refused: ${detail}`);
  const refusedLines = Array.from({ length: 1500 }, (_, index) => `line-${index + 1}`).slice(queuedCount);
  expect(refusal.text.split('\n')).toEqual(refusedLines);
  await screen.waitForText(new RegExp(`\\b1 undelivered.*\\b${queuedCount} deferred`));
});

test('a plain command is sent no notice when its message fails', async () => {
  const sandbox = createSandbox();
  const program = sandbox.installScript('print-line', 'echo "@agent declined-text"; exec cat');
  const panes = {
    agent: { run: sandbox.createScriptedAgent('agent').command, inbound: 'refuse' },
    log: { run: program, routeOutput: true },
  };

  await sandbox.startPanes('--team', sandbox.writeFile('project/team.yaml', { panes }));

  await sandbox.waitForMessageState('declined-text', 'declined');
  expect(await sandbox.runJson('messages', '--notices')).toHaveLength(1);
});

test('@all skips shells, exited panes and panes that refuse the sender', async () => {
  const sandbox = createSandbox();
  const [agent, refuser] = [sandbox.createScriptedAgent('agent'), sandbox.createScriptedAgent('refuser')];
  const panes = {
    shell: { run: 'sh' },
    agent: { run: agent.command },
    refuser: { run: refuser.command, inbound: 'refuse' },
    leaver: { run: sandbox.createScriptedAgent('leaver', [{ when: '', steps: [{ exit: 0 }] }]).command },
  };
  await sandbox.startPanes('--team', sandbox.writeFile('project/team.yaml', { panes }));
  await sandbox.runHuddle(['send', '@leaver exit']);
  await sandbox.waitForPaneState('leaver', 'exited');

  expect(await sandbox.runJson('send', '@all hello', '--wait')).toMatchObject([
    { to: 'agent', state: 'delivered' },
  ]);
  expect(await sandbox.runJson('requests')).toEqual([]);
});

test('@all is an error when no pane can take messages', async () => {
  const sandbox = createSandbox();
  await sandbox.startPanes('shell=sh');

  expect(await sandbox.runHuddle(['send', '@all hello'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no other pane that can take messages'),
  });
});

test('failures from before a down are not counted after the next up, and a note is not counted as deferred', async () => {
  const sandbox = createSandbox();
  await sandbox.startPanes('shell=sh');
  for (const line of ['@shell held', '@nobody unroutable', '@you a note'])
    await sandbox.runHuddle(['send', line]);
  await sandbox.runHuddle(['down']);

  const screen = await sandbox.startAndAttach('shell=sh');

  await screen.waitForText(/0 undelivered.*0 deferred.*0 declined/);
  expect(await sandbox.runJson('messages')).toMatchObject([
    { state: 'undelivered', reason: 'pane exited', dismissed: true },
    { state: 'undelivered', dismissed: true },
    { state: 'deferred', reason: 'unread', dismissed: false },
  ]);
});

test('unrelated plans wait side by side, each with its own versions', async () => {
  const login = '# Login page\n\n1. Add `src/login.ts`.\n2. Limit it to 5 tries.';
  const { sandbox, planner, sendAsUser } = await startScriptedTeam({
    planner: [
      createSubmitRule('first', login),
      createSubmitRule('second', '# CSV export\n\nStream the invoices from `src/export.ts`.'),
      createSubmitRule('third', login.replace('5 tries', '3 tries')),
    ],
  });

  for (const word of ['first', 'second', 'third']) {
    await sendAsUser('planner', word);
    await planner.waitForInput(word);
  }

  expect(await sandbox.waitForRows('plans', (plans) => plans.length === 3 && plans)).toMatchObject([
    { title: 'Login page', version: 1, state: 'withdrawn' },
    { title: 'CSV export', version: 1, state: 'open' },
    { title: 'Login page', version: 2, state: 'open' },
  ]);
  expect((await sandbox.runHuddle(['plans', 'r3', '--diff'])).stdout).toContain('-2. Limit it to 5 tries.');
});
