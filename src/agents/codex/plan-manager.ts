import { setTimeout as delay } from 'node:timers/promises';
import { UserError } from '../../lib/errors';
import type { AgentHost, RequestAnswer, RequestSpec } from '../contract';
import { createPlanRequest } from '../shared/request-builders';
import { isPlanDialogVisible, readInputBox } from './screen';
import { buildCollaborationMode, type CodexThreadState } from './thread-registry';
import type { CodexTurnController } from './turn-controller';

/** The dialog opens immediately after a plan, unless a prompt is queued or a menu is open. */
const DIALOG_TIMEOUT_MS = 2000;
const CLOSE_TIMEOUT_MS = 5000;
const CLOSE_POLL_INTERVAL_MS = 10;

const IMPLEMENT_CHOICE = { id: 'implement', label: 'Yes, implement this plan' };
const CLEAR_CONTEXT_CHOICE = { id: 'afresh', label: 'Yes, clear context and implement' };
const STAY_IN_PLAN_MODE = { number: 3, label: 'No, stay in Plan mode', action: 'reject' } as const;
const CLEAR_CONTEXT_KEY = '2';
const EDITED_PLAN_PREFIX = 'I edited the plan. Implement this version:';

type PendingPlan = {
  readonly thread: CodexThreadState;
  readonly text: string;
  /** Set once the request has been created. */
  withdraw?: () => void;
  hasDialog?: boolean;
};

/** Manages a completed plan and the TUI's "Implement this plan?" dialog, which only a key press can close. */
export class CodexPlanManager {
  #plan: PendingPlan | undefined;
  #dialogTimer: NodeJS.Timeout | undefined;
  #isAnswering = false;
  #revision: { readonly from: string; readonly to: string } | undefined;

  constructor(
    private readonly host: AgentHost,
    private readonly turns: CodexTurnController,
  ) {}

  proposePlan(thread: CodexThreadState, text: string): void {
    this.withdrawPlan();
    const plan = { thread, text };
    this.#plan = plan;
    this.#dialogTimer = setTimeout(() => {
      this.#createRequest(plan);
      this.checkScreen();
    }, DIALOG_TIMEOUT_MS);
    this.checkScreen();
  }

  /** Call on every screen change. The pane is `blocked` from the plan's completion, before the dialog is drawn. */
  checkScreen(): void {
    const plan = this.#plan;
    const isDialogVisible = isPlanDialogVisible(this.host.screen);
    if (plan && isDialogVisible) {
      plan.hasDialog = true;
      this.#createRequest(plan);
    } else if (plan?.hasDialog && readInputBox(this.host.screen) !== undefined) {
      this.withdrawPlan();
    }
    const isDialogExpected = this.#plan !== undefined && (this.#plan.hasDialog || !this.#plan.withdraw);
    this.host.setState(
      'plan',
      isDialogVisible || isDialogExpected || this.#isAnswering ? 'blocked' : undefined,
    );
  }

  /** Called when the plan is answered or superseded. */
  withdrawPlan(): void {
    clearTimeout(this.#dialogTimer);
    this.#plan?.withdraw?.();
    this.#plan = undefined;
  }

  /**
   * After "clear context", the TUI builds `prompt` from the original plan. This substitutes the user's edited
   * version.
   */
  applyPlanEdit(prompt: string): string {
    const revision = this.#revision;
    this.#revision = undefined;
    if (!revision) return prompt;
    const { from, to } = revision;
    return prompt.includes(from) ? prompt.replace(from, () => to) : `${EDITED_PLAN_PREFIX}\n\n${to}`;
  }

  #createRequest(plan: PendingPlan): void {
    clearTimeout(this.#dialogTimer);
    const spec = plan.hasDialog
      ? createPlanRequest(plan.text, [IMPLEMENT_CHOICE, CLEAR_CONTEXT_CHOICE], [STAY_IN_PLAN_MODE])
      : createPlanRequest(plan.text, [IMPLEMENT_CHOICE]);
    plan.withdraw ??= this.host.createRequest(spec, async (answer) => {
      // Stays `blocked` until the answer is applied, so that no deferred message overtakes it.
      this.#isAnswering = true;
      this.withdrawPlan();
      try {
        await this.#applyAnswer(plan, spec, answer);
      } finally {
        this.#isAnswering = false;
        this.checkScreen();
      }
    });
  }

  async #applyAnswer(
    { thread, text, hasDialog }: PendingPlan,
    spec: RequestSpec,
    answer: RequestAnswer,
  ): Promise<void> {
    if (answer.verdict !== 'approve') {
      if (hasDialog) await this.#closeDialog('escape');
      this.host.relayAnswer(spec, answer);
    } else if (answer.choices[0] === CLEAR_CONTEXT_CHOICE.id) {
      this.#revision = answer.text === undefined ? undefined : { from: text.trim(), to: answer.text };
      await this.#closeDialog(CLEAR_CONTEXT_KEY).catch((error) => {
        this.#revision = undefined;
        throw error;
      });
    } else {
      if (hasDialog) await this.#closeDialog('escape');
      const prompt = answer.text ? `${EDITED_PLAN_PREFIX}\n\n${answer.text}` : 'Implement the plan.';
      await this.turns.startTurn(thread, prompt, {
        collaborationMode: buildCollaborationMode(thread, 'default'),
      });
    }
  }

  async #closeDialog(key: string): Promise<void> {
    const isDialogVisible = (): boolean => isPlanDialogVisible(this.host.screen);
    if (!(await this.host.pressKey(key, isDialogVisible)))
      throw new UserError("Codex's plan dialog had closed: Codex was told nothing.");
    for (let elapsedMs = 0; isDialogVisible(); elapsedMs += CLOSE_POLL_INTERVAL_MS) {
      if (elapsedMs >= CLOSE_TIMEOUT_MS)
        throw new UserError("Codex's plan dialog did not close: answer in the pane.");
      await delay(CLOSE_POLL_INTERVAL_MS);
    }
  }
}
