// Measures huddle beside other multiplexers, and prints a Markdown table. See docs/performance.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command, Option } from 'commander';
import { createScenarios, getPercentile } from './scenarios.mjs';
import { Session } from './session.mjs';
import { targets } from './targets.mjs';

const command = new Command('bench')
  .argument('[targets...]', 'huddle, tmux or zellij, each with an optional =PATH', ['huddle', 'tmux'])
  .addOption(new Option('--only <scenarios...>').choices(Object.keys(createScenarios({}))))
  .option('--runs <count>', 'repeats, of which the median is shown', Number, 3)
  .option('--megabytes <count>', 'what each pane prints', Number, 20)
  .option('--keys <count>', 'key presses for each echo figure', Number, 500)
  .option('--seconds <count>', 'how long a steady state is watched', Number, 5)
  .parse();
const options = command.opts();

const dataDirectory = mkdtempSync(join(tmpdir(), 'bench-data-'));
const scenarios = createScenarios({ ...options, dataDirectory });
let session;
process.on('exit', () => {
  session?.close();
  rmSync(dataDirectory, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const selectedTargets = command.processedArgs[0].map((spec) => {
  const [name, path] = spec.split('=');
  if (!(name in targets)) command.error(`Unknown target "${name}".`);
  return {
    name,
    launch: targets[name],
    bin: path && resolve(path),
    home: mkdtempSync(join(dataDirectory, 'home-')),
  };
});

async function runScenario(target, { createScripts, measure }) {
  session = new Session(target, createScripts());
  const readyAt = await session.waitForMarkerInAllPanes('READY');
  await sleep(1000);
  const metrics = await measure(session, readyAt);
  session.close();
  session = undefined;
  await sleep(200);
  return metrics;
}

const roundToPrecision = (value) => Number(value.toPrecision(3));

function formatSamples(values) {
  const [low, median, high] = [Math.min(...values), getPercentile(values, 0.5), Math.max(...values)].map(
    roundToPrecision,
  );
  return values.length > 1 ? `${median} (${low}-${high})` : median;
}

const loadBefore = loadavg()[0];
// A first start that is not measured fills the caches. zellij stores its terminal's answers only at a key.
for (const target of selectedTargets)
  await runScenario(target, { ...scenarios.idle, measure: (session) => session.type(' ') && sleep(1000) });

/** Samples by metric, then by target. Targets are interleaved, so that noise affects all equally. */
const samples = {};
for (let round = 0; round < options.runs; round++) {
  for (const name of options.only ?? Object.keys(scenarios)) {
    for (const [index, target] of selectedTargets.entries()) {
      const metrics = await runScenario(target, scenarios[name]);
      console.error(name, target.name, ...Object.values(metrics).map(roundToPrecision));
      for (const [metricName, value] of Object.entries(metrics)) {
        samples[`${name}: ${metricName}`] ??= selectedTargets.map(() => []);
        samples[`${name}: ${metricName}`][index].push(value);
      }
    }
  }
}

const header = ['Median (range)', ...selectedTargets.map(({ name }) => name)];
const rows = Object.entries(samples).map(([metricName, byTarget]) => [
  metricName,
  ...byTarget.map(formatSamples),
]);
for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
console.log(
  `\n${availableParallelism()} x ${cpus()[0].model}, Node ${process.version}, load ${loadBefore} before the run`,
);
