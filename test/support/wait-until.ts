import { setTimeout as delay } from 'node:timers/promises';
import { listProcesses } from '../../src/lib/processes';

/** Only ends a wait that will never succeed, so it is long enough for a loaded machine. */
const TIMEOUT_MS = 60_000;
const POLL_INTERVAL_MS = 20;

/** Resolves to the first truthy value of `predicate`. The timeout error includes `getDiagnostics()`. */
export async function waitUntil(description, predicate, getDiagnostics = () => '') {
  const deadline = performance.now() + TIMEOUT_MS;
  for (;;) {
    const startTime = performance.now();
    const value = await predicate();
    if (value) return value;
    if (performance.now() > deadline)
      throw new Error(
        `Timed out after ${TIMEOUT_MS} ms waiting for ${description}.\n${await getDiagnostics()}`,
      );
    // Sleeps at least as long as `predicate` ran, so that one which spawns a process uses at most half a core.
    await delay(Math.max(POLL_INTERVAL_MS, performance.now() - startTime));
  }
}

export function isAlive(pid) {
  return listProcesses([Number(pid)]).length > 0;
}

export function listDescendantPids(pid) {
  const processes = listProcesses();
  const listDescendants = (ancestor) =>
    processes
      .filter(({ parent }) => parent === ancestor)
      .flatMap((child) => [child.pid, ...listDescendants(child.pid)]);
  return listDescendants(pid);
}
