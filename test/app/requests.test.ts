import { describe, expect, test } from 'vitest';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';
import { createRepository } from './support/repository';
import { startScriptedTeam } from './support/scripted-team';

const PLAN = `# Login page

Users can sign in.

1. Add \`src/login.ts\`.
2. Limit it to 5 tries.

No new dependencies. Done when the tests pass.
`;
const REVISED = PLAN.replace('5 tries', '3 tries');

const createChoices = (...labels) => labels.map((label) => ({ id: label.toLowerCase(), label }));
const createPlanStep = (text, overrides = {}) => ({
  ask: { kind: 'plan', title: 'Login page', text, format: 'markdown', ...overrides },
});
const createPermissionStep = (text, overrides = {}) => ({
  ask: { kind: 'permission', title: 'Run a command', text, ...overrides },
});
const listAnswers = (agent) => agent.readLogEntries().flatMap(({ answer }) => answer ?? []);
const listResults = (agent) => agent.readLogEntries().flatMap(({ result, error }) => result ?? error ?? []);
const waitForEntry = (list, count) =>
  waitUntil(
    `entry ${count}`,
    () => list()[count - 1],
    () => JSON.stringify(list()),
  );

describe('the queue', () => {
  test("shows each kind in full, and answers with the agent's own choices", async () => {
    const command = `rm -rf ${'very/long/'.repeat(20)}end \x1b[2J\u202e`;
    const diff = '--- a.ts\n+++ a.ts\n@@ -1 +1 @@\n-old line\n+new line';
    const createQuestion = (title, overrides) => ({
      ask: {
        kind: 'question',
        title,
        text: 'Which?',
        choices: createChoices('Red', 'Green', 'Blue'),
        ...overrides,
      },
    });
    const twelveChoices = createChoices(...Array.from({ length: 12 }, (_, index) => `Option${index + 1}`));
    const steps = [
      createPermissionStep(command, { choices: createChoices('Once', 'Always') }),
      createPermissionStep(diff, { format: 'diff' }),
      createQuestion('Several', { multiple: true }),
      createQuestion('Own words', { freeText: true }),
      createQuestion('Many', { choices: twelveChoices }),
      createPermissionStep('unsure', { choices: [] }),
    ];
    const rules = steps.map((step, index) => ({ when: `step-${index}`, steps: [step] }));
    const { sandbox, screen, agent, sendAsUser, openRequestQueue } = await startScriptedTeam(
      { other: [], agent: rules },
      { cols: 80, rows: 24 },
    );
    async function raiseRequest(index, expected) {
      await sendAsUser('agent', `step-${index}`);
      await openRequestQueue(expected);
    }
    async function answerRequest(keys) {
      const count = listAnswers(agent).length + 1;
      screen.type(keys);
      const given = await waitForEntry(() => listAnswers(agent), count);
      await screen.waitForTextToDisappear('needs you');
      return given;
    }

    await raiseRequest(0, /1 Once[\s\S]*2 Always/);
    await expect
      .poll(() => screen.getText().replace(/[\s│┃]/g, ''))
      .toContain(`${'very/long/'.repeat(2)}end␛[2J<U+202E>`);
    expect((await sandbox.runHuddle(['requests', 'r1'])).stdout).toContain('end ␛[2J<U+202E>');
    expect(await answerRequest('2')).toEqual({ verdict: 'approve', choices: ['always'] });

    await raiseRequest(1, '+new line');
    const getTextColor = (text) => {
      const row = screen.getLines().findIndex((line) => line.includes(text));
      return screen.xterm.buffer.active
        .getLine(row)
        .getCell(screen.getLines()[row].indexOf(text))
        .getFgColor();
    };
    await expect.poll(() => new Set(['-old line', '+new line', '@@ -1'].map(getTextColor)).size).toBe(3);
    expect(await answerRequest(`nnot there${ENTER}`)).toEqual({ verdict: 'reject', note: 'not there' });

    await raiseRequest(2, '[ ] Red');
    expect(await answerRequest(`y3212${ENTER}`)).toEqual({ verdict: 'approve', choices: ['red', 'blue'] });
    await raiseRequest(3, 'type an answer');
    expect(await answerRequest(`tmauve${ENTER}`)).toEqual({ verdict: 'reply', text: 'mauve' });
    await raiseRequest(4, 'any number');
    expect(await answerRequest(`#11${ENTER}`)).toEqual({ verdict: 'approve', choices: ['option11'] });

    await raiseRequest(5, 'answer in the pane');
    screen.type('ny');
    await screen.waitForTextToDisappear('answer in the pane');
    expect(await sandbox.runJson('requests')).toHaveLength(1);
    expect(await answerRequest(ENTER)).toEqual({ verdict: 'approve', choices: [] });
  });

  test('ignores a key that was meant for another request, and keeps the note', async () => {
    const createRules = (text) => [{ when: 'go', steps: [createPermissionStep(text)] }];
    const { sandbox, screen, one, two, sendAsUser, openRequestQueue } = await startScriptedTeam({
      one: createRules('first-command'),
      two: createRules('second-command'),
    });
    await sendAsUser('one', 'go');
    await sendAsUser('two', 'go');
    await screen.waitForText('2 needs you');
    await openRequestQueue('first-command');
    screen.type('yy');
    await screen.waitForText('answered nothing');
    await screen.waitForText('second-command');
    expect(await sandbox.runJson('requests')).toMatchObject([{ pane: 'two' }]);

    screen.type(ESCAPE);
    await openRequestQueue('second-command');
    screen.type(`nuse the staging${ESCAPE}${ESCAPE}`);
    await screen.waitForTextToDisappear('second-command');
    await openRequestQueue('second-command');
    screen.type('n database');
    await screen.waitForText('use the staging database');
    await sendAsUser('one', 'go again');
    process.kill((await sandbox.runJson('ls'))[1].pid);
    await screen.waitForText('no longer open');
    screen.type(`${ENTER}${ESCAPE}y`);
    await screen.waitForText('nothing was answered');
    screen.type('m');
    await screen.waitForText('To @two use the staging database');
    expect([listAnswers(one).length, listAnswers(two).length]).toEqual([1, 0]);
  });
});

