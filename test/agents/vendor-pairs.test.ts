import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { createRealAgent } from './support/real-agent';
import { VENDORS } from './vendors';

test.each(VENDORS)('$kind delivers to each of the four agents', async (vendor) => {
  const sandbox = createSandbox();
  const sender = await createRealAgent(sandbox, vendor, 'sender');
  const receivers = [];
  for (const other of VENDORS) receivers.push(await createRealAgent(sandbox, other, other.kind));
  await sandbox.startPanes(sender.paneArgument, ...receivers.map(({ paneArgument }) => paneArgument));
  const getMessageText = (name) => `from-${vendor.kind}-to-${name}`;
  sender.model.replyTo(
    'tell-everyone',
    ...receivers.map(({ name }) => ({ huddle: 'send', args: { to: name, text: getMessageText(name) } })),
  );

  await sandbox.runHuddle(['send', '@sender tell-everyone']);

  for (const { name, waitForInput, model } of receivers) {
    expect((await waitForInput(getMessageText(name))).newText).toContain('From your colleague sender');
    expect(await sandbox.waitForMessageState(getMessageText(name), 'delivered')).toMatchObject({
      from: 'sender',
      to: name,
    });
    expect(model.countOccurrences(`from-${vendor.kind}-to-`)).toBe(1);
  }
});
