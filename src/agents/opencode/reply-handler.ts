import type { AgentHost, Environment, RequestAnswer } from '../contract';
import { createPlanRequest } from '../shared/request-builders';
import type { OpencodeAssistantMessage, OpencodePart } from './events';
import type { OpencodePromptTracker } from './prompt-tracker';
import { BUILD_CHOICES, formatPlanAnswer, isPlanText } from './request-specs';
import type { OpencodeTui } from './tui';

const COLLEAGUE_MESSAGE = /^\s*<huddle-message>/;

/** In the experimental plan mode, a plan is submitted through a dialog and is never a final reply. */
export function arePlansReplies(env: Environment): boolean {
  return !/^(1|true)$/i.test(env.OPENCODE_EXPERIMENTAL_PLAN_MODE ?? env.OPENCODE_EXPERIMENTAL ?? '');
}

/** Reports each final reply as the end of a turn, or creates a request if it is a plan. */
export class OpencodeReplyHandler {
  /** For each session, the id of the user's latest unanswered prompt. */
  readonly #unansweredPromptIds = new Map<string, string>();
  #plan: { readonly session: string; readonly withdraw: () => void; isLatestMessage: boolean } | undefined;

  constructor(
    private readonly host: AgentHost,
    private readonly tui: OpencodeTui,
    private readonly prompts: OpencodePromptTracker,
    private readonly detectsPlans: boolean,
  ) {}

  /** A new user prompt in the same session withdraws the open plan request. */
  handlePromptPart(part: OpencodePart): void {
    if (part.type !== 'text' || part.synthetic || part.metadata?.huddle?.voice === 'note') return;
    const plan = this.#plan?.session === part.sessionID ? this.#plan : undefined;
    if (plan) plan.isLatestMessage = false;
    if (COLLEAGUE_MESSAGE.test(part.text)) return;
    this.#unansweredPromptIds.set(part.sessionID, part.messageID);
    plan?.withdraw();
  }

  handleFinalReply({ sessionID: sessionId, agent, parentID }: OpencodeAssistantMessage, text: string): void {
    const promptId = this.#unansweredPromptIds.get(sessionId);
    const answersUser = promptId !== undefined && promptId <= parentID;
    if (answersUser) this.#unansweredPromptIds.delete(sessionId);
    if (this.detectsPlans && agent === 'plan' && answersUser && isPlanText(text)) {
      const withdraw = this.host.createRequest(createPlanRequest(text, BUILD_CHOICES), (answer) =>
        this.#applyAnswer(sessionId, text, answer),
      );
      this.#plan = { session: sessionId, withdraw, isLatestMessage: true };
    } else {
      this.host.endTurn(text);
    }
  }

  async #applyAnswer(sessionId: string, text: string, answer: RequestAnswer): Promise<void> {
    // A colleague's later message may have produced a revised plan that the user has not reviewed.
    const isLatestMessage = this.#plan?.session === sessionId && this.#plan.isLatestMessage;
    const promptText = formatPlanAnswer(answer, isLatestMessage ? undefined : text);
    if (answer.verdict !== 'approve')
      return this.prompts.postFollowUp(sessionId, answer.verdict === 'forward' ? 'note' : 'user', promptText);
    await this.tui.showSession(sessionId);
    await this.prompts.postPrompt(sessionId, await this.tui.selectAgent('build'), 'user', promptText);
  }
}