test('the queue stays open after the last answer, so a repeated key reaches no pane', async () => {
  const { sandbox, screen, agent, sendAsUser, openRequestQueue } = await startScriptedTeam({
    agent: [{ when: 'go', steps: [createPermissionStep('the-command')] }],
  });
  await sendAsUser('agent', 'go');
  await openRequestQueue('y approve');
  screen.type('y');
  await screen.waitForText('╭ Requests');
  screen.type('yy');
  await screen.closeQueue();
  screen.type('after-escape');
  await sandbox.waitForPaneText('agent', '❯ after-escape');
  expect(listAnswers(agent)).toHaveLength(1);
});

test.each([
  ['a detach', ({ screen }) => screen.close()],
  ['a server stop', ({ sandbox }) => sandbox.killServers('SIGTERM')],
])('a half-typed note and review comment survive %s', async (_, interrupt) => {
  const team = await startScriptedTeam({ agent: [{ when: 'go', steps: [createPlanStep(PLAN)] }] });
  const { sandbox, screen, sendAsUser, openRequestQueue } = team;
  createRepository(sandbox);
  sandbox.writeFile('project/a.txt', 'changed\n');
  await sendAsUser('agent', 'go');
  await openRequestQueue('n reject');
  screen.type('nhalf a note');
  screen.typeAfterPrefix('g');
  await screen.waitForText('+changed');
  screen.type('chalf a comment');
  await screen.waitForText('half a comment');
  await interrupt(team);

  const reattached = await sandbox.attachClient();
  reattached.typeAfterPrefix('g');
  await reattached.waitForText('+changed');
  reattached.type('c');
  await reattached.waitForText('To @agent half a comment');
  reattached.typeAfterPrefix('an');
  await reattached.waitForText('Note (optional) half a note');
});

