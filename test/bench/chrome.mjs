// Times keys and resizes through the real screen, beside 32 full histories. See docs/performance.md.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from 'shell-quote';
import { getPercentile } from './scenarios.mjs';
import { Session, SIZE } from './session.mjs';
import { targets } from './targets.mjs';
import { generateText } from './text.mjs';

const PANES = 32;
const ROUNDS = 5;
const PREFIX = '\x11';
const ESCAPE = '\x1b[27u';

const home = mkdtempSync(join(tmpdir(), 'bench-data-'));
writeFileSync(join(home, 'output'), generateText('plain', 1));
const script = `${quote(['cat', join(home, 'output')])}; echo needle-$PANE; : >"$0.done"`;
const session = new Session({ launch: targets.huddle, home }, Array(PANES).fill(script));
process.on('exit', () => {
  session.close();
  rmSync(home, { recursive: true, force: true });
});

async function allPanesWrite(suffix) {
  for (let pane = 0; pane < PANES; pane++)
    while (!existsSync(join(session.directory, `pane${pane}.${suffix}`))) await sleep(50);
  await sleep(1000);
}

const shows = (generateWords) => () => session.rows.some((row) => row.includes(generateWords));
const samples = {};

async function time(what, act, isShown) {
  const arrival = session.waitForOutput(what, isShown);
  const start = performance.now();
  act();
  samples[what] = [...(samples[what] ?? []), Math.round((await arrival) - start)];
  await sleep(150);
}

async function type(keys) {
  session.type(keys);
  await sleep(150);
}

await allPanesWrite('pid');
session.startScripts();
await allPanesWrite('done');
for (let round = 0; round < ROUNDS; round++) {
  await type(PREFIX);
  await time('Open the help', () => session.type('?'), shows('Keys: press'));
  await type(ESCAPE);
  await type(`${PREFIX}/\t`);
  await time('Search all panes', () => session.type('\x1b[200~needle\x1b[201~'), shows(`${PANES} found`));
  await type(ESCAPE);
}
for (let round = 0; round < ROUNDS; round++) {
  const size = { ...SIZE, cols: SIZE.cols - 10 * (round + 1) };
  const hasCorner = () => /[╮┓]/.test(session.getRowText(0, size.cols - 1, size.cols));
  await time('Resize the window', () => session.resize(size), hasCorner);
}

console.log('| Measure | Each try, ms | Median, ms |\n| --- | --- | --- |');
for (const [what, times] of Object.entries(samples))
  console.log(`| ${what} | ${times.join(', ')} | ${getPercentile(times, 0.5)} |`);
process.exit(0);
