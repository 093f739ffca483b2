import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';

test('after kill -9, an in-flight message has no receipt, queued ones are delivered, a permission request is withdrawn and a plan stays open', async () => {
  const sandbox = createSandbox();
  const createRequestRules = (kind) => [
    { when: 'go', steps: [{ ask: { kind, title: kind, text: `the ${kind}` } }] },
  ];
  const unresponsive = sandbox.createScriptedAgent('deaf', [{ when: 'never-taken', ignore: true }]);
  const [planner, builder] = [
    sandbox.createScriptedAgent('planner', createRequestRules('plan')),
    sandbox.createScriptedAgent('builder', createRequestRules('permission')),
  ];
  await sandbox.startPanes(unresponsive.paneArgument, planner.paneArgument, builder.paneArgument);
  await sandbox.runHuddle(['send', '@planner @builder go']);
  await sandbox.waitForRows('requests', (all) => all.length === 2);
  await sandbox.runHuddle(['send', '@deaf never-taken']);
  await sandbox.waitForPaneText('deaf', 'never-taken');
  await sandbox.runHuddle(['send', '@deaf still-waiting']);

  await sandbox.killServers();
  const screen = sandbox.openHuddle([]);
  await unresponsive.waitForInput('still-waiting');
  await sandbox.waitForMessageState('never-taken', 'undelivered', 'no receipt');
  expect(unresponsive.getInputs()).toHaveLength(1);
  expect(await sandbox.runJson('requests')).toMatchObject([{ kind: 'plan', text: 'the plan' }]);
  await screen.waitForText('1 needs you');
  screen.typeAfterPrefix('a');
  await screen.waitForText('the plan');
  screen.type(`fbuilder${ENTER}`);
  expect(await builder.waitForInput('I approved this plan')).toContain('the plan');
});

test('kill -9 in traffic loses no accepted message and delivers none twice', async () => {
  const sandbox = createSandbox();
  const receiver = sandbox.createScriptedAgent('receiver');
  const accepted = [];
  await sandbox.startPanes(receiver.paneArgument);
  for (let round = 0; round < 4; round++) {
    const sends = Array.from({ length: 6 }, async (_, index) => {
      const text = `«${round}.${index}»`;
      if ((await sandbox.runHuddle(['send', `@receiver ${text}`])).status === 0) accepted.push(text);
    });
    await sends[round];
    await sandbox.killServers();
    await Promise.all(sends);
    await sandbox.startPanes();
  }

  const messages = await sandbox.waitForRows(
    'messages',
    (all) => all.every(({ state }) => state !== 'deferred') && all,
  );
  expect(messages.map(({ text }) => text)).toEqual(expect.arrayContaining(accepted));
  expect(accepted.length).toBeGreaterThanOrEqual(4);
  for (const { text, state, reason } of messages) {
    const copyCount = receiver.getInputs().join().split(text).length - 1;
    if (state === 'delivered') expect(copyCount).toBe(1);
    else expect([reason, copyCount <= 1]).toEqual(['no receipt', true]);
  }
});
