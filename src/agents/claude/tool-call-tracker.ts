import { readFileSync, statSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ProgramStatus } from '../../terminal/model/terminal-view';
import type { AgentHost, DeferralReason } from '../contract';
import { type ClaudeDialogOption, parseDialogOptions } from './dialog-options';
import { type ClaudeHook, createHookOutput } from './hooks';
import { type AnswerProvider, decidePermissionRequest } from './permission-decisions';
import type { PlanModeRestorer } from './plan-mode-restorer';
import { readInputBox } from './screen';

/**
 * How long after PreToolUse a dialog may open, unless the call is seen to start. Auto mode first makes a model
 * request.
 */
const DIALOG_WINDOW_MS = { main: 60_000, subagent: 1000 };
/** The status report that one dialog closed can arrive after the hook for the next dialog. */
const DIALOG_CLOSE_DELAY_MS = 250;
const OPTIONS_POLL_INTERVAL_MS = 40;
/** How long to wait for a dialog's list. It is shorter once the terminal has reported the dialog. */
const OPTIONS_TIMEOUT_MS = { unreported: 3000, reported: 1000 };
const MAX_DIFFED_BYTES = 1024 * 1024;

type PendingCall = { readonly hook: ClaudeHook; dialogDeadline: number };
type OpenDialog = { readonly hook: ClaudeHook; readonly callId?: string; wasShown: boolean; close(): void };

function readCurrentText(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_DIFFED_BYTES
      ? readFileSync(path, 'utf8')
      : '(text not shown)\n';
  } catch {
    return '';
  }
}

