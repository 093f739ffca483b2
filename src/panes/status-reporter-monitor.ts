import { countWrittenBytes, isProcessRunning, listProcesses } from '../lib/processes';
import type { ProgramStatus } from '../terminal/model/terminal-view';
import type { PaneTerminal } from '../terminal/pane-terminal';
import { convertProgramStatus } from './pane-state';

/** A program can exit without output. One poll is a few system calls. */
const POLL_INTERVAL_MS = 250;
const SHORTEST_READY_REPORT = '\x1b]7501;state=idle\x07';

type Reporter = {
  readonly foregroundGroup: number | undefined;
  /** While the status is `idle`: each process that may have reported it. All of them must stay alive. */
  candidatePids?: readonly number[];
  hasDisabledPaste: boolean;
};

/**
 * Expires a plain command's OSC 7501 status when its reporter exits. Otherwise a stale `idle` would let
 * huddle type into whatever runs next. A terminal does not identify a sequence's writer, so an uncertain status expires.
 */
export class StatusReporterMonitor {
  #reporter: Reporter | undefined;
  #pollTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly terminal: PaneTerminal,
    private readonly onExpired: () => void,
  ) {
    // Bracketed paste that is re-enabled without a new report indicates another program, also over `ssh`.
    terminal.emulator.on('bracketedPaste', (isEnabled) => {
      if (!this.#reporter?.candidatePids) return;
      if (!isEnabled) this.#reporter.hasDisabledPaste = true;
      else if (this.#reporter.hasDisabledPaste) this.#expireStatus();
    });
  }

  /** Whether the reporter has exited or left the foreground, even if `onExpired` has not been called yet. */
  get isStale(): boolean {
    if (!this.#reporter) return false;
    const { foregroundGroup, candidatePids } = this.#reporter;
    if (foregroundGroup !== this.terminal.getForegroundGroup()) return true;
    return candidatePids !== undefined && !areAllRunning(candidatePids);
  }

  /** Call it before `status` is applied, since it may first expire the previous program's statuses. */
  trackStatus(status: ProgramStatus): void {
    const foregroundGroup = this.terminal.getForegroundGroup();
    if (this.#reporter && this.#reporter.foregroundGroup !== foregroundGroup) this.#expireStatus();
    this.#reporter ??= { foregroundGroup, hasDisabledPaste: false };
    this.#pollTimer ??= setInterval(() => this.isStale && this.#expireStatus(), POLL_INTERVAL_MS).unref();
    if (status.id !== '') return;
    const reporter = this.#reporter;
    reporter.hasDisabledPaste = false;
    if (convertProgramStatus(status) !== 'idle') reporter.candidatePids = undefined;
    else if (!areAllRunning(reporter.candidatePids ?? [])) reporter.candidatePids = this.#findCandidates();
  }

  stop(): void {
    clearInterval(this.#pollTimer);
    this.#pollTimer = undefined;
    this.#reporter = undefined;
  }

  /** The foreground pids that have written at least a report's length. The others started after the reporter. */
  #findCandidates(): number[] {
    const processes = listProcesses();
    const device = processes.find(({ pid }) => pid === this.terminal.pid)?.terminal;
    return processes
      .filter(({ terminal, isForeground }) => isForeground && terminal === device)
      .map(({ pid }) => pid)
      .filter((pid) => (countWrittenBytes(pid) ?? Number.POSITIVE_INFINITY) >= SHORTEST_READY_REPORT.length);
  }

  #expireStatus(): void {
    this.stop();
    this.onExpired();
  }
}

/** False for an empty list. */
function areAllRunning(pids: readonly number[]): boolean {
  return pids.length > 0 && pids.every(isProcessRunning);
}
