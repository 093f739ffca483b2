import { test } from 'vitest';
import { startAgent } from './support/start-agent';
import { VENDORS } from './vendors';

test.each(VENDORS)("$kind shows a colleague's text on the first row of its message", async (vendor) => {
  const { sandbox, send } = await startAgent(vendor);

  await send('tests fail on main\nSee the log.');

  await sandbox.waitForMessageState('tests fail on main', 'delivered');
  await sandbox.waitForPaneText('agent', /<huddle-message>tests fail/);
});
