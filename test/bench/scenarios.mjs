// A scenario is the panes' scripts, and a function that measures a session running them.
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from 'shell-quote';
import { getMemoryMb, startCpuClock } from './processes.mjs';
import { SIZE } from './session.mjs';
import { createRandomPicker, generateText, LINE_GENERATORS } from './text.mjs';

const KEYS_PER_LINE = 40;
export const ECHO_SCRIPT = 'stty raw -echo; cat';

export function getPercentile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.ceil(fraction * values.length) - 1];
}

/** Types into the first pane at random intervals, and times each key until its cell shows it. */
export async function measureEchoLatency(session, keys) {
  const row = session.rows.findIndex((line) => line.includes('READY-0.')) + 1;
  const left = session.getRowText(row - 1).indexOf('READY-0.');
  const pickRandom = createRandomPicker(2);
  const latencies = [];
  await sleep(500);
  for (let count = 0; count < keys; count++) {
    const col = left + (count % KEYS_PER_LINE);
    const key = String.fromCharCode(0x61 + (count % 26));
    if (col === left) session.type('\r');
    await sleep(15 + pickRandom(20));
    const arrival = session.waitForOutput(
      `key ${count}`,
      () => session.getRowText(row, col, col + 1) === key,
    );
    const typedAt = performance.now();
    session.type(key);
    latencies.push((await arrival) - typedAt);
  }
  return { 'p50, ms': getPercentile(latencies, 0.5), 'p99, ms': getPercentile(latencies, 0.99) };
}

async function measureCpuPercent(session, seconds) {
  const cpu = startCpuClock(session.pids);
  await sleep(seconds * 1000);
  return cpu() / (seconds * 10);
}

export function createScenarios({ dataDirectory, megabytes, keys, seconds }) {
  const createCatCommand = (kind, size) => {
    const file = join(dataDirectory, `${kind}-${size}`);
    if (!existsSync(file)) writeFileSync(file, generateText(kind, size));
    return quote(['cat', file]);
  };

  const createThroughputScenario = (kind) => ({
    createScripts: () =>
      Array(4).fill(`${createCatCommand(kind, megabytes)} && printf '\\033[m\\nDONE-%s.\\n' $PANE`),
    async measure(session) {
      const cpu = startCpuClock(session.pids);
      const startTime = performance.now();
      session.startScripts();
      const endTime = await session.waitForMarkerInAllPanes('DONE');
      return {
        'wall, s': (endTime - startTime) / 1000,
        'CPU, s': cpu() / 1000,
        'PSS after, MB': getMemoryMb(session.pids, 'Pss'),
      };
    },
  });

  return {
    ...Object.fromEntries(Object.keys(LINE_GENERATORS).map((kind) => [kind, createThroughputScenario(kind)])),

    flood: {
      // Each consumed megabyte appends one byte to `tally`, so starvation of the flooding panes is measurable.
      createScripts: () => [
        ECHO_SCRIPT,
        ...Array(3).fill(`while ${createCatCommand('plain', 1)}; do echo >>tally; done`),
      ],
      async measure(session) {
        const startTime = performance.now();
        session.startScripts();
        const echoes = await measureEchoLatency(session, keys);
        const consumedMegabytes = statSync(join(session.directory, 'tally')).size;
        return { ...echoes, 'taken, MB/s': (consumedMegabytes * 1000) / (performance.now() - startTime) };
      },
    },

    echo: {
      createScripts: () => [ECHO_SCRIPT, '', '', ''],
      measure(session) {
        session.startScripts();
        return measureEchoLatency(session, keys);
      },
    },

    agents: {
      createScripts: () =>
        Array(9).fill(`${quote([process.execPath, join(import.meta.dirname, 'agent.mjs')])} $PANE`),
      async measure(session) {
        session.startScripts();
        await sleep(3000);
        // The first pane's frames are counted, so that dropped frames are measurable.
        const frames = new Set();
        session.on('shown', () => {
          for (let row = 0; row < SIZE.rows / 3; row++)
            frames.add(/frame (\d+) /.exec(session.getRowText(row, 0, 40))?.[1]);
        });
        const initialByteCount = session.bytesReceived;
        const cpu = await measureCpuPercent(session, seconds);
        frames.delete(undefined);
        return {
          'CPU, %': cpu,
          'sent, kB/s': (session.bytesReceived - initialByteCount) / 1000 / seconds,
          'frames shown a second': frames.size / seconds,
        };
      },
    },

    idle: {
      createScripts: () => Array(4).fill(''),
      measure: async (session, readyAt) => ({
        'first frame, ms': readyAt - session.launchedAt,
        'CPU, %': await measureCpuPercent(session, seconds),
        'PSS, MB': getMemoryMb(session.pids, 'Pss'),
        'RSS, MB': getMemoryMb(session.pids, 'Rss'),
      }),
    },
  };
}
