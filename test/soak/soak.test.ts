// Linux only: it reads the server's memory and descriptors from /proc.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSandbox, ROOT } from '../support/sandbox';
import { isAlive, listDescendantPids, waitUntil } from '../support/wait-until';

const DURATION_MINUTES = Number(process.env.SOAK_MINUTES ?? 10);
const KILL_COUNT = Number(process.env.SOAK_KILLS ?? 100);

const sampleIntegers = (count, max) => fc.sample(fc.noBias(fc.nat(max)), { seed: 8, numRuns: count });
const getMedian = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function readResourceUsage(pid) {
  const kilobytes = /RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
  return { megabytes: Math.round(kilobytes / 1024), descriptors: readdirSync(`/proc/${pid}/fd`).length };
}

/** A message is `delivered` only if its model received it, and no model received one twice. */
function expectAccurateStates(messages, agents) {
  const copyCounts = new Map();
  for (const [text] of agents.flatMap((agent) => [...agent.getInputs().join().matchAll(/«.*?»/g)])) {
    copyCounts.set(text, (copyCounts.get(text) ?? 0) + 1);
  }
  expect([...copyCounts].filter(([, count]) => count > 1)).toEqual([]);
  expect(messages.filter(({ text, state }) => state === 'delivered' && !copyCounts.has(text))).toEqual([]);
}

test(`32 panes sustain ${DURATION_MINUTES} minutes of floods, messages, resizes and attaching with constant memory`, async () => {
  const sandbox = createSandbox();
  const agents = Array.from({ length: 8 }, (_, index) => sandbox.createScriptedAgent(`agent${index}`));
  // Fills the scrollback first, since its growth would look like a leak.
  sandbox.installScript(
    'huddle-scripted-agent',
    `seq -f '%g lines from earlier in the day' 10000; exec node '${join(ROOT, 'dist/scripted-agent.js')}' "$@"`,
  );
  const flood = sandbox.installScript(
    'flood',
    'while :; do seq -f "\x1b[3$1m%g lines of a build log, long enough to wrap in a tile\x1b[m" 4000; sleep 1; done',
  );
  await sandbox.startPanes(
    ...agents.map(({ paneArgument }) => paneArgument),
    ...Array.from({ length: 22 }, (_, index) => `flood${index}=${flood} ${index % 8}`),
    `noise=${sandbox.installScript('noise', 'stty raw -echo; cat >/dev/null <&2 & while :; do head -c 200000 /dev/urandom; sleep 1; done')}`,
    `endless=${sandbox.installScript('endless', `printf '\\033]0;'; while :; do head -c 1000000 /dev/zero | tr '\\0' x; sleep 1; done`)}`,
  );
  const [{ pid }] = sandbox.listServers();
  const stalledClient = sandbox.openHuddle([]);
  await stalledClient.waitForText('undelivered');
  stalledClient.pty.pause();

  const randomIntegers = await sampleIntegers(997, 1000);
  const samples = [];
  const deadline = performance.now() + DURATION_MINUTES * 60_000;
  for (let round = 0; performance.now() < deadline; round++) {
    const randomInteger = randomIntegers[round % randomIntegers.length];
    const screen = sandbox.openHuddle([], {
      cols: 120 + (randomInteger % 100),
      rows: 30 + (randomInteger % 30),
    });
    await screen.waitForText('undelivered');
    screen.resize(100 + (randomInteger % 77), 30 + (randomInteger % 23));
    screen.typeAfterPrefix(`${1 + (randomInteger % 9)}`);
    const sent = await sandbox.runJson('send', `@agent${randomInteger % 8} «${round}»`, '--wait');
    expect(sent).toMatchObject([{ state: 'delivered' }]);
    screen.typeAfterPrefix('i');
    await screen.waitForText(`from script to @agent${randomInteger % 8}`);
    await screen.close();
    samples.push(readResourceUsage(pid));
  }

  // The heap grows to its steady size during the first half, so only the last two quarters are compared.
  const getQuarterMedian = (index, field) =>
    getMedian(
      samples
        .slice((samples.length * index) / 4, (samples.length * (index + 1)) / 4)
        .map((sample) => sample[field]),
    );
  const listQuarterMedians = (field) => [0, 1, 2, 3].map((index) => getQuarterMedian(index, field));
  console.log(
    `${samples.length} rounds. By quarter, MB: ${listQuarterMedians('megabytes')}; descriptors: ${listQuarterMedians('descriptors')}`,
  );
  expect(getQuarterMedian(3, 'megabytes')).toBeLessThan(getQuarterMedian(2, 'megabytes') * 1.1);
  expect(getQuarterMedian(3, 'descriptors')).toBeLessThanOrEqual(getQuarterMedian(0, 'descriptors') + 2);
  expect((await sandbox.runJson('ls')).filter(({ state }) => state === 'exited')).toEqual([]);
  expectAccurateStates(await sandbox.runJson('messages'), agents);
  stalledClient.pty.resume();
  const descendantPids = listDescendantPids(pid);
  await sandbox.runHuddle(['down']);
  await waitUntil('every process to exit', () => !descendantPids.some(isAlive));
});

test(`${KILL_COUNT} kills of the server under load lose nothing that was accepted, and deliver nothing twice`, async () => {
  const sandbox = createSandbox();
  const agents = ['a', 'b'].map((name) => sandbox.createScriptedAgent(name));
  const accepted = [];
  await sandbox.startPanes(...agents.map(({ paneArgument }) => paneArgument));
  for (const [round, sendIndex] of (await sampleIntegers(KILL_COUNT, 7)).entries()) {
    const descendantPids = listDescendantPids(sandbox.listServers()[0].pid);
    const sends = Array.from({ length: 8 }, async (_, index) => {
      const text = `«${round}.${index}»`;
      if ((await sandbox.runHuddle(['send', `@${'ab'[index % 2]} ${text}`])).status === 0)
        accepted.push(text);
    });
    await sends[sendIndex];
    await sandbox.killServers();
    await Promise.all(sends);
    await waitUntil('the agents to exit', () => !descendantPids.some(isAlive));
    await sandbox.startPanes();
  }
  const messages = await sandbox.waitForRows(
    'messages',
    (all) => all.every(({ state }) => state !== 'deferred') && all,
  );
  const unconfirmedMessages = messages.filter(({ state }) => state !== 'delivered');
  console.log(
    `${accepted.length} accepted, ${messages.length} stored, ${unconfirmedMessages.length} with no receipt`,
  );
  expect(messages.map(({ text }) => text)).toEqual(expect.arrayContaining(accepted));
  expect(unconfirmedMessages.filter(({ reason }) => reason !== 'no receipt')).toEqual([]);
  expectAccurateStates(messages, agents);
});
