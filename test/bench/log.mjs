// Totals a large agent log in one pane, and times keys in another meanwhile. See docs/performance.md.
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { getMemoryMb, listProcessTree } from './processes.mjs';
import { ECHO_SCRIPT, measureEchoLatency } from './scenarios.mjs';
import { Session } from './session.mjs';
import { targets } from './targets.mjs';
import { createRandomPicker, generateWords } from './text.mjs';

const home = mkdtempSync(join(tmpdir(), 'bench-data-'));
const log = join(home, 'claude.jsonl');
const content = generateWords(createRandomPicker(1), 400);
let session;
process.on('exit', () => {
  session?.close();
  rmSync(home, { recursive: true, force: true });
});

let requestCount = 0;
let byteCount = 0;
function growLog(megabytes) {
  for (; byteCount < megabytes * 1e6; requestCount++) {
    const usage = { input_tokens: 3, output_tokens: 7 };
    const message = { id: `msg_${requestCount}`, model: 'claude-sonnet-4-5', content, usage };
    const rows = [
      { type: 'user', message: { content } },
      { type: 'assistant', requestId: `req_${requestCount}`, message },
    ];
    const text = rows.map((row) => `${JSON.stringify(row)}\n`).join('');
    appendFileSync(log, text);
    byteCount += text.length;
  }
}

console.log(
  '| Log, MB | Requests | Wall, s | Peak RSS, MB | Echo p50, p99, ms |\n| --- | --- | --- | --- | --- |',
);
for (const megabytes of [50, 500]) {
  growLog(megabytes);
  const huddle = [process.execPath, join(import.meta.dirname, '../../dist/cli.js')];
  const usageCommand = quote([...huddle, 'usage', '--agent', 'claude', '--json', log]);
  session = new Session({ launch: targets.huddle, home }, [
    ECHO_SCRIPT,
    `${usageCommand} >total; echo TOTALLED`,
  ]);
  await session.waitForMarkerInAllPanes('READY');
  const shellPid = Number(readFileSync(join(session.directory, 'pane1.pid'), 'utf8'));
  let peakRssMb = 0;
  const memorySampler = setInterval(() => {
    peakRssMb = Math.max(peakRssMb, getMemoryMb(listProcessTree(shellPid), 'Rss'));
  }, 100);
  const endTimePromise = session.waitForOutput('the total', () => session.getRowText(2).includes('TOTALLED'));
  const startTime = performance.now();
  session.startScripts();
  const echoes = Object.values(await measureEchoLatency(session, megabytes / 5));
  const seconds = ((await endTimePromise) - startTime) / 1000;
  clearInterval(memorySampler);
  const tokenCount = JSON.parse(readFileSync(join(session.directory, 'total'), 'utf8')).total;
  if (tokenCount !== requestCount * 10)
    throw new Error(`Expected ${requestCount * 10} tokens, but usage reported ${tokenCount}.`);
  const cells = [
    megabytes,
    requestCount,
    seconds.toFixed(1),
    peakRssMb.toFixed(0),
    echoes.map((ms) => ms.toFixed(1)).join(', '),
  ];
  console.log(`| ${cells.join(' | ')} |`);
  session.close();
  session = undefined;
}
process.exit(0);
