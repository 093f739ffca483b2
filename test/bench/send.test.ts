import { readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ServerClient } from '../../src/cli/client/server-client';
import { connectToServer } from '../../src/ipc/handshake';
import { createRealAgent } from '../agents/support/real-agent';
import { claude } from '../agents/vendors/claude';
import { createSandbox } from '../support/sandbox';
import { waitUntil } from '../support/wait-until';

/** Fewer than Claude Code's inbox accepts in one burst. */
const SEND_COUNT = 21;

const formatMedian = (values) => values.toSorted((a, b) => a - b)[values.length >> 1].toFixed(1);

test('latency from a send to the model API, for an idle Claude Code', async () => {
  const sandbox = createSandbox();
  const [bare, hosted] = [
    await createRealAgent(sandbox, claude, 'bare'),
    await createRealAgent(sandbox, claude, 'hosted'),
  ];
  const terminal = sandbox.openTerminal(['sh', '-c', bare.command]);
  await terminal.waitForText('❯');
  const socketDirectory = join(sandbox.env.XDG_RUNTIME_DIR, 'cc-socks');
  const inboxPath = join(socketDirectory, readdirSync(socketDirectory)[0]);
  await sandbox.startPanes(hosted.paneArgument);
  await sandbox.openHuddle([]).waitForText('idle');
  const socketPath = join(sandbox.listServers()[0].socketFolder, 'socket');
  const client = new ServerClient(socketPath, await connectToServer(socketPath, { purpose: 'rpc' }));

  async function measureLatency({ model }, text, send) {
    const startTime = performance.now();
    await send();
    return (await model.waitForInput(text)).at - startTime;
  }
  const latencies = { bare: [], hosted: [] };
  for (let round = 0; round < SEND_COUNT; round++) {
    const text = `ping-${round}-end`;
    const line = `${JSON.stringify({ type: 'user', message: { role: 'user', content: text } })}\n`;
    latencies.bare.push(await measureLatency(bare, text, () => connect(inboxPath).end(line)));
    await waitUntil('the bare agent to be idle', () => terminal.hasText(new RegExp(`${text}[^]*done`)));
    latencies.hosted.push(
      await measureLatency(hosted, text, () => client.call('message.send', { line: `@hosted ${text}` })),
    );
    await sandbox.waitForMessageState(text, 'delivered');
    await sandbox.waitForPaneState('hosted', 'idle');
  }
  client.close();
  expect(hosted.model.countOccurrences('-end')).toBe(SEND_COUNT);
  console.log(
    `p50 of ${SEND_COUNT}: bare inbox ${formatMedian(latencies.bare)} ms, through huddle ${formatMedian(latencies.hosted)} ms`,
  );
});
