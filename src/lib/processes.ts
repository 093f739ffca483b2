import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { runChildSync } from './child-process';

export type ProcessInfo = {
  readonly pid: number;
  readonly parent: number;
  readonly session: number;
  readonly terminal: string;
  /** True if it is in its terminal's foreground process group and not stopped. */
  readonly isForeground: boolean;
};

const statBuffer = Buffer.allocUnsafe(512);

/** The process whose `/proc/PID/stat` is open as `fd`, as it is now. Undefined once it has ended. */
export function readProcessStat(fd: number): ProcessInfo | undefined {
  try {
    const stat = statBuffer.toString('latin1', 0, readSync(fd, statBuffer, 0, statBuffer.length, 0));
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 6);
    const [state, parent, group, session, terminal = '', foreground] = fields;
    if (state === 'Z') return undefined;
    const isForeground = state !== 'T' && group === foreground;
    return {
      pid: Number.parseInt(stat, 10),
      parent: Number(parent),
      session: Number(session),
      terminal,
      isForeground,
    };
  } catch {
    return undefined;
  }
}

function listProcessesFromProc(
  pids: readonly number[] = readdirSync('/proc').map(Number).filter(Boolean),
): ProcessInfo[] {
  return pids.flatMap((pid) => {
    try {
      const fd = openSync(`/proc/${pid}/stat`, 'r');
      const processInfo = readProcessStat(fd);
      closeSync(fd);
      return processInfo ?? [];
    } catch {
      return []; // The process exited after the listing.
    }
  });
}

/** macOS's ps reports no session id, so `session` is the process group id. */
export function listProcessesFromPs(pids?: readonly number[]): ProcessInfo[] {
  const args = [...(pids ? ['-p', pids.join()] : ['-A']), '-o', 'pid=,ppid=,pgid=,tty=,stat='];
  const rows = runChildSync('/bin/ps', args).stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +([^Z ]\S*)/gm);
  return [...rows].map(([, pid, parent, group, terminal = '', state = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    session: Number(group),
    terminal,
    isForeground: /^[^T].*\+/.test(state),
  }));
}

/** The live processes: all of them, or those of `pids`. A small Linux system has no ps, and macOS has no /proc. */
export const listProcesses = existsSync('/proc/self/stat') ? listProcessesFromProc : listProcessesFromPs;

/** The bytes that `pid` and its reaped children have written to any file. Undefined without `/proc/PID/io`. */
export function countWrittenBytes(pid: number): number | undefined {
  try {
    const count = /^wchar: (\d+)/m.exec(readFileSync(`/proc/${pid}/io`, 'latin1'))?.[1];
    return count === undefined ? undefined : Number(count);
  } catch {
    return undefined;
  }
}

export function isProcessRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Whether `pid` is in the foreground of `leader`'s terminal, and so receives its input. */
export function isForegroundProcess(pid: number, leader: number): boolean {
  const processes = listProcesses([pid, leader]);
  const [candidateProcess, leaderProcess] = [pid, leader].map((targetPid) =>
    processes.find((processInfo) => processInfo.pid === targetPid),
  );
  return candidateProcess?.isForeground === true && candidateProcess.terminal === leaderProcess?.terminal;
}
