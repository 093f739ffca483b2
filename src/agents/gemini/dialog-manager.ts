import { readFileSync, writeFileSync } from 'node:fs';
import { UserError } from '../../lib/errors';
import type { AgentHost, RequestAnswer, RequestSpec } from '../contract';
import { areChoicesVisible, buildDialogRequest, type GeminiDialogSubject } from './request-specs';
import { type GeminiDialogOption, type GeminiFooter, getTitleState } from './screen';

/** A dialog that is not drawn within this time was cancelled or is not recognised. */
const DRAW_TIMEOUT_MS = 5000;

type OpenDialog = {
  readonly subject: GeminiDialogSubject;
  readonly closed: Promise<void>;
  readonly close: () => void;
  /** Set once the dialog is visible and its request has been created. */
  withdraw?: () => void;
  timer?: NodeJS.Timeout;
};

/**
 * Creates a request for each Gemini CLI dialog, and applies the answer with one key press. Each dialog waits for
 * its Notification hook. Blocking that hook while another dialog is open serialises the dialogs, so a key can reach
 * only the one that the user reviewed.
 */
export class GeminiDialogManager {
  #openDialog: OpenDialog | undefined;
  /** The visible dialog may not match the last hook, so no key is pressed until the turn ends. */
  #isDesynchronized = false;
  #editedPlan: string | undefined;

  constructor(
    private readonly host: AgentHost,
    private readonly readFooter: () => GeminiFooter,
  ) {}

  /** Resolves when the dialog may open. */
  async expectDialog(subject: GeminiDialogSubject): Promise<void> {
    // After a change in the external editor, the hook fires again for the same edit while its dialog stays open.
    const { filePath } = subject.details;
    if (filePath && filePath === this.#openDialog?.subject.details.filePath) {
      this.#isDesynchronized = true;
      this.closeDialog();
    }
    await this.host.waitForTypingEnd();
    while (this.#openDialog) await this.#openDialog.closed;
    if (getTitleState(this.host.screen.title) === 'blocked' && this.readFooter().kind === 'dialog')
      this.#isDesynchronized = true;
    const { promise: closed, resolve: close } = Promise.withResolvers<void>();
    const timer = setTimeout(() => this.#handleDrawTimeout(dialog), DRAW_TIMEOUT_MS);
    const dialog: OpenDialog = { subject, closed, close, timer };
    this.#openDialog = dialog;
  }

  /** Call after the debounced screen read. */
  handleFooter(footer: GeminiFooter): void {
    const titleState = getTitleState(this.host.screen.title);
    const dialog = this.#openDialog;
    if (!dialog) {
      if (titleState === 'idle') this.#isDesynchronized = false;
    } else if (dialog.withdraw) {
      if (titleState ? titleState !== 'blocked' : footer.kind === 'input') this.closeDialog();
    } else if (
      footer.kind === 'dialog' &&
      footer.options.length > 0 &&
      (titleState ?? 'blocked') === 'blocked'
    ) {
      // Without a state in the title, a partial frame could be mistaken for the previous dialog closing, so no
      // choices are offered.
      this.#createRequest(dialog, titleState && !this.#isDesynchronized ? footer.options : []);
    }
  }

  /** Returns and clears the edited text of the plan that was just approved, if the user edited it. */
  takeEditedPlan(): string | undefined {
    const text = this.#editedPlan;
    this.#editedPlan = undefined;
    return text;
  }

  closeDialog(): void {
    const dialog = this.#openDialog;
    this.#openDialog = undefined;
    clearTimeout(dialog?.timer);
    dialog?.withdraw?.();
    dialog?.close();
  }

  #handleDrawTimeout(dialog: OpenDialog): void {
    if (getTitleState(this.host.screen.title) === 'blocked' || this.readFooter().kind === 'dialog') {
      this.#createRequest(dialog, []);
    } else {
      this.#isDesynchronized = true;
      this.closeDialog();
    }
  }

  #createRequest(dialog: OpenDialog, options: readonly GeminiDialogOption[]): void {
    clearTimeout(dialog.timer);
    const spec = buildDialogRequest(dialog.subject, options);
    dialog.withdraw = this.host.createRequest(spec, async (answer) => {
      if (await this.#pressAnswerKey(dialog, spec, answer)) return;
      // A plan is not requested again, since an unchanged plan gets its previous answer automatically.
      if (this.#openDialog === dialog && spec.kind !== 'plan') this.#createRequest(dialog, []);
      throw new UserError("Gemini CLI's dialog has changed, so no key was pressed: answer in its pane.");
    });
  }

  /** Any verdict but `approve` presses Escape, which ends the turn. The user's text then follows as a message. */
  async #pressAnswerKey(dialog: OpenDialog, spec: RequestSpec, answer: RequestAnswer): Promise<boolean> {
    const isOpen = (): boolean =>
      this.#openDialog === dialog && !this.#isDesynchronized && this.readFooter().kind === 'dialog';
    if (answer.verdict !== 'approve') {
      const wasPressed = await this.host.pressKey('escape', isOpen);
      if (wasPressed || answer.verdict === 'forward') this.host.relayAnswer(spec, answer);
      return wasPressed;
    }
    const choice = spec.choices.find(({ id }) => id === answer.choices[0]);
    if (!choice) return false;
    const { plan } = dialog.subject;
    return this.host.pressKey(choice.id, () => {
      const footer = this.readFooter();
      if (!isOpen() || footer.kind !== 'dialog' || !areChoicesVisible(spec.choices, footer.options))
        return false;
      // A text field follows the choices of a plan or question. If it is selected, the key would be typed into it.
      const selectedKey = footer.options.find((option) => option.isSelected)?.key;
      if (spec.kind !== 'permission' && !spec.choices.some(({ id }) => id === selectedKey)) return false;
      if (plan && readFileSync(plan.path, 'utf8') !== plan.text) return false;
      if (plan && answer.text !== undefined) writeFileSync(plan.path, answer.text);
      this.#editedPlan = answer.text;
      return true;
    });
  }
}
