import { expect, test } from 'vitest';
import { createSandbox, SHELL_PROMPT } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';
import { createBlockingTool, createRealAgent } from './support/real-agent';
import { claude, startModelProxy } from './vendors/claude';

const DOWN = '\x1b[B';
const PLAN = '# Login page\n\n1. Add **src/login.ts**\n\t- keep this tab\n2. Test a wrong password\n';

test('a real planner and a real builder work together in one screen', async () => {
  const sandbox = createSandbox();
  const planner = await createRealAgent(sandbox, claude, 'planner', { isUntrusted: true });
  const builder = await createRealAgent(sandbox, claude, 'builder');
  await startModelProxy(sandbox, planner, builder);
  const size = { cols: 80, rows: 24 };
  const screen = sandbox.openHuddle(
    ['up', 'planner=claude --permission-mode plan', 'builder=claude', 'shell=bash'],
    size,
  );

  // A first run shows the trust dialog. Messages are deferred until the user answers it.
  await screen.waitForText('planner');
  for (const name of ['planner', 'builder']) await sandbox.waitForPaneState(name, 'blocked');
  await sandbox.runHuddle(['send', '@planner early from a script']);
  await screen.sendFromComposer('@planner early from me');
  for (const text of ['early from a script', 'early from me'])
    await sandbox.waitForMessageState(text, 'deferred', 'dialog open');
  for (const [index, name] of ['planner', 'builder'].entries()) {
    const { input: dialogText } = await sandbox.waitForPaneText(name, 'Yes');
    expect(dialogText).not.toContain('early');
    screen.typeAfterPrefix(`${index + 1}`);
    screen.type(DOWN);
    await sandbox.waitForPaneText(name, /❯.*Yes/);
    screen.type(ENTER);
    await sandbox.waitForPaneState(name, 'idle');
  }
  for (const text of ['early from a script', 'early from me']) {
    await planner.waitForInput(text);
    await sandbox.waitForMessageState(text, 'delivered');
  }

  // 1. Three live panes, and typing goes to the focused one.
  await screen.waitForText(/planner.*idle/);
  await screen.waitForText(/builder.*idle/);
  screen.typeAfterPrefix('3');
  screen.type(`echo typed-$((6*7))${ENTER}`);
  await sandbox.waitForPaneText('shell', 'typed-42');

  // 2. The composer speaks as the user.
  planner.model.replyTo('plan the login page', { plan: PLAN });
  await screen.sendFromComposer('@planner plan the login page');
  const planRequest = await planner.waitForInput('plan the login page');
  expect(planRequest.newText).not.toMatch(/<pasted_content|Another Claude session|huddle-message/);

  // 3. The plan waits for the human.
  await screen.waitForText(/planner.*plan ready/);
  await screen.waitForText('1 needs you');
  expect(builder.model.requests).toEqual([]);

  // 4. It is forwarded exactly, in the user's voice.
  const build = createBlockingTool(sandbox, 'build');
  const blocker = { huddle: 'send', args: { to: 'planner', text: 'Blocked: which hash?' } };
  builder.model.replyTo('I approved this plan', build.reply, blocker);
  screen.typeAfterPrefix('a');
  await screen.waitForText(/@planner.*plan.*Login page/);
  await screen.waitForText('Add src/login.ts');
  screen.type(`fbuilder${ENTER}`);
  await screen.closeQueue();
  const { newText } = await builder.waitForInput(
    'I approved this plan by planner, and I want you to build it.',
  );
  expect(newText.replace(/^\d+\t/gm, '')).toContain(PLAN);
  expect(newText).not.toMatch(/<pasted_content|Another Claude session|huddle-message/);
  await planner.waitForInput(
    'handed it to @builder to build. Do not build it yourself. Stay in plan mode, and end your turn',
  );
  await sandbox.waitForMessageState('Login page', 'delivered');
  expect((await sandbox.waitForPaneState('planner', 'idle')).mode).toBe('plan mode');

  // 5. A blocker wakes the planner and leaves its draft alone. The answer arrives between tool calls.
  screen.typeAfterPrefix('1');
  screen.type('half a thought');
  await sandbox.waitForPaneText('planner', 'half a thought');
  const check = createBlockingTool(sandbox, 'check');
  const checking = waitUntil('the builder to check', check.hasStarted);
  builder.model.replyTo('to @planner: de', check.reply);
  planner.model.replyTo('Blocked: which hash?', {
    say: 'Easy.\n\n@builder Use argon2.',
    blockedUntil: checking,
  });
  build.finish();
  expect((await planner.waitForInput('Blocked: which hash?')).newText).toContain('not from the user');
  await sandbox.waitForMessageState('Use argon2.', 'deferred', "in the agent's queue");
  check.finish();
  expect((await builder.waitForInput('Use argon2.')).newText).toContain(check.result);
  await sandbox.waitForMessageState('Use argon2.', 'delivered');
  await sandbox.waitForPaneText('planner', /❯\shalf a thought/);
  expect(planner.model.countOccurrences('half a thought')).toBe(0);

  // 6. Undelivered and deferred messages are counted, with their reasons.
  await screen.sendFromComposer('@nobody hi');
  await screen.sendFromComposer('@shell hello');
  await screen.waitForText(/1 undelivered.*1 deferred.*0 declined/);
  screen.typeAfterPrefix('i');
  await screen.waitForText('deferred: held');
  screen.type(DOWN);
  await screen.waitForText(/no such pane.*@planner/);
  screen.type(ESCAPE);
  const { input: shellText } = await sandbox.waitForPaneText('shell', SHELL_PROMPT);
  expect(shellText).not.toContain('hello');

  // 7. The usage matches what the model API served.
  for (const { name, model } of [planner, builder]) {
    await sandbox.waitForPaneState(name, 'idle');
    const usageRow = await sandbox.waitForRows('usage', (rows) =>
      rows.find((row) => row.name === name && row.input === model.servedUsage.input),
    );
    expect(usageRow).toMatchObject(model.servedUsage);
    expect(usageRow.costUsd).toBeGreaterThan(0);
  }
  await screen.waitForText(/tok.*\$0\.\d+.*\d%/);

  // 8. Messages are delivered while detached, and the state is intact after reattaching.
  screen.typeAfterPrefix('d');
  await screen.exited;
  builder.model.replyTo('status please', { say: '@planner The page is built.' });
  await sandbox.runHuddle(['send', '@builder status please']);
  await planner.waitForInput('The page is built.');
  const reattached = sandbox.openHuddle([], size);
  for (const expectedText of [
    'half a thought',
    'typed-42',
    'The page is built.',
    /1 undelivered.*1 deferred/,
  ])
    await reattached.waitForText(expectedText);
});
