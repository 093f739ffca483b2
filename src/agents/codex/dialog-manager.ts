import { setTimeout as delay } from 'node:timers/promises';
import type { AgentHost, RequestAnswer, RequestSpec } from '../contract';
import type { AppServer } from './app-server';
import {
  buildInjectionParams,
  type CodexItem,
  type RpcMessage,
  type RpcParams,
  type RpcRequestId,
} from './protocol';
import {
  buildAsyncQuestionRequests,
  type CodexPermissionPrompt,
  type CodexQuestion,
  parsePermissionPrompt,
  parseQuestions,
} from './request-specs';
import { isSubagentDialogVisible } from './screen';
import type { CodexThreadRegistry, CodexThreadState } from './thread-registry';

/** Lets the TUI redraw after a key, so that a second Escape does not reach the input box. */
const REDRAW_DELAY_MS = 1000;

type OpenDialog = {
  readonly id: RpcRequestId;
  readonly thread: CodexThreadState;
  readonly isBlocking: boolean;
  withdraw?: () => void;
};

function getAnswerTexts(answer: RequestAnswer): readonly string[] {
  if (answer.verdict === 'approve') return answer.choices;
  if (answer.verdict === 'reply') return [answer.text];
  return [`The user declined to answer. ${answer.note}`.trim()];
}

/** Mirrors the server requests that the TUI shows as dialogs. An answer on either side closes both. */
export class CodexDialogManager {
  readonly #openDialogs = new Map<RpcRequestId, OpenDialog>();
  /** One withdraw function for each open non-blocking question. */
  readonly #asyncQuestionWithdrawals: (() => void)[] = [];
  #staleDialogCount = 0;
  #isDismissing = false;

  constructor(
    private readonly host: AgentHost,
    private readonly server: AppServer,
    private readonly threads: CodexThreadRegistry,
  ) {}

  openDialog({ id, method = '', params }: RpcMessage): void {
    if (id === undefined || typeof params?.threadId !== 'string' || this.#openDialogs.has(id)) return;
    const thread = this.threads.getOrCreate(params.threadId);
    const permission = parsePermissionPrompt(
      method,
      params,
      thread.turn?.changesByItemId.get(String(params.itemId)) ?? [],
    );
    if (!permission && method !== 'item/tool/requestUserInput') return;
    const dialog = { id, thread, isBlocking: params.isBlocking !== false };
    this.#openDialogs.set(id, dialog);
    this.#reportState();
    if (permission) this.#requestPermission(dialog, permission);
    else this.#askNextQuestion(dialog, parseQuestions(params), {});
  }

  closeDialog(id: RpcRequestId): void {
    const dialog = this.#openDialogs.get(id);
    if (!dialog) return;
    this.#openDialogs.delete(id);
    dialog.withdraw?.();
    // A tool that was waiting for permission starts now, so its start time is reset.
    const tools = dialog.thread.turn?.toolStartTimes;
    for (const tool of tools?.keys() ?? []) tools?.set(tool, performance.now());
    this.#reportState();
    void this.#dismissStaleDialogs();
  }

  /** Handles non-blocking questions, whose answers are sent as ordinary messages. */
  createAsyncQuestions({ questions }: CodexItem): void {
    for (const spec of buildAsyncQuestionRequests(questions)) {
      const respond = (answer: RequestAnswer): void =>
        this.host.relayAnswer(spec, { verdict: 'reply', text: getAnswerTexts(answer).join() });
      this.#asyncQuestionWithdrawals.push(this.host.createRequest(spec, respond));
    }
  }

  /** Called when the user submits a prompt in the pane. */
  withdrawAsyncQuestions(): void {
    for (const withdraw of this.#asyncQuestionWithdrawals.splice(0)) withdraw();
  }

  closeAll(threadId?: string): void {
    for (const { id, thread } of this.#openDialogs.values())
      if ((threadId ?? thread.id) === thread.id) this.closeDialog(id);
  }

  #requestPermission(
    dialog: OpenDialog,
    { spec, approvalResults, refusalResult }: CodexPermissionPrompt,
  ): void {
    this.#createRequest(dialog, spec, async (answer) => {
      const approvalResult =
        answer.verdict === 'approve' ? approvalResults[Number(answer.choices[0])] : undefined;
      try {
        if (answer.verdict === 'reject' && answer.note)
          await this.#injectRejectionNote(dialog.thread, answer.note);
      } finally {
        this.#sendResult(dialog, approvalResult ?? refusalResult);
      }
    });
  }

  /** A refusal has no text field. A `note` injected while the tool is pending reaches the model with the refusal. */
  async #injectRejectionNote({ id: threadId }: CodexThreadState, note: string): Promise<void> {
    await this.server.callMethod(
      'thread/inject_items',
      buildInjectionParams(threadId, 'user', `I refused that. ${note}`),
    );
  }

  /** Creates one request at a time, and responds to Codex after the last answer. */
  #askNextQuestion(
    dialog: OpenDialog,
    [question, ...remainingQuestions]: readonly CodexQuestion[],
    previousAnswers: RpcParams,
  ): void {
    if (!question) return;
    this.#createRequest(dialog, question.spec, (answer) => {
      const answers = { ...previousAnswers, [question.id]: { answers: getAnswerTexts(answer) } };
      if (remainingQuestions.length > 0 && answer.verdict !== 'reject')
        this.#askNextQuestion(dialog, remainingQuestions, answers);
      else this.#sendResult(dialog, { answers });
    });
  }

  #createRequest(
    dialog: OpenDialog,
    spec: RequestSpec,
    respond: (answer: RequestAnswer) => void | Promise<void>,
  ): void {
    const { role, name = 'subagent' } = dialog.thread;
    dialog.withdraw = this.host.createRequest(
      { ...spec, asker: role === 'subagent' ? name : undefined },
      respond,
    );
  }

  #sendResult({ id, thread }: OpenDialog, result: RpcParams): void {
    if (!this.#openDialogs.has(id)) return;
    this.server.sendMessage({ id, result });
    if (thread.role === 'subagent') this.#staleDialogCount += 1;
    this.closeDialog(id);
  }

  /**
   * The TUI keeps a subagent's dialog open after another client answers it. Escape dismisses it, and cannot reject
   * anything while no server request is open.
   */
  async #dismissStaleDialogs(): Promise<void> {
    if (this.#isDismissing) return;
    this.#isDismissing = true;
    const isStale = (): boolean => this.#openDialogs.size === 0 && isSubagentDialogVisible(this.host.screen);
    while (this.#staleDialogCount > 0 && this.#openDialogs.size === 0) {
      const wasPressed = await this.host.pressKey('escape', isStale);
      if (wasPressed || this.#openDialogs.size === 0) this.#staleDialogCount -= 1;
      if (this.#staleDialogCount > 0) await delay(REDRAW_DELAY_MS);
    }
    this.#isDismissing = false;
  }

  #reportState(): void {
    this.host.setState(
      'dialog',
      [...this.#openDialogs.values()].some(({ isBlocking }) => isBlocking) ? 'blocked' : undefined,
    );
  }
}
