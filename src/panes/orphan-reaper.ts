import { type ChildProcess, spawnChild } from '../lib/child-process';
import { getEntryPointCommand } from '../lib/runtime/entry-points';

/**
 * Remembers the last line of its input, and runs the reap command on it at end of file, which the server's death
 * causes.
 */
const REAPER_SCRIPT = 'while read -r line; do leaders=$line; done; [ -z "$leaders" ] || exec "$@" $leaders';

/** A shell process that outlives a killed server, and terminates the panes' programs that ignore SIGHUP. */
export class OrphanReaper {
  #process: ChildProcess | undefined;

  /** Replaces the session leaders to terminate if the server dies. */
  setSessionLeaders(leaders: readonly number[]): void {
    if (leaders.length === 0) {
      this.#process?.stdin?.end('\n');
      this.#process = undefined;
      return;
    }
    this.#process ??= this.#spawnReaper();
    this.#process.stdin?.write(`${leaders.join(' ')}\n`);
  }

  #spawnReaper(): ChildProcess {
    const args = ['-c', REAPER_SCRIPT, 'huddle-reaper', ...getEntryPointCommand('cli'), 'reap'];
    const child = spawnChild('/bin/sh', args, {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    const clearProcess = (): void => {
      if (this.#process === child) this.#process = undefined;
    };
    child.on('error', clearProcess).on('exit', clearProcess).stdin?.on('error', clearProcess);
    return child;
  }
}
