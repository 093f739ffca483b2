import { throttle } from 'es-toolkit';
import type { ProgramStatus } from '../../terminal/model/terminal-view';
import type { AgentHost } from '../contract';
import { getModeLabel, readInputBox, readPermissionMode } from './screen';

/** How long SessionStart may take after the input box appears, on a loaded machine. */
const SESSION_START_TIMEOUT_MS = 10_000;
/** A policy may block huddle's MCP server entirely. */
const TOOL_LIST_TIMEOUT_MS = 10_000;
const SCREEN_READ_INTERVAL_MS = 150;
const BUSY_TITLE = /^[◐-◓\u2800-\u28ff]/;

const NO_HOOKS_WARNING = 'hooks are off: messages are typed, and requests stay in the pane';
const NO_HTTP_HOOKS_WARNING = 'http hooks are blocked: requests stay in the pane';
const NO_INBOX_WARNING = 'no inbox: messages are typed when it is idle';

/** Tracks the session's state and permission mode, and which integrations are available. */
export class ClaudeSessionStateTracker {
  /** Whether SessionStart has fired, which provides the transcript's path. */
  hasSession = false;
  #httpHookStatus: 'heard' | 'blocked' | undefined;
  #state: ProgramStatus['state'] | undefined;
  #hasStarted = false;
  #mode: string | undefined;
  #sessionStartTimer: NodeJS.Timeout | undefined;
  #hasTools = false;
  #toolListTimer: NodeJS.Timeout | undefined;
  readonly #scheduleScreenRead = throttle(() => this.#readScreen(), SCREEN_READ_INTERVAL_MS, {
    edges: ['trailing'],
  });

  constructor(
    private readonly host: AgentHost,
    areHooksDisabled: boolean,
  ) {
    if (areHooksDisabled) this.#finishStartup(NO_HOOKS_WARNING);
    else host.setState('hooks', 'starting');
  }

  get hasHooks(): boolean {
    return this.hasSession && this.#httpHookStatus !== 'blocked';
  }

  get isWorking(): boolean {
    return this.#state ? this.#state === 'working' : BUSY_TITLE.test(this.host.screen.title);
  }

  onSessionStart(hasInbox: boolean): void {
    this.hasSession = true;
    // A prompt submitted before the tools are listed would be answered without them.
    if (!this.#hasTools) {
      this.host.setState('tools', 'starting');
      this.#toolListTimer ??= setTimeout(() => this.onToolsListed(), TOOL_LIST_TIMEOUT_MS);
    }
    this.#finishStartup(hasInbox ? undefined : NO_INBOX_WARNING);
  }

  onToolsListed(): void {
    this.#hasTools = true;
    clearTimeout(this.#toolListTimer);
    this.host.setState('tools', undefined);
  }

  onHttpHook(): void {
    if (this.#httpHookStatus === 'blocked') this.host.reportMetadata({ warning: undefined });
    this.#httpHookStatus = 'heard';
  }

  /** A model response without a preceding HTTP hook means that HTTP hooks are blocked. */
  onResponse(): void {
    if (this.#httpHookStatus === 'heard') return;
    this.#httpHookStatus = 'blocked';
    this.host.reportMetadata({ warning: NO_HTTP_HOOKS_WARNING });
  }

  onStatus(state: ProgramStatus['state']): void {
    this.#state = state;
    this.host.setState('screen', undefined);
  }

  onMode(mode: string | undefined): void {
    if (mode === undefined || mode === this.#mode) return;
    this.#mode = mode;
    this.host.reportMetadata({ mode: getModeLabel(mode) });
  }

  onOutput(): void {
    this.#scheduleScreenRead();
  }

  stop(): void {
    clearTimeout(this.#sessionStartTimer);
    clearTimeout(this.#toolListTimer);
    this.#scheduleScreenRead.cancel();
  }

  #readScreen(): void {
    const rows = this.host.screen.rows();
    const hasInputBox = readInputBox(rows, this.host.screen.cursor) !== undefined;
    if (hasInputBox) this.onMode(readPermissionMode(rows));
    // No hook fires until the startup dialogs are answered.
    if (hasInputBox && !this.#hasStarted)
      this.#sessionStartTimer ??= setTimeout(
        () => this.#finishStartup(NO_HOOKS_WARNING),
        SESSION_START_TIMEOUT_MS,
      );
    // Claude Code reports no status if the reply to its capability query arrives late. The title then distinguishes
    // `working`, and the input box distinguishes `idle` from a dialog.
    if (!this.#state)
      this.host.setState('screen', this.isWorking ? 'working' : hasInputBox ? 'idle' : 'unknown');
  }

  #finishStartup(warning: string | undefined): void {
    this.#hasStarted = true;
    clearTimeout(this.#sessionStartTimer);
    this.host.reportMetadata({ warning });
    this.host.setState('hooks', undefined);
  }
}
