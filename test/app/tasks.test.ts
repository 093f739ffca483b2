import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';

const createTaskStep = (args) => ({ call: 'task.do', args });
const waitForCalls = (agent, count) =>
  waitUntil(`${count} calls`, () => {
    const completedCalls = agent.readLogEntries().filter(({ called }) => called);
    return completedCalls.length >= count && completedCalls;
  });

test('with no panes running, dependencies hold and a cycle is refused', async () => {
  const sandbox = createSandbox();
  const getRefusal = async (...args) => {
    const { status, stderr } = await sandbox.runHuddle(['task', ...args]);
    return `${status} ${stderr.trim()}`;
  };
  const schema = await sandbox.runJson('task', 'add', 'Schema');
  expect(schema).toMatchObject({ id: 't1', title: 'Schema', state: 'open', owner: null, after: [] });
  await sandbox.runJson('task', 'add', 'API', '--after', 't1');
  expect(await sandbox.runJson('task', 'add', 'UI', '--after', 't1', '--after', '2')).toMatchObject({
    state: 'blocked',
    after: ['t1', 't2'],
  });
  expect(await getRefusal('claim', 't2', '--as', 'ann')).toBe('1 huddle: t2 is blocked: it waits for t1.');
  expect(await getRefusal('done', 't2')).toBe('1 huddle: t2 is blocked: it waits for t1.');
  expect(await getRefusal('edit', 't1', '--after', 't2')).toBe(
    '1 huddle: That would be a cycle: t1 after t2 after t1.',
  );
  expect(await getRefusal('add', 'Docs', '--after', 't4')).toBe('1 huddle: There is no task t4.');
  expect(await getRefusal('add', ' ')).toBe('2 huddle: title: it is empty');

  await sandbox.runJson('task', 'claim', 't1', '--as', 'ann');
  await sandbox.runJson('task', 'done', 't1', '--result', 'Two tables.');
  await sandbox.runJson('task', 'remove', 't3');
  await sandbox.runJson('task', 'add', 'Docs');
  expect(await sandbox.runJson('task', 'list')).toMatchObject([
    { id: 't1', state: 'done', owner: 'ann', result: 'Two tables.' },
    { id: 't2', state: 'open' },
    { id: 't4' },
  ]);
});

test('of 50 claims at once, exactly one wins', async () => {
  const sandbox = createSandbox();
  await sandbox.runJson('task', 'add', 'Prize');
  const names = Array.from({ length: 50 }, (_, index) => `worker${index}`);
  const results = await Promise.all(
    names.map((name) => sandbox.runHuddle(['task', 'claim', 't1', '--as', name])),
  );
  const [winner, ...others] = names.filter((_, index) => results[index].status === 0);
  expect(others).toEqual([]);
  expect(results.filter(({ stderr }) => stderr.includes(`already claimed by @${winner}.`))).toHaveLength(49);
  expect(await sandbox.runJson('task', 'list')).toMatchObject([{ state: 'claimed', owner: winner }]);
});

test('a lead assigns tasks, and is notified of results, idleness and orphans without polling', async () => {
  const sandbox = createSandbox();
  const lead = sandbox.createScriptedAgent('lead', [
    {
      when: 'Begin',
      steps: [
        createTaskStep({ do: 'add', title: 'Build it', owner: 'dev', details: 'In src/a.ts.' }),
        { call: 'lead.watch', args: { pane: 'dev' } },
        createTaskStep({ do: 'add', title: 'Review it', owner: 'critic', after: ['t1'], writes: false }),
        createTaskStep({ do: 'add', title: 'Polish it', after: ['t1'] }),
      ],
    },
  ]);
  const dev = sandbox.createScriptedAgent('dev', [
    {
      when: 't1, from @lead, is ready',
      steps: [
        createTaskStep({ do: 'claim', id: 't1' }),
        { awaitFile: sandbox.getPath('go') },
        createTaskStep({ do: 'assign', id: 't3', owner: 'lead' }),
        createTaskStep({ do: 'done', id: 't1', result: 'Built a.ts.' }),
      ],
    },
    { when: 'Crash', steps: [createTaskStep({ do: 'claim', id: 't3' }), { exit: 1 }] },
  ]);
  const critic = sandbox.createScriptedAgent('critic', [
    {
      when: 't2, from @lead, is ready',
      steps: [
        createTaskStep({ do: 'claim', id: 't3' }),
        createTaskStep({ do: 'done', id: 't2', result: 'Looks right.' }),
      ],
    },
  ]);
  const panes = {
    lead: { run: lead.command, role: 'lead', prompt: 'Begin' },
    dev: { run: dev.command },
    critic: { run: critic.command, role: 'reviewer' },
  };
  await sandbox.startPanes('--team', sandbox.writeFile('project/huddle.yaml', { panes }));

  expect(await dev.waitForInput('is ready')).toContain('In src/a.ts.');
  await waitForCalls(lead, 4);
  expect(critic.getInputs()).toEqual([]);
  sandbox.writeFile('go');
  expect(await critic.waitForInput('is ready')).toContain('Built a.ts.');
  await lead.waitForInput('Built a.ts.');
  await lead.waitForInput('Looks right.');
  await lead.waitForInput('@dev is idle');
  expect((await waitForCalls(dev, 3))[1].error).toBe('Only a lead or the human can assign a task.');
  expect((await waitForCalls(critic, 2))[0].error).toBe('t3 changes files, and @critic is read-only.');

  await sandbox.runHuddle(['send', '@dev Crash']);
  await lead.waitForInput('@dev has exited (status 1)');
  expect((await sandbox.runJson('task', 'list'))[2]).toMatchObject({ state: 'orphaned', owner: 'dev' });
  expect(await sandbox.runJson('task', 'claim', 't3', '--as', 'lead')).toMatchObject({ state: 'claimed' });
  expect(lead.getInputs().join().split('@dev is idle')).toHaveLength(2);
});

