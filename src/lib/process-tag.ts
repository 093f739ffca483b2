// A tag is 60 bits that a process passes to all of its descendants. It is stored in the soft RLIMIT_RSS, as a
// size of over an exabyte that limits nothing. Unlike a variable, a parent or a session, a resource limit survives
// `env -i`, `setsid`, a double fork and a new pid namespace.
import { existsSync, readFileSync } from 'node:fs';
import { getResidentSetLimit, setResidentSetLimit } from './libc';

export const PROCESS_TAG_DIGITS = 15;

/** A limit is a tag if its hexadecimal form is a 1 and then the tag's digits. */
function decodeTag(limit: bigint): string | undefined {
  const digits = limit.toString(16);
  return digits.length === PROCESS_TAG_DIGITS + 1 && digits[0] === '1' ? digits.slice(1) : undefined;
}

/** Tags the processes that `spawn` starts before it returns. `tag` is `PROCESS_TAG_DIGITS` hexadecimal digits. */
export function withProcessTag<Result>(tag: string, spawn: () => Result): Result {
  const original = getResidentSetLimit();
  if (!original) return spawn();
  setResidentSetLimit({ soft: BigInt(`0x1${tag}`), hard: original.hard });
  try {
    return spawn();
  } finally {
    setResidentSetLimit(original);
  }
}

function readProcFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return ''; // The process has exited, or belongs to another user under `hidepid`.
  }
}

/**
 * Linux only. The tag of the process `pid`, or else of its nearest tagged ancestor, since `su` and `ulimit` can reset
 * the limit. Neither file that it reads takes a lock that another process can hold.
 */
export function findProcessTag(pid: number | 'self'): string | undefined {
  for (let current: string | undefined = String(pid); current;) {
    const limit = /^Max resident set +(\d+)/m.exec(readProcFile(current, 'limits'))?.[1];
    const tag = limit && decodeTag(BigInt(limit));
    if (tag) return tag;
    // The parent's pid follows the command name, which may hold anything, and the state.
    current = /^.*\) \S (\d+)/s.exec(readProcFile(current, 'stat'))?.[1];
  }
  return undefined;
}

export function findOwnProcessTag(): string | undefined {
  return existsSync('/proc/self/limits')
    ? findProcessTag('self')
    : decodeTag(getResidentSetLimit()?.soft ?? 0n);
}

/** Whether the process `pid` exists, even as another user's. If not, `findProcessTag` may have missed its tag. */
export function hasProcessEntry(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
