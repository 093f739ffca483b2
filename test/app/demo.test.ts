import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';

test.each([
  [80, 24],
  [200, 50],
])('the demo guides a user through every message state at %ix%i', async (cols, rows) => {
  const sandbox = createSandbox();
  const screen = sandbox.openHuddle(['demo'], { cols, rows });
  await screen.waitForText('Demo: 1/5');
  await screen.waitForText(/Scripted agent[\s\S]*Scripted agent/);
  screen.typeAfterPrefix('m@planner plan the login page');
  await screen.waitForText(/@planner plan the login page\s+│/);
  screen.type(ENTER);
  await screen.waitForText('a plan needs you');
  screen.typeAfterPrefix('a');
  await screen.waitForText('Let people sign in');
  screen.type('fbuilder');
  await screen.waitForText('Forward to builder');
  screen.type(ENTER);
  await screen.waitForText('1 declined');
  await screen.waitForText('Demo: 3/5');
  await screen.sendFromComposer('@nobody hi');
  await screen.waitForText('Demo: 4/5');
  await screen.sendFromComposer('@shell hi');
  await screen.waitForText('Demo: 5/5');
  await screen.waitForStatusBar(/1 undelivered.*1 deferred.*1 declined/);
  screen.typeAfterPrefix('i');
  await screen.waitForText('each state has its reason');
  for (const state of ['✓ delivered', '◷ deferred', '⊘ declined', '✕ undelivered'])
    await screen.waitForText(state);
  screen.type(ESCAPE);
  await screen.waitForText('that is all');
  screen.typeAfterPrefix('q');
  await screen.waitForText('Quit huddle?');
  screen.type('y');
  expect(await screen.exited).toBe(0);
});
