import { expect, test } from 'vitest';
import { ENTER } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';
import { startAgent } from './support/start-agent';
import { claude } from './vendors/claude';
import { codex } from './vendors/codex';
import { gemini } from './vendors/gemini';

/** Starts an agent and opens the queue at the request that the model's `reply` raises. */
async function openRequest(vendor, options, kind, reply) {
  const context = await startAgent(vendor, options);
  context.model.replyTo('raise-it', reply);
  await context.screen.sendFromComposer('@agent raise-it');
  const request = await context.openRequestQueue(kind, '');
  return { ...context, request };
}

const openPlanRequest = (vendor, options) =>
  openRequest(vendor, { isPlanMode: true, ...options }, 'plan', { plan: '# Login\n\n1. Write it' });

const waitForMode = (sandbox, expected) =>
  sandbox.waitForRows('ls', ([{ mode }]) => (mode ?? null) === expected);

test("claude: a plan's digits are Claude Code's own, so 3 asks what to change", async () => {
  const { sandbox, agent, screen, request } = await openPlanRequest(claude);
  await sandbox.waitForPaneText(
    'agent',
    /1\. Yes, and use auto mode\s+2\. Yes, manually approve edits\s+3\. Tell Claude/,
  );
  expect(request.choices.map(({ label }) => label)).toEqual([
    'Yes, and use auto mode',
    'Yes, manually approve edits',
  ]);
  screen.type(`3add-tests${ENTER}`);
  expect((await agent.waitForInput('add-tests')).newText).toContain('rejected this plan');
  expect((await sandbox.waitForPaneState('agent', 'idle')).mode).toBe('plan mode');
});

test('claude: auto mode is not offered when it is disabled, and y grants the least', async () => {
  const settings = { disableAutoMode: 'disable', showClearContextOnPlanAccept: true };
  const { sandbox, agent, screen, request } = await openPlanRequest(claude, { settings });
  expect(request.choices).toMatchObject([
    { number: 2, label: 'Yes, auto-accept edits' },
    { number: 3, label: 'Yes, manually approve edits' },
  ]);
  expect(request.otherOptions).toMatchObject([
    { number: 1, action: 'pane' },
    { number: 4, action: 'reject' },
  ]);
  screen.type('y');
  await agent.waitForInput('approved your plan');
  await sandbox.waitForPaneText('agent', 'manual mode on');
});

test("claude: a permission's 2 grants what Claude Code's 2 names, and no mode beside it", async () => {
  const { sandbox, screen, waitUntilIdle } = await openRequest(
    claude,
    { requiresPermission: true },
    'permission',
    {
      shell: 'touch made',
    },
  );
  await sandbox.waitForPaneText(
    'agent',
    /2\. Yes, and always allow access[\s\S]*3\. Yes, and switch to auto mode/,
  );
  await screen.waitForText(/3\W+Yes, and switch to auto mode[\s\S]*4\W+No/);
  screen.type('2');
  await waitUntil('the command to run', () => sandbox.hasProjectFile('made'));
  await waitUntilIdle();
  await sandbox.waitForPaneText('agent', 'manual mode on');
});

test('claude: a forwarded plan shows as approved, and its author stays in plan mode', async () => {
  const { sandbox, agent, model, peer, screen, waitUntilIdle } = await openPlanRequest(claude);
  screen.type(`fpeer${ENTER}`);
  await peer.waitForInput('I approved this plan');
  const { newText } = await agent.waitForInput('Do not build it yourself');
  expect(newText).not.toMatch(/start coding|exited plan mode/i);
  await waitUntilIdle();
  await sandbox.waitForPaneText('agent', 'plan mode on');
  await waitForMode(sandbox, 'plan mode');
  const { input: paneText } = await sandbox.waitForPaneText('agent', /approved/i);
  expect(paneText).not.toMatch(/Error|Denied|Rejected/);

  model.replyTo('plan-again', { plan: '# Logout' });
  await sandbox.runHuddle(['send', '@agent plan-again']);
  await sandbox.waitForRows('requests', ([request]) => request?.title === 'Logout');
});

test("gemini: a plan's 1 is Gemini CLI's 1", async () => {
  const { sandbox, answerRequest } = await openPlanRequest(gemini);
  await sandbox.waitForPaneText('agent', /1\.\s+Yes, automatically accept edits/);
  await answerRequest('1');
  await waitForMode(sandbox, 'accept edits');
});

test.each([
  ['one line', 'touch made'],
  ['several lines', "printf 'a\nb' > made; touch $(echo other)"],
])("codex: a command of %s has the digits of Codex's own list", async (_, shell) => {
  const { sandbox, request } = await openRequest(codex, { requiresPermission: true }, 'permission', {
    shell,
  });
  const { input: paneText } = await sandbox.waitForPaneText('agent', /\d\. No, /);
  const paneOptions = [...paneText.matchAll(/(\d)\. (Yes|No), /g)];
  expect(
    [...request.choices, ...request.otherOptions].map(
      ({ number, label }) => `${number} ${label.split(',')[0]}`,
    ),
  ).toEqual(paneOptions.map(([, number, verdict]) => `${number} ${verdict}`));
});