test("a teammate starts only after the human approves, with the team's brief and the lead's", async () => {
  const sandbox = createSandbox();
  const teammate = sandbox.createScriptedAgent('db');
  const args = { name: 'db', role: 'backend', command: teammate.command, brief: 'Index the users table.' };
  const lead = sandbox.createScriptedAgent('lead', [
    { when: 'Begin', steps: [{ call: 'lead.recruit', args }] },
  ]);
  const panes = { lead: { run: lead.command, role: 'lead', prompt: 'Begin', talksTo: [] } };
  await sandbox.startPanes(
    '--team',
    sandbox.writeFile('project/huddle.yaml', { brief: 'Use no ORM.', panes }),
  );
  const request = await sandbox.waitForRows('requests', ([first]) => first);
  expect(request).toMatchObject({ kind: 'teammate', text: expect.stringContaining(teammate.command) });
  expect(await sandbox.runJson('ls')).toHaveLength(1);

  const screen = sandbox.openHuddle();
  await screen.waitForText('needs you');
  screen.typeAfterPrefix('a');
  await screen.waitForText('Index the users table.');
  screen.type('y');
  expect(await teammate.waitForInput('Index the users table.')).toContain('from="lead"');
  expect((await teammate.waitForLogEntry('briefing')).briefing).toMatch(
    /You build the server side.*Use no ORM/s,
  );
});

test('the board adds, orders, assigns and finishes tasks', async () => {
  const sandbox = createSandbox();
  const dev = sandbox.createScriptedAgent('dev');
  await sandbox.startPanes(dev.paneArgument);
  await sandbox.runJson('task', 'add', 'Schema \x1b[2J');
  const screen = sandbox.openHuddle([], { cols: 80, rows: 24 });
  await screen.waitForText('Scripted agent');
  screen.typeAfterPrefix('t');
  await screen.waitForText(/t1 +○ open +Schema ␛\[2J/);
  screen.type(`nAPI${ENTER}bt1${ENTER}adev${ENTER}`);
  await screen.waitForText(/t2 +◷ blocked +@dev +API +waits for t1/);
  screen.type(`kdTwo tables.${ENTER}`);
  await screen.waitForText('1 open · 1 done');
  expect(await dev.waitForInput('t2, from @you, is ready')).toContain('Two tables.');
  screen.type(`/api${ENTER}`);
  await screen.waitForTextToDisappear('Schema');
  screen.type(ESCAPE);
  await screen.waitForTextToDisappear('Tasks');
  screen.typeAfterPrefix(`,\x15api${ENTER}`);
  await sandbox.waitForPaneState('api', 'idle');
  expect(await sandbox.runJson('task', 'show', 't2')).toMatchObject({ state: 'open', owner: 'api' });
});

test("a task follows its owner through a rename, and returns to a new pane of the owner's last name", async () => {
  const sandbox = createSandbox();
  await sandbox.startPanes(sandbox.createScriptedAgent('dev').paneArgument);
  await sandbox.runJson('task', 'add', 'Schema');
  await sandbox.runJson('task', 'claim', 't1', '--as', 'dev');
  const screen = sandbox.openHuddle();
  await screen.waitForText('Scripted agent');
  screen.typeAfterPrefix(`,\x15api${ENTER}`);
  await sandbox.waitForPaneState('api', 'idle');
  await sandbox.runHuddle(['down']);

  await sandbox.startPanes(sandbox.createScriptedAgent('dev').paneArgument);
  expect(await sandbox.runJson('task', 'show', 't1')).toMatchObject({ state: 'orphaned', owner: 'api' });
  await sandbox.startPanes(sandbox.createScriptedAgent('api').paneArgument);
  expect(await sandbox.runJson('task', 'show', 't1')).toMatchObject({ state: 'claimed', owner: 'api' });
});
