// CPU time, memory and parent-child relations of processes, from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';

const MS_PER_TICK = 10;

/** Returns `fallback` if `operation` throws, since a process can exit at any moment. */
function tryOrDefault(fallback, operation) {
  try {
    return operation();
  } catch {
    return fallback;
  }
}

const readProcFile = (path) => tryOrDefault('', () => readFileSync(`/proc/${path}`, 'latin1'));
const listThreadPaths = (pid) =>
  tryOrDefault([], () => readdirSync(`/proc/${pid}/task`)).map((id) => `${pid}/task/${id}`);
const sumBy = (items, getValue) => items.reduce((sum, item) => sum + (getValue(item) || 0), 0);

export function readProcessStat(pid) {
  const fields = /\) (.*)/
    .exec(readProcFile(`${pid}/stat`))?.[1]
    .split(' ')
    .map(Number);
  return fields && { parent: fields[1], ticks: sumBy(fields.slice(11, 15), Number), startTicks: fields[19] };
}

/** `pid` and its descendants, without the subtrees of the pids in `excluded`. */
export function listProcessTree(pid, excluded = []) {
  if (excluded.includes(pid)) return [];
  const children = listThreadPaths(pid).flatMap((task) =>
    readProcFile(`${task}/children`).split(' ').filter(Boolean),
  );
  return [pid, ...children.flatMap((child) => listProcessTree(Number(child), excluded))];
}

/** Returns a function that gives the CPU time that `pids` have used since this call, in milliseconds. */
export function startCpuClock(pids) {
  const getLiveThreadMs = () =>
    sumBy(pids.flatMap(listThreadPaths), (task) => readProcFile(`${task}/schedstat`).split(' ')[0] / 1e6);
  const getAllThreadMs = () => sumBy(pids, (pid) => readProcessStat(pid)?.ticks * MS_PER_TICK);
  const [initialLiveMs, initialAllMs] = [getLiveThreadMs(), getAllThreadMs()];
  // The tick count includes exited threads but is coarse, so its rounding error is subtracted.
  return () =>
    Math.max(
      getLiveThreadMs() - initialLiveMs,
      getAllThreadMs() - initialAllMs - 2 * MS_PER_TICK * pids.length,
    );
}

/** `fieldName` is a field of smaps_rollup, such as Pss. */
export function getMemoryMb(pids, fieldName) {
  return sumBy(
    pids,
    (pid) => new RegExp(`^${fieldName}: +(\\d+)`, 'm').exec(readProcFile(`${pid}/smaps_rollup`))?.[1] / 1024,
  );
}

export function killProcesses(pids) {
  for (const pid of pids) tryOrDefault(undefined, () => process.kill(pid, 'SIGKILL'));
}
