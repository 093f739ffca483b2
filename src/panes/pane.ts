import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { getAgentCapabilities } from '../agents';
import type {
  AgentCapabilities,
  AgentMetadata,
  AgentSession,
  Authority,
  Environment,
  ReportedState,
} from '../agents/contract';
import type { InputEvent } from '../terminal/input/input-event';
import type { ProgramStatus, Size } from '../terminal/model/terminal-view';
import { PaneTerminal } from '../terminal/pane-terminal';
import { PaneKeyboard } from './pane-keyboard';
import type { PaneRecord } from './pane-spec';
import {
  combineReportedStates,
  convertProgramStatus,
  type InboundPolicy,
  type PaneState,
  resolveInboundPolicies,
} from './pane-state';
import { StatusReporterMonitor } from './status-reporter-monitor';

export type ExitInfo = { readonly summary: string; readonly failed: boolean };

/** The exit of a run that huddle stopped. Compare it by identity. */
export const STOPPED_EXIT: ExitInfo = { summary: 'stopped', failed: false };

/** One run of an agent in a pane. `ended` aborts when the run ends. */
export type PaneRun = {
  readonly agent: string;
  readonly ended: AbortSignal;
  session?: AgentSession;
  /** Runs the failed program again if its session asks for that, and returns whether it did. */
  retry?: () => boolean;
};

/** The saved state of a command's run while a nested agent is active. */
type SuspendedRun = {
  readonly run: PaneRun | undefined;
  readonly abortController: AbortController | undefined;
  readonly reportedStates: Map<string, ReportedState>;
  readonly reportsStatus: boolean;
};

type PaneEvents = {
  /** A field that the TUI or message delivery reads has changed. */
  change: [];
  state: [state: PaneState, previousState: PaneState];
  /** `record` has changed and must be stored. */
  record: [];
};

/** A terminal, the current run of its program, and that run's reported state and metadata. */
export class Pane extends EventEmitter<PaneEvents> {
  readonly terminal: PaneTerminal;
  readonly keyboard: PaneKeyboard;
  /** Authenticates the pane's processes to the server. */
  readonly secret = randomBytes(24).toString('base64url');
  /** The frame's badge texts, keyed by source. */
  readonly badges = new Map<string, string>();
  /** The environment of the caller that started the pane, for restarts. Undefined until the first start. */
  env: Environment | undefined;
  metadata: AgentMetadata = {};
  run: PaneRun | undefined;
  state: PaneState = 'exited';
  stateSince = Date.now();
  exitInfo: ExitInfo | undefined;
  /** The time of the human's last prompt, whether typed or sent as a message. */
  promptedAt = 0;
  lastReply = '';
  /** True between the end of the old process and the start of the new one. */
  isRestarting = false;
  readonly #statusMonitor: StatusReporterMonitor;
  #reportedStates = new Map<string, ReportedState>();
  #runAbortController: AbortController | undefined;
  #reportsStatus = false;
  #bufferedInput: InputEvent[] = [];
  #suspendedRun: SuspendedRun | undefined;

