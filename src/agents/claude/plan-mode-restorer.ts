import { setTimeout as delay } from 'node:timers/promises';
import type { AgentHost } from '../contract';
import { createModeUpdate } from './approval-options';
import { type ClaudeHook, createHookOutput } from './hooks';
import { readInputBox, readPermissionMode } from './screen';

/** Below this size the footer, which shows the mode, may be hidden. */
const MIN_SIZE = { cols: 30, rows: 12 };
const REDRAW_TIMEOUT_MS = 5000;
const POLL_INTERVAL_MS = 15;
/** Shift+Tab advances from each of these modes to the next, and from the last to plan mode. */
const MODES_BEFORE_PLAN = ['default', 'acceptEdits'];

/**
 * Reports a forwarded plan to Claude Code as approved, since it prints every denial as an error. Approval leaves plan
 * mode, so the tool's PostToolUse hook is held while Shift+Tab returns to it. No tool runs in between.
 */
export class PlanModeRestorer {
  #forwardedCall: { readonly callId: string; readonly note: string } | undefined;
  #completion: PromiseWithResolvers<void> | undefined;

  constructor(private readonly host: AgentHost) {}

  get canRestore(): boolean {
    const { cols, rows } = this.host.screen.size;
    return cols >= MIN_SIZE.cols && rows >= MIN_SIZE.rows;
  }

  /** Returns the PermissionRequest decision for the call `callId`. */
  approveForwardedPlan({ tool_input }: ClaudeHook, callId: string, note: string): object {
    this.#forwardedCall = { callId, note };
    this.#completion = Promise.withResolvers();
    this.host.setState('forward', 'blocked');
    return { behavior: 'allow', updatedInput: tool_input, updatedPermissions: [createModeUpdate('default')] };
  }

  /** PreToolUse hooks wait for this, so that no subagent's call is checked under another mode. */
  async waitUntilRestored(): Promise<void> {
    await this.#completion?.promise;
  }

  /** Returns the PostToolUse output if `hook` ends the forwarded call. It stops the turn if plan mode is not restored. */
  async handlePostToolUse(hook: ClaudeHook): Promise<object | undefined> {
    if (this.#forwardedCall?.callId !== hook.tool_use_id) return undefined;
    const { note } = this.#forwardedCall;
    const isRestored = await this.#restorePlanMode();
    this.cancel();
    // With `isAgent`, the tool's result says that nothing else is needed, instead of "You can now start coding".
    const updatedToolOutput = { ...(hook.tool_response as object), isAgent: true };
    const output = createHookOutput(hook, { updatedToolOutput, additionalContext: note });
    if (isRestored) return output;
    const stopReason = 'The plan was forwarded, but plan mode is off. Shift+Tab returns to it.';
    return { ...output, continue: false, stopReason };
  }

  cancel(): void {
    this.#forwardedCall = undefined;
    this.#completion?.resolve();
    this.host.setState('forward', undefined);
  }

  async #restorePlanMode(): Promise<boolean> {
    for (const mode of MODES_BEFORE_PLAN) {
      const isPressed =
        (await this.#waitForMode(mode)) &&
        (await this.host.pressKey('shift+tab', () => this.#isModeVisible(mode)));
      if (!isPressed) return this.#isModeVisible('plan');
    }
    return this.#waitForMode('plan');
  }

  /** Requires the input box, because Shift+Tab approves in a dialog. */
  #isModeVisible(mode: string): boolean {
    const rows = this.host.screen.rows();
    return readInputBox(rows, this.host.screen.cursor) !== undefined && readPermissionMode(rows) === mode;
  }

  async #waitForMode(mode: string): Promise<boolean> {
    const deadline = performance.now() + REDRAW_TIMEOUT_MS;
    while (!this.#isModeVisible(mode)) {
      if (!this.#forwardedCall || performance.now() > deadline) return false;
      await delay(POLL_INTERVAL_MS);
    }
    return true;
  }
}
