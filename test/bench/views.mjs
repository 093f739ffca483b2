// Times the list views through the real screen, each on a small and a large input. See docs/performance.md.
// node test/bench/views.mjs [inbox] [tasks] [claims] [changes]
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { getPercentile } from './scenarios.mjs';
import { Session } from './session.mjs';
import { changes, claims, HUDDLE, messages, tasks } from './views-data.mjs';

const ROUNDS = 3;
const KEYS = 4;
const PREFIX = '\x11';
const ESCAPE = '\x1b[27u';
const REST_MS = 100;

/** `open` is the view's key, and `row(n)` what the screen shows once the selection is n rows down. */
const VIEWS = {
  inbox: {
    sizes: [100, 100_000],
    seed: messages,
    open: 'i',
    row: (n, size) => {
      const id = size === 100 ? size - n : size - 100 * n;
      return new RegExp(`❯ .* m${id} [^]*m${id} from`);
    },
    async more({ time, type }) {
      await type('/needle');
      await time('search', '\r', /m5 from/);
      await time('a key after that', 'j', /m4 from/);
    },
  },
  tasks: { sizes: [10, 1000], seed: tasks, open: 't', row: (n) => new RegExp(`❯ t${n + 1} `) },
  claims: { sizes: [10, 2000], seed: claims, open: 'v', row: (n) => new RegExp(`❯ c${n + 1} `) },
  changes: {
    sizes: [10, 5000],
    seed: changes,
    open: 'g',
    row: (n) => new RegExp(`❯ M \\S+file${n + 1001}[^]*'new ${n + 1}'`),
    async more({ time, type }) {
      await time('merge preview', 'm', /Merge work into main/);
      await type('n');
    },
  },
};

function start(view, size) {
  const home = mkdtempSync(join(tmpdir(), 'bench-data-'));
  const place = {
    project: join(home, 'project'),
    env: { PATH: '/usr/local/bin:/usr/bin:/bin', HOME: home, HUDDLE_HOME: join(home, 'huddle') },
  };
  mkdirSync(place.project);
  const settings = view.seed(place, size);
  function launch([run]) {
    const team = join(home, 'team.yaml');
    writeFileSync(team, JSON.stringify({ panes: { pane: { run, cwd: place.project, ...settings } } }));
    const argv = ['sh', '-c', 'cd "$0" && exec "$@"', place.project, ...HUDDLE, 'up', '--team', team];
    return { argv, env: place.env };
  }
  const session = new Session({ launch, home }, ['']);
  function close() {
    process.off('exit', close);
    session.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  process.on('exit', close);
  return { session, place, close };
}

async function measure(view, size) {
  const { session, place, close } = start(view, size);
  const samples = {};
  const shown = (wanted) => session.waitForOutput(wanted, () => wanted.test(session.rows.join('\n')));
  async function type(keys) {
    session.type(keys);
    await sleep(REST_MS);
  }
  async function time(what, keys, wanted) {
    const arrival = shown(wanted);
    const began = performance.now();
    session.type(keys);
    const took = (await arrival) - began;
    samples[what] = [...(samples[what] ?? []), Math.round(took)];
    await sleep(REST_MS);
  }
  const options = { cwd: place.project, env: place.env };
  const send = () =>
    promisify(execFile)(HUDDLE[0], [...HUDDLE.slice(1), 'send', `@pane ${Math.random()}`], options);

  await shown(/READY-0/);
  await sleep(1000);
  for (let round = 0; round < ROUNDS; round++) {
    await type(PREFIX);
    await time('open', view.open, view.row(0, size));
    for (let key = 1; key <= KEYS; key++) await time('a key', 'j', view.row(key, size));
    await view.more?.({ time, type });
    await type(ESCAPE);
  }
  // Any change in the workspace has the open view read its data again.
  await time('open', PREFIX + view.open, view.row(0, size));
  for (let key = 1; key <= KEYS; key++) {
    await send();
    await time('a key beside traffic', 'j', view.row(key, size));
  }
  close();
  return samples;
}

const cell = (times) => `${getPercentile(times, 0.5)} (${Math.max(...times)})`;
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(VIEWS);
console.log('| View, sizes | Measure | Small: median (worst), ms | Large |\n| --- | --- | --- | --- |');
for (const name of chosen) {
  const view = VIEWS[name];
  const [small, large] = [await measure(view, view.sizes[0]), await measure(view, view.sizes[1])];
  for (const what of Object.keys(small))
    console.log(
      `| ${name}, ${view.sizes.join(' and ')} | ${what} | ${cell(small[what])} | ${cell(large[what])} |`,
    );
}
process.exit(0);