  constructor(
    public record: PaneRecord,
    size: Size,
  ) {
    super();
    this.terminal = new PaneTerminal(size);
    this.#statusMonitor = new StatusReporterMonitor(this.terminal, () => this.#expireStatus());
    this.keyboard = new PaneKeyboard((event) => {
      if (this.terminal.isRunning) this.terminal.send(event);
      else if (event.type === 'key' || event.type === 'paste') this.#bufferedInput.push(event);
    });
    this.terminal.on('output', (data) => this.session?.onOutput?.(data));
    this.terminal.on('title', (title) => this.session?.onTitle?.(title));
    this.terminal.on('status', (status) => this.#handleProgramStatus(status));
    this.keyboard.on('enter', () => this.session?.onEnter?.());
    this.keyboard.on('prompt', () => {
      this.promptedAt = Date.now();
    });
  }

  get id(): string {
    return this.record.id;
  }

  get name(): string {
    return this.record.spec.name;
  }

  get agent(): string {
    return this.run?.agent ?? this.record.agent;
  }

  /** The capabilities of the running agent, which is the nested agent while there is one. */
  get capabilities(): AgentCapabilities {
    return getAgentCapabilities(this.agent);
  }

  get cwd(): string {
    return this.metadata.cwd ?? this.record.nestedAgent?.cwd ?? this.record.spec.cwd;
  }

  get session(): AgentSession | undefined {
    return this.run?.session;
  }

  /** Restored from storage and not started since, so its messages wait rather than fail. */
  get isDormant(): boolean {
    return this.state === 'exited' && !this.exitInfo;
  }

  /** Whether its program has exited. False for a dormant or restarting pane. */
  get hasExited(): boolean {
    return this.exitInfo !== undefined && !this.isRestarting;
  }

  /** Whether the program reportedStates when it is ready for input, without which nothing is typed into it. */
  get reportsReadiness(): boolean {
    return this.capabilities.reportsState || this.record.spec.ready !== undefined || this.#reportsStatus;
  }

  /** Whether `state` was reported by a process that has since exited or left the foreground. */
  get hasStaleStatus(): boolean {
    return this.#statusMonitor.isStale;
  }

  get inbound(): Record<Authority, InboundPolicy> {
    return resolveInboundPolicies(this.record.spec.inbound, this.reportsReadiness);
  }

  /** Replaces `run` with a new run of `agent`, and resets the per-run state. */
  beginRun(agent: string): PaneRun {
    this.#runAbortController = new AbortController();
    this.run = { agent, ended: this.#runAbortController.signal };
    this.exitInfo = undefined;
    this.metadata = { metering: this.metadata.metering };
    this.keyboard.hasTypedSinceEnter = false;
    this.#reportedStates = new Map();
    this.#reportsStatus = false;
    this.#statusMonitor.stop();
    this.#setState('starting');
    return this.run;
  }

  beginNestedRun(agent: string): PaneRun {
    if (this.#reportsStatus) this.#expireStatus();
    this.#suspendedRun = {
      run: this.run,
      abortController: this.#runAbortController,
      reportedStates: this.#reportedStates,
      reportsStatus: this.#reportsStatus,
    };
    return this.beginRun(agent);
  }

  /** Ends the nested agent's run and restores the suspended run. */
  async endNestedRun(): Promise<void> {
    const [nestedRun, abortController, suspendedRun] = [
      this.run,
      this.#runAbortController,
      this.#suspendedRun,
    ];
    if (!suspendedRun) return;
    this.#suspendedRun = undefined;
    this.run = suspendedRun.run;
    this.#runAbortController = suspendedRun.abortController;
    this.#reportedStates = suspendedRun.reportedStates;
    this.#reportsStatus = suspendedRun.reportsStatus;
    this.metadata = { metering: this.metadata.metering };
    abortController?.abort();
    this.#setState(combineReportedStates([...this.#reportedStates.values()]));
    await nestedRun?.session?.stop();
  }

  /** Sends the input that was buffered before the program was spawned. */
  flushBufferedInput(): void {
    for (const event of this.#bufferedInput.splice(0)) this.terminal.send(event);
  }

  /** Resolves once the run's sessions have stopped. */
  async endRun(exitInfo: ExitInfo): Promise<void> {
    const [run, suspendedRun] = [this.run, this.#suspendedRun];
    if (!run) return;
    this.#suspendedRun = undefined;
    this.run = undefined;
    this.exitInfo = exitInfo;
    this.#bufferedInput = [];
    this.#statusMonitor.stop();
    this.metadata = { metering: this.metadata.metering };
    this.#setState('exited');
    this.#runAbortController?.abort();
    suspendedRun?.abortController?.abort();
    await Promise.all([run.session?.stop(), suspendedRun?.run?.session?.stop()]);
  }

  setReportedState(source: string, state: ReportedState | undefined): void {
    if (!this.run || this.#reportedStates.get(source) === state) return;
    if (state) this.#reportedStates.set(source, state);
    else this.#reportedStates.delete(source);
    this.#setState(combineReportedStates([...this.#reportedStates.values()]));
  }

  updateMetadata(metadata: AgentMetadata): void {
    this.metadata = { ...this.metadata, ...metadata };
    if ('conversation' in metadata && metadata.conversation !== this.record.conversation) {
      this.updateRecord({ conversation: metadata.conversation });
    }
    this.emit('change');
  }

  updateRecord(changes: Partial<Omit<PaneRecord, 'id'>>): void {
    this.record = { ...this.record, ...changes };
    this.emit('record');
    this.emit('change');
  }

  setBadge(source: string, text: string | undefined): void {
    if (text) this.badges.set(source, text);
    else this.badges.delete(source);
    this.emit('change');
  }

  #handleProgramStatus(status: ProgramStatus): void {
    if (!this.capabilities.reportsState) this.#statusMonitor.trackStatus(status);
    this.#reportsStatus = true;
    if (status.state === 'clear') {
      // Clearing a status also clears the statuses whose ids are below its id.
      const sourcePrefix = status.id === '' ? 'status:' : `status:${status.id}/`;
      for (const source of this.#reportedStates.keys())
        if (source.startsWith(sourcePrefix)) this.setReportedState(source, undefined);
    }
    this.setReportedState(`status:${status.id}`, convertProgramStatus(status));
    this.session?.onStatus?.(status);
  }

  /** Returns a plain command to the state that it had before any program reported a status. */
  #expireStatus(): void {
    if (!this.run) return;
    this.#reportsStatus = false;
    for (const source of this.#reportedStates.keys())
      if (source.startsWith('status:')) this.#reportedStates.delete(source);
    if (this.record.spec.ready === undefined) this.#reportedStates.set('status:', 'unknown');
    this.session?.onStatus?.({ state: 'clear', id: '' });
    this.#setState(combineReportedStates([...this.#reportedStates.values()]));
  }

  #setState(state: PaneState): void {
    const previousState = this.state;
    if (state !== previousState) {
      this.state = state;
      this.stateSince = Date.now();
      this.emit('state', state, previousState);
    }
    this.emit('change');
  }
}
