import { expect, test } from 'vitest';
import { ENTER } from '../support/user-terminal';
import { startScriptedTeam } from './support/scripted-team';

/** A rule that makes the agent send `text` to `recipient` when it receives "send RECIPIENT TEXT". */
const SEND_RULE = {
  when: 'send (?<recipient>[\\w-]+) (?<text>[\\w-]+)',
  steps: [{ call: 'message.tell', args: { to: '$recipient', text: '$text' } }],
};
const PLANNER_SETTINGS = { planner: { role: 'planner', forwardTo: ['builder'] } };

async function renameFocusedPane({ sandbox, screen }, name) {
  screen.typeAfterPrefix(',');
  await screen.waitForText('Rename');
  screen.type(`\x15${name}${ENTER}`);
  await sandbox.waitForPaneState(name, 'idle');
  await screen.waitForTextToDisappear('Rename');
}

async function closeFocusedPane({ sandbox, screen }, name) {
  screen.typeAfterPrefix('x');
  await screen.waitForText(`Close @${name}`);
  screen.type('y');
  await sandbox.waitForRows('ls', (panes) => !panes.some((pane) => pane.name === name));
}

async function openPane({ sandbox }, name) {
  const agent = sandbox.createScriptedAgent(`new-${name}`);
  await sandbox.startPanes(`${name}=${agent.command}`);
  return agent;
}

/** Proves that delivery to `name` has run since the last change, by sending a message from another sender. */
async function waitForDeliveryPass({ sandbox }, name) {
  expect(await sandbox.runJson('send', `@${name} probe`, '--wait')).toMatchObject([{ state: 'delivered' }]);
}

test("a planner's messages stay held when its builder is renamed, and its plans go to the new name", async () => {
  const submitPlanRule = { when: 'make a plan', steps: [{ call: 'plan.submit', args: { plan: '# Login' } }] };
  const team = await startScriptedTeam(
    { builder: [], planner: [SEND_RULE, submitPlanRule] },
    { settings: PLANNER_SETTINGS },
  );
  const { sandbox, screen, builder, sendAsUser } = team;
  await sendAsUser('planner', 'send builder before-rename');
  await sandbox.waitForMessageState('before-rename', 'deferred', 'held');

  await renameFocusedPane(team, 'maker');
  await sendAsUser('planner', 'send maker after-rename');
  await sandbox.waitForMessageState('after-rename', 'deferred', 'held');
  await sandbox.killServers();
  await sandbox.startPanes();
  await waitForDeliveryPass(team, 'maker');

  expect(await sandbox.runJson('messages', '--state', 'deferred')).toMatchObject([
    { to: 'maker', text: 'before-rename', reason: 'held: until @maker has an approved plan' },
    { to: 'maker', text: 'after-rename' },
  ]);
  expect(builder.getInputs().join()).not.toContain('-rename');
  await screen.exited;
  await sendAsUser('planner', 'make a plan');
  expect(await sandbox.waitForRows('requests', (all) => all.find(({ plan }) => plan))).toMatchObject({
    plan: { forwardTo: ['maker'] },
  });
});

test("a planner's message stays held when the planner is renamed and then closed", async () => {
  const team = await startScriptedTeam({ planner: [SEND_RULE], builder: [] }, { settings: PLANNER_SETTINGS });
  await team.sendAsUser('planner', 'send builder unapproved');
  await team.sandbox.waitForMessageState('unapproved', 'deferred', 'held');

  await renameFocusedPane(team, 'thinker');
  await closeFocusedPane(team, 'thinker');
  await waitForDeliveryPass(team, 'builder');

  expect(await team.sandbox.waitForMessageState('unapproved', 'deferred', 'held')).toMatchObject({
    from: 'thinker',
  });
  expect(team.builder.getInputs().join()).not.toContain('unapproved');
});

test('the hold also applies to a pane that replaces a closed builder', async () => {
  const team = await startScriptedTeam({ builder: [], planner: [SEND_RULE] }, { settings: PLANNER_SETTINGS });
  await closeFocusedPane(team, 'builder');
  await openPane(team, 'builder');

  await team.sendAsUser('planner', 'send builder unapproved');

  await team.sandbox.waitForMessageState(
    'unapproved',
    'deferred',
    'held: until @builder has an approved plan',
  );
});

test('talksTo follows a renamed pane, and excludes a new pane that takes the old name', async () => {
  const team = await startScriptedTeam(
    { reviewer: [], writer: [SEND_RULE] },
    { settings: { writer: { talksTo: ['reviewer'] } } },
  );
  await renameFocusedPane(team, 'editor');
  const newReviewer = await openPane(team, 'reviewer');

  await team.sendAsUser('writer', 'send editor allowed');
  await team.reviewer.waitForInput('allowed');
  await team.sendAsUser('writer', 'send reviewer forbidden');

  expect((await team.writer.waitForLogEntry('error')).error).toBe('@writer may only message @editor, @you.');
  expect(newReviewer.getInputs()).toEqual([]);
});

test("the answer to a closed pane's ask does not reach a new pane with its name", async () => {
  const askStep = { call: 'message.tell', args: { to: 'oracle', text: 'which port', kind: 'ask' } };
  const team = await startScriptedTeam({
    asker: [{ when: 'begin', steps: [askStep] }],
    oracle: [{ when: 'which port', steps: [{ awaitFile: 'answer-now' }, { say: 'port 8080' }] }],
  });
  await team.sendAsUser('asker', 'begin');
  await team.sandbox.waitForMessageState('which port', 'delivered');
  await closeFocusedPane(team, 'asker');
  const newAsker = await openPane(team, 'asker');

  team.sandbox.writeFile('project/answer-now');

  await team.sandbox.waitForMessageState('port 8080', 'undelivered', 'pane exited');
  expect(newAsker.getInputs()).toEqual([]);
});

test('a renamed sender is still one sender, and a new pane with its old name is another', async () => {
  const team = await startScriptedTeam(
    { first: [SEND_RULE], second: [SEND_RULE], holder: [] },
    { settings: { holder: { inbound: 'hold' } } },
  );
  const { sandbox, screen, first, second, sendAsUser } = team;
  const waitForResultCount = (agent, count) =>
    sandbox.waitForRows('ls', () => agent.readLogEntries().filter(({ result }) => result).length === count);
  await sendAsUser('first', 'send holder same-text');
  await waitForResultCount(first, 1);
  await renameFocusedPane(team, 'renamed');
  screen.typeAfterPrefix('2');
  await renameFocusedPane(team, 'first');

  await sendAsUser('renamed', 'send holder same-text');
  await sendAsUser('first', 'send holder same-text');
  await waitForResultCount(first, 2);
  await waitForResultCount(second, 1);

  expect(await sandbox.runJson('messages', '--state', 'deferred')).toMatchObject([
    { from: 'renamed', text: 'same-text' },
    { from: 'first', text: 'same-text' },
  ]);
});