describe('a plan', () => {
  test('is reviewed, revised, edited and forwarded with a note, and stays stored', async () => {
    const { sandbox, screen, planner, builder, tester, sendAsUser, openRequestQueue } =
      await startScriptedTeam({
        planner: [
          {
            when: 'vague',
            steps: [createPlanStep('# Login page\n\nAdd a login.\n\nWhich database do we use?')],
          },
          { when: 'first', steps: [createPlanStep(PLAN)] },
          { when: 'second', steps: [createPlanStep(REVISED)] },
        ],
        builder: [],
        tester: [],
      });
    await sendAsUser('planner', 'vague');
    await openRequestQueue('Seems to lack: file paths, agreed behaviour, constraints, acceptance criteria.');
    await screen.waitForText('Open question for you: Which database do we use?');
    screen.type(`nsay more${ENTER}`);
    await screen.waitForTextToDisappear('needs you');
    await sendAsUser('planner', 'first');
    await openRequestQueue('plan v2');
    expect(await screen.waitForText(/plan v2[\s\S]*n reject/)).not.toContain('Seems to lack');
    screen.type(`n${ENTER}`);
    await screen.waitForTextToDisappear('needs you');

    await sendAsUser('planner', 'second');
    await openRequestQueue(
      /Changes from version 2: \+1 -1[\s\S]*-2\. Limit it to 5 tries[\s\S]*\+2\. Limit it to 3 tries/,
    );
    sandbox.installScript('editor', `printf 'Mind the\\ttabs.\\n' >> "$1"`);
    screen.type('e');
    await screen.waitForText('edited by you');
    screen.type(ESCAPE);
    await screen.waitForTextToDisappear('edited by you');
    await openRequestQueue(/\+Mind the +tabs/);
    screen.type('f');
    screen.type(`bilder${ENTER}`);
    await screen.waitForText('No pane is called @bilder');
    screen.type(`\x15builder, tester: start with the limit${ENTER}`);
    const frozen = `${REVISED}Mind the\ttabs.\n`;
    for (const agent of [builder, tester])
      expect(await agent.waitForInput('My note: start with the limit')).toContain(frozen);
    expect((await waitForEntry(() => listAnswers(planner), 3)).note).toContain(
      'handed it to @builder, @tester',
    );

    await sandbox.runHuddle(['down']);
    expect(await sandbox.runJson('plans')).toMatchObject([
      { version: 1, state: 'rejected', rejection: 'say more', approvedBy: null },
      { version: 2, state: 'rejected' },
      {
        id: 'r3',
        version: 3,
        state: 'forwarded',
        approvedBy: 'ada',
        edited: true,
        sentTo: [{ to: 'builder', state: 'delivered' }, { to: 'tester' }],
      },
    ]);
    expect((await sandbox.runHuddle(['plans', 'r3', '--text'])).stdout).toBe(frozen);
    expect((await sandbox.runHuddle(['plans', 'r2', '--diff'])).stdout).toContain('-Add a login.');
    expect((await sandbox.runHuddle(['plans'])).stdout).toMatch(
      /r3 +planner +3 +forwarded .* by ada, edited +builder \(delivered\)/,
    );
    expect(await sandbox.runHuddle(['plans', 'r9'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no plan r9'),
    });
  });

  test('raises no second request while it is unchanged', async () => {
    const { sandbox, screen, planner, sendAsUser, openRequestQueue } = await startScriptedTeam({
      planner: [
        {
          when: 'go',
          steps: [
            { call: 'plan.submit', args: { plan: PLAN } },
            createPlanStep(PLAN),
            createPlanStep(PLAN),
            createPlanStep(PLAN),
          ],
        },
      ],
      builder: [],
    });
    await sendAsUser('planner', 'go');
    await sandbox.waitForPaneState('planner', 'blocked');
    await sandbox.waitForRows('requests', (all) => all.length === 1 && all[0].plan.awaited);
    await openRequestQueue('Login page');
    screen.type(`ntoo slow${ENTER}`);
    expect((await waitForEntry(() => listAnswers(planner), 2)).note).toMatch(/unchanged.*too slow/);
    await screen.waitForText('repeats plan r1 unchanged');
    expect(await sandbox.runJson('requests')).toEqual([]);
    screen.typeAfterPrefix('f');
    await screen.waitForText('Forward to');
    screen.type(`builder${ENTER}`);
    expect((await waitForEntry(() => listAnswers(planner), 3)).verdict).toBe('forward');
    expect(await sandbox.runJson('plans')).toMatchObject([{ id: 'r1', state: 'forwarded' }]);
  });

  test('never tells an author that its own text is approved, when only an edit of it is', async () => {
    const submit = { call: 'plan.submit', args: { plan: PLAN } };
    const { sandbox, screen, planner, sendAsUser, openRequestQueue } = await startScriptedTeam({
      planner: [
        { when: 'my-own-step', steps: [submit] },
        { when: 'go', steps: [submit] },
      ],
    });
    sandbox.installScript('editor', 'echo my-own-step >> "$1"');
    await sendAsUser('planner', 'go');
    await openRequestQueue('Login page');
    screen.type('e');
    await screen.waitForText('edited by you');
    await waitUntil('y to approve', async () => {
      if (screen.hasText('p go to the pane')) screen.type('y');
      return (await sandbox.runJson('requests')).length === 0;
    });
    expect(await waitForEntry(() => listResults(planner), 2)).toContain('approved only their edit');
  });

  test('keeps an edit when its author is gone, and through a crash', async () => {
    const { sandbox, screen, builder, sendAsUser, openRequestQueue } = await startScriptedTeam({
      planner: [{ when: 'go', steps: [createPlanStep(PLAN)] }],
      builder: [],
    });
    sandbox.installScript('editor', 'echo my-own-step >> "$1"');
    await sendAsUser('planner', 'go');
    await openRequestQueue('Login page');
    screen.type('e');
    await screen.waitForText('edited by you');
    screen.type(ESCAPE);
    await screen.waitForTextToDisappear('edited by you');
    screen.type(ESCAPE);
    await sandbox.waitForPaneState('planner', 'idle');
    await sandbox.killServers();

    const again = sandbox.openHuddle([]);
    await again.waitForText('needs you');
    again.typeAfterPrefix('f');
    await again.waitForText(/my-own-step[\s\S]*Forward to/);
    again.type(`builder${ENTER}`);
    await builder.waitForInput(`${PLAN}my-own-step`);
  });

  test("is forwarded to the team's builder with one key, waits for its turn to end, and receives blockers", async () => {
    const createSubmitRule = (when) => ({
      when,
      steps: [{ call: 'plan.submit', args: { plan: `# ${when}\n\nBuild it.` } }],
    });
    const { sandbox, screen, planner, builder, checker, sendAsUser, openRequestQueue } =
      await startScriptedTeam(
        {
          planner: [{ when: 'Blocker' }, ...['plan-one', 'plan-two', 'plan-urgent'].map(createSubmitRule)],
          builder: [
            {
              when: 'plan-one',
              steps: [
                {
                  call: 'report.progress',
                  args: { done: 'the form', read: 'routes.ts', missing: 'the limit' },
                },
                { awaitFile: 'go-on' },
              ],
            },
            { when: 'get-stuck', steps: [{ call: 'report.blocker', args: { blocker: 'two user tables' } }] },
          ],
          checker: [
            {
              when: 'go',
              steps: [
                { call: 'report.blocker', args: { blocker: 'x' } },
                { call: 'plan.show', args: { id: 'r1' } },
              ],
            },
          ],
        },
        { settings: { planner: { forwardTo: ['builder'] }, checker: { readOnly: true } } },
      );
    await sendAsUser('planner', 'plan-one');
    expect(await waitForEntry(() => listResults(planner), 1)).toMatch(
      /not approved yet[\s\S]*lack: file paths/,
    );
    await sendAsUser('checker', 'go');
    await waitForEntry(() => listResults(checker), 2);
    expect(listResults(checker).join()).toMatch(/read-only.*no plan r1/);
    await openRequestQueue('approve and forward to @builder');
    screen.type('y');
    await screen.waitForText('done: the form');
    expect((await sandbox.runHuddle(['plans', 'r1'])).stdout).toMatch(
      /Done: the form\s+Read: routes.ts\s+Missing: the limit/,
    );

    await sendAsUser('planner', 'plan-two');
    await openRequestQueue('plan-two');
    screen.type('y');
    await sandbox.waitForMessageState('# plan-two', 'deferred', 'busy');
    await sendAsUser('planner', 'plan-urgent');
    await openRequestQueue('plan-urgent');
    screen.type(`Fbuilder${ENTER}`);
    await sandbox.waitForMessageState('# plan-urgent', 'deferred', "in the agent's queue");
    sandbox.writeFile('project/go-on');
    await sandbox.waitForMessageState('# plan-two', 'delivered');
    expect(builder.getInputs().map((text) => /# (plan-\w+)/.exec(text)[1])).toEqual([
      'plan-one',
      'plan-urgent',
      'plan-two',
    ]);

    await sendAsUser('builder', 'get-stuck');
    await planner.waitForInput('Blocker in plan r2, "plan-two": two user tables');
    await screen.waitForText(/builder.*· blocker/);
    await screen.sendFromComposer('@builder use accounts');
    await screen.waitForTextToDisappear(/builder.*· blocker/);
  });

  test("can be a pane's last reply", async () => {
    const { sandbox, screen, builder, sendAsUser } = await startScriptedTeam({
      thinker: [{ when: 'go', steps: [{ say: 'Rename the table.' }] }],
      builder: [],
    });
    screen.typeAfterPrefix('f');
    await screen.waitForText('no plan or reply to forward');
    await sendAsUser('thinker', 'go');
    await sandbox.waitForPaneText('thinker', 'Rename the table');
    await sandbox.waitForPaneState('thinker', 'idle');
    screen.typeAfterPrefix('f');
    await screen.waitForText(/last reply[\s\S]*Forward to/);
    screen.type(`\t${ENTER}`);
    expect(await builder.waitForInput('I approved this plan by thinker')).toContain('Rename the table.');
    expect(await sandbox.runJson('plans')).toMatchObject([{ pane: 'thinker', state: 'forwarded' }]);
  });
});
