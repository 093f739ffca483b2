import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';
import { createRealAgent } from './support/real-agent';
import { VENDORS } from './vendors';

const STEPS = Array.from(
  { length: 300 },
  (_, index) => `${index + 1}. Change \`src/step-${index}.ts\` as agreed.`,
);
const PLAN = `# Login plan\n\n${STEPS.join('\n')}`;

const VENDOR_PAIRS = VENDORS.map((planner, index) => ({
  planner,
  builder: VENDORS[(index + 1) % VENDORS.length],
}));

test.each(VENDOR_PAIRS)(
  'a plan from $planner.kind is forwarded to $builder.kind, whose blocker is reported and counted as coordination',
  async (vendors) => {
    const sandbox = createSandbox();
    const planner = await createRealAgent(sandbox, vendors.planner, 'planner', { isPlanMode: true });
    const builder = await createRealAgent(sandbox, vendors.builder, 'builder');
    planner.model.replyTo('plan-the-login', { plan: PLAN });
    builder.model.replyTo(
      'I approved this plan',
      { huddle: 'report_progress', args: { done: 'the form' } },
      { huddle: 'report_blocker', args: { blocker: 'two user tables' } },
    );
    const screen = await sandbox.startAndAttach(planner.paneArgument, builder.paneArgument);
    await screen.sendFromComposer('@planner plan-the-login');
    await screen.waitForText('needs you: a plan');
    screen.typeAfterPrefix('f');
    await screen.waitForText(/Login plan[\s\S]*Forward to/);
    expect(builder.model.requests).toEqual([]);
    screen.type(`builder: mind the limit${ENTER}`);

    const { newText } = await builder.waitForInput('I approved this plan by planner');
    expect(newText).toContain('mind the limit');
    expect(STEPS.filter((step) => !newText.includes(step))).toEqual([]);
    await builder.waitForInput('Recorded with plan r1');
    await planner.waitForInput('two user tables');
    await planner.waitForInput('Do not build it yourself');
    await screen.waitForText(/builder.*· blocker/);
    expect(await sandbox.runJson('plans')).toMatchObject([
      { state: 'forwarded', sentTo: [{ to: 'builder', state: 'delivered', report: { kind: 'blocker' } }] },
    ]);
    expect((await sandbox.runJson('ls'))[0].mode).toMatch(/plan/);

    await sandbox.waitForPaneState('planner', 'idle');
    await sandbox.waitForPaneState('builder', 'idle');
    const getCoordinationTokens = async () =>
      (await sandbox.runJson('usage', '--by', 'thread')).reduce((sum, { input }) => sum + input, 0);
    const plannerInputTokens = planner.model.requests.reduce((sum, { usage }) => sum + usage.input, 0);
    await sandbox.waitForRows('usage', ([{ input }]) => input >= plannerInputTokens);
    const previousTokens = await getCoordinationTokens();
    builder.model.replyTo('ask-the-planner', {
      huddle: 'send',
      args: { to: 'planner', text: 'which-table' },
    });
    await screen.sendFromComposer('@builder ask-the-planner');
    const { usage } = await planner.waitForInput('which-table');
    await waitUntil(
      'the turn to count as coordination',
      async () => (await getCoordinationTokens()) === previousTokens + usage.input,
      async () => (await sandbox.runHuddle(['usage', '--by', 'thread'])).stdout,
    );
  },
);
