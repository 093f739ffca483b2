import { readFile, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { AgentHost, RequestAnswer, RequestSpec } from '../contract';
import { createPlanRequest } from '../shared/request-builders';
import type { OpencodeClient } from './client';
import type { OpencodePermission, OpencodeQuestionRequest, PromptOrigin } from './events';
import type { OpencodePromptTracker } from './prompt-tracker';
import {
  BUILD_CHOICES,
  buildPermissionRequest,
  buildQuestionRequest,
  formatPlanAnswer,
  getPlanFilePath,
} from './request-specs';
import type { OpencodeSessionRegistry } from './session-registry';

type DialogReference = { readonly id: string; readonly sessionID: string };

/** Mirrors each open opencode dialog as a huddle request. */
export class OpencodeDialogManager {
  readonly #openDialogs = new Map<string, { readonly session: string; readonly withdraw: () => void }>();

  constructor(
    private readonly host: AgentHost,
    private readonly client: OpencodeClient,
    private readonly sessions: OpencodeSessionRegistry,
    private readonly prompts: OpencodePromptTracker,
  ) {}

  get hasOpenDialog(): boolean {
    return this.#openDialogs.size > 0;
  }

  openPermission(permission: OpencodePermission): void {
    this.#createRequest(permission, buildPermissionRequest(permission), (answer) =>
      this.#postAnswer(
        permission,
        `/permission/${permission.id}/reply`,
        answer.verdict === 'approve'
          ? { reply: answer.choices.includes('always') ? 'always' : 'once' }
          : { reply: 'reject', message: ('note' in answer ? answer.note : answer.text) || undefined },
      ),
    );
  }

  /** A plan's path is relative to `projectRoot`. */
  async openQuestions(request: OpencodeQuestionRequest, projectRoot: string): Promise<void> {
    const file = request.questions[0] && getPlanFilePath(request.questions[0]);
    const path = file && resolve(projectRoot, file);
    const plan = path && (await readFile(path, 'utf8').catch(() => undefined));
    if (path && plan) this.#requestPlanApproval(request, path, plan);
    else this.#askNextQuestion(request, []);
  }

  closeDialog(id: string): void {
    this.#openDialogs.get(id)?.withdraw();
    this.#openDialogs.delete(id);
  }

  /** opencode sends no event for a dialog that closes because its turn ended. */
  closeMatching(isSessionFinished: (sessionId: string) => boolean): void {
    for (const [id, { session: sessionId }] of this.#openDialogs)
      if (isSessionFinished(sessionId)) this.closeDialog(id);
  }

  /** A dialog can have several questions. They are requested one at a time and answered together. */
  #askNextQuestion(request: OpencodeQuestionRequest, answers: readonly (readonly string[])[]): void {
    const question = request.questions[answers.length];
    if (!question) return;
    this.#createRequest(request, buildQuestionRequest(question), async (answer) => {
      if ('note' in answer) return this.#dismissQuestions(request, 'user', answer.note);
      const allAnswers = [...answers, answer.verdict === 'approve' ? answer.choices : [answer.text]];
      if (allAnswers.length < request.questions.length) return this.#askNextQuestion(request, allAnswers);
      await this.#postAnswer(request, `/question/${request.id}/reply`, { answers: allAnswers });
    });
  }

  #requestPlanApproval(request: OpencodeQuestionRequest, path: string, plan: string): void {
    this.#createRequest(
      request,
      createPlanRequest(plan, BUILD_CHOICES, [{ number: 2, label: 'No', action: 'reject' }]),
      async (answer) => {
        if (answer.verdict !== 'approve')
          return this.#dismissQuestions(
            request,
            answer.verdict === 'forward' ? 'note' : 'user',
            formatPlanAnswer(answer),
          );
        // The build agent reads the file, so it must contain the approved text.
        await writeFile(path, answer.text ?? plan);
        if (answer.text !== undefined)
          await this.prompts.postFollowUp(request.sessionID, 'note', formatPlanAnswer(answer));
        await this.#postAnswer(request, `/question/${request.id}/reply`, { answers: [['Yes']] });
      },
    );
  }

  /** A rejection has no text field, so `text` is posted as a prompt. */
  async #dismissQuestions(
    request: OpencodeQuestionRequest,
    origin: PromptOrigin,
    text: string,
  ): Promise<void> {
    if (text) await this.prompts.postFollowUp(this.sessions.getRootId(request.sessionID), origin, text);
    await this.#postAnswer(request, `/question/${request.id}/reject`, {});
  }

  #createRequest(
    { id, sessionID }: DialogReference,
    spec: RequestSpec,
    respond: (answer: RequestAnswer) => Promise<void>,
  ): void {
    const withdraw = this.host.createRequest(
      { ...spec, asker: this.sessions.getSubagentName(sessionID) },
      respond,
    );
    this.#openDialogs.set(id, { session: sessionID, withdraw });
  }

  async #postAnswer({ sessionID }: DialogReference, path: string, body: object): Promise<void> {
    await this.client.sendRequest('POST', path, body, this.sessions.getDirectory(sessionID));
  }
}
