import { setTimeout as sleep } from 'node:timers/promises';
import { listProcesses, type ProcessInfo } from '../../lib/processes';

/** Long enough for an agent to save its conversation. */
const KILL_GRACE_MS = 2000;
const POLL_INTERVAL_MS = 20;
/** A process in uninterruptible sleep outlives even SIGKILL, so the wait is bounded. */
const TERMINATE_TIMEOUT_MS = KILL_GRACE_MS + 1000;

/** The members of `sessions` and their descendants. Sessions that those have started are added to the set. */
function listSessionMembers(processes: readonly ProcessInfo[], sessions: Set<number>): number[] {
  const found = new Set<number>();
  for (let previousSize = -1; previousSize < found.size;) {
    previousSize = found.size;
    for (const { pid, parent, session } of processes) {
      if (!sessions.has(session) && !found.has(parent)) continue;
      found.add(pid);
      sessions.add(session);
    }
  }
  return [...found];
}

export function hasSessionMembers(session: number): boolean {
  return listProcesses().some((entry) => entry.session === session);
}

function sendSignal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It ended meanwhile, or belongs to another user.
  }
}

/**
 * Sends SIGHUP to every process that the `leaders` started, and SIGKILL after the grace period. An id is not reused
 * while its session has members, so a live process with an exited leader's id is unrelated.
 */
export async function terminateSessions(leaders: {
  running?: number;
  exited: readonly number[];
}): Promise<void> {
  const startTime = performance.now();
  const processes = listProcesses();
  const sessions = new Set(leaders.exited.filter((leader) => !processes.some(({ pid }) => pid === leader)));
  if (leaders.running) {
    sessions.add(leaders.running);
    // Just after the fork it has no session of its own yet.
    if (!processes.some(({ session }) => session === leaders.running)) sendSignal(leaders.running, 'SIGKILL');
  }
  let survivors = listSessionMembers(processes, sessions);
  for (const pid of survivors) {
    sendSignal(pid, 'SIGHUP');
    sendSignal(pid, 'SIGCONT');
  }
  while (survivors.length > 0 && performance.now() - startTime < TERMINATE_TIMEOUT_MS) {
    await sleep(POLL_INTERVAL_MS);
    survivors = listSessionMembers(listProcesses(), sessions);
    if (performance.now() - startTime > KILL_GRACE_MS)
      for (const pid of survivors) sendSignal(pid, 'SIGKILL');
  }
}