/** Tracks the tool calls that have not started, and their permission dialogs. */
export class ClaudeToolCallTracker {
  readonly #pendingCalls = new Map<string, PendingCall>();
  readonly #dialogs = new Set<OpenDialog>();
  #isBlocked = false;
  #windowTimer: NodeJS.Timeout | undefined;
  #closingTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: AgentHost,
    private readonly planModeRestorer: PlanModeRestorer,
  ) {}

  registerCall(hook: ClaudeHook): void {
    const dialogDeadline = performance.now() + DIALOG_WINDOW_MS[hook.agent_id ? 'subagent' : 'main'];
    this.#pendingCalls.set(hook.tool_use_id, { hook, dialogDeadline });
  }

  /** Called once the call is running or finished, and so can open no dialog. */
  releaseCall(callId: string): void {
    for (const dialog of this.#dialogs) if (dialog.callId === callId) dialog.close();
    if (this.#pendingCalls.delete(callId)) this.host.scheduleDelivery();
  }

  releaseAllCalls(agentId: string | undefined): void {
    for (const [callId, { hook }] of this.#pendingCalls)
      if (hook.agent_id === agentId) this.releaseCall(callId);
  }

  /** Defers typing while a dialog may open, because huddle's Enter would answer it. */
  getDeferralReason(): DeferralReason | undefined {
    const remainingMs =
      Math.max(...[...this.#pendingCalls.values()].map(({ dialogDeadline }) => dialogDeadline)) -
      performance.now();
    if (remainingMs <= 0) return undefined;
    clearTimeout(this.#windowTimer);
    this.#windowTimer = setTimeout(() => this.host.scheduleDelivery(), remainingMs);
    return { reason: 'not safe to type', detail: 'a dialog may be about to open' };
  }

  /** Approving in the pane fires no hook, so it is inferred from `state` leaving `blocked`. */
  onStatus(state: ProgramStatus['state']): void {
    const isBlocked = state === 'blocked';
    this.#isBlocked = isBlocked;
    // Escape fires no hook either, and the interrupted turn's calls open no dialog.
    if (!isBlocked && state !== 'working')
      for (const call of this.#pendingCalls.values()) if (!call.hook.agent_id) call.dialogDeadline = 0;
    clearTimeout(this.#closingTimer);
    const mainDialogs = [...this.#dialogs].filter(({ hook }) => !hook.agent_id);
    if (isBlocked) for (const dialog of mainDialogs) dialog.wasShown = true;
    else if (mainDialogs.length > 0)
      this.#closingTimer = setTimeout(() => {
        for (const dialog of mainDialogs) if (dialog.wasShown) dialog.close();
      }, DIALOG_CLOSE_DELAY_MS);
  }

  /** Blocks the PermissionRequest hook until the user answers, in the queue or in the pane. */
  handlePermissionRequest(
    hook: ClaudeHook,
    asker: string | undefined,
    disconnectSignal: AbortSignal,
  ): Promise<object> {
    return new Promise((resolve, reject) => {
      let withdraw = (): void => {};
      const close = (output: object = {}): void => {
        withdraw();
        this.#dialogs.delete(dialog);
        this.#reportState();
        resolve(output);
      };
      const dialog: OpenDialog = { hook, callId: this.#findCallId(hook), wasShown: this.#isBlocked, close };
      this.#dialogs.add(dialog);
      this.#reportState();
      disconnectSignal.addEventListener('abort', () => {
        close();
        this.releaseCall(dialog.callId ?? '');
      });
      const requestAnswer: AnswerProvider = (spec) =>
        new Promise((resolveAnswer) => {
          if (!this.#dialogs.has(dialog)) return;
          withdraw = this.host.createRequest({ ...spec, asker }, (answer) => {
            const decision = answer.verdict === 'forward' && this.#approveForwardedPlan(dialog, answer.note);
            if (decision) close(createHookOutput(hook, { decision }));
            else resolveAnswer(answer);
          });
        });
      this.#readOptions(dialog)
        .then((options) => decidePermissionRequest(hook, requestAnswer, readCurrentText, options))
        .then(
          (decision) => close(createHookOutput(hook, { decision })),
          (error) => {
            reject(error);
            close();
          },
        );
    });
  }

  stop(): void {
    clearTimeout(this.#windowTimer);
    clearTimeout(this.#closingTimer);
  }

  /** Waits until the dialog's list is stable on screen. Resolves to no options if the list cannot be attributed to `dialog`. */
  async #readOptions(dialog: OpenDialog): Promise<ClaudeDialogOption[] | undefined> {
    if (dialog.hook.agent_id || dialog.hook.tool_name === 'AskUserQuestion') return undefined;
    const { screen } = this.host;
    const startedAt = performance.now();
    let previous: ClaudeDialogOption[] = [];
    while (performance.now() - startedAt < OPTIONS_TIMEOUT_MS[this.#isBlocked ? 'reported' : 'unreported']) {
      const rows = screen.rows();
      // Claude Code shows concurrent dialogs one at a time, oldest first.
      const isShown = [...this.#dialogs].find(({ hook }) => !hook.agent_id) === dialog;
      const options =
        isShown && readInputBox(rows, screen.cursor) === undefined ? parseDialogOptions(rows) : [];
      if (options.length > 0 && isDeepStrictEqual(options, previous)) return options;
      previous = options;
      await delay(OPTIONS_POLL_INTERVAL_MS);
    }
    return [];
  }

  /** Undefined if another call is pending, which a change of mode could allow. The plan is then denied instead. */
  #approveForwardedPlan({ hook, callId }: OpenDialog, note: string): object | undefined {
    const isOnlyCall = this.#pendingCalls.size === 1 && this.#dialogs.size === 1 && !hook.agent_id;
    if (!callId || !isOnlyCall || !this.planModeRestorer.canRestore) return undefined;
    return this.planModeRestorer.approveForwardedPlan(hook, callId, note);
  }

  /** A PermissionRequest has no call id, and another hook may have changed `tool_input`. */
  #findCallId({ agent_id, tool_name, tool_input }: ClaudeHook): string | undefined {
    const candidates = [...this.#pendingCalls.values()]
      .map(({ hook }) => hook)
      .filter((hook) => hook.agent_id === agent_id && hook.tool_name === tool_name);
    return (
      candidates.findLast((hook) => isDeepStrictEqual(hook.tool_input, tool_input)) ?? candidates.at(-1)
    )?.tool_use_id;
  }

  #reportState(): void {
    this.host.setState(
      'dialog',
      [...this.#dialogs].some(({ hook }) => !hook.agent_id) ? 'blocked' : undefined,
    );
  }
}
