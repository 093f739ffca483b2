import type { RequestAnswer, RequestSpec } from '../../agents/contract';
import { UserError } from '../../lib/errors';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import { HUMAN } from '../../workspace/pane-names';
import type { DeliveryRouter } from '../messages/delivery/delivery-router';
import type { MessageRepository } from '../messages/delivery/message-repository';
import type { MessageService } from '../messages/delivery/message-service';
import { getPaneAddress, type Message } from '../messages/message';
import { isAwaitingDecision } from '../messages/message-operations';
import { createMessageReport, type MessageReport } from '../messages/message-report';
import { formatAnswerMessage } from './answer-message';
import {
  createHeldMessageItem,
  createRequestItem,
  getAvailableChoices,
  type PendingItem,
} from './pending-item';
import { formatRequestId, getEffectiveText, type Request } from './request';
import type { RequestService } from './request-service';

/**
 * The human's queue, and the answers to it. In every method `userName` is the login name that is recorded with the
 * decision, and the result lists the messages that the answer sent.
 */
export class ApprovalService {
  constructor(
    private readonly requestService: RequestService,
    private readonly messageRepository: MessageRepository,
    private readonly deliveryRouter: DeliveryRouter,
    private readonly messageService: MessageService,
    private readonly paneRegistry: PaneRegistry,
  ) {
    paneRegistry.on('rename', ({ id, name }) => requestService.repository.updatePaneName(id, name));
  }

  /** The open requests and the messages that await the human's decision, oldest first. */
  listPendingItems(): PendingItem[] {
    const requests = this.requestService.repository.listOpenRequests().map((request) => {
      const builderNames = this.#getBuilders(this.paneRegistry.findById(request.pane.id)).map(
        ({ name }) => name,
      );
      return createRequestItem(request, this.requestService.isAwaited(request.id), builderNames);
    });
    const heldMessages = this.messageRepository.table
      .listUnsettled()
      .filter(isAwaitingDecision)
      .map(createHeldMessageItem);
    return [...requests, ...heldMessages].sort((a, b) => a.createdAt - b.createdAt);
  }

  approveRequest(id: number, choices: readonly string[], userName: string): Promise<MessageReport[]> {
    const request = this.requestService.requireOpenRequest(id);
    const offeredIds = getAvailableChoices(request, this.requestService.isAwaited(id)).map(
      (choice) => choice.id,
    );
    const invalidChoice = choices.find((choice) => !offeredIds.includes(choice));
    if (invalidChoice !== undefined) {
      throw new UserError(
        `Request ${formatRequestId(id)} no longer offers the choice "${invalidChoice}": nothing was answered.`,
      );
    }
    return this.answerRequest(
      request,
      { verdict: 'approve', choices, text: request.editedText },
      userName,
      () => {
        if (!this.#isAnsweredByMessage(request)) return [];
        if (!this.paneRegistry.findById(request.pane.id))
          throw new UserError(`@${request.pane.name} is closed: forward its plan to another pane.`);
        const [to, text] = [[getPaneAddress(request.pane)], getEffectiveText(request)];
        const approval = { authorName: 'you', note: '', isUrgent: false };
        return this.messageService.sendMessage({ from: HUMAN, to, text, kind: 'plan', approval });
      },
    );
  }

  replyToRequest(id: number, text: string, userName: string): Promise<MessageReport[]> {
    return this.answerRequest(
      this.requestService.requireOpenRequest(id),
      { verdict: 'reply', text },
      userName,
    );
  }

  rejectRequest(id: number, note: string, userName: string): Promise<MessageReport[]> {
    const request = this.requestService.requireOpenRequest(id);
    const author = this.paneRegistry.findById(request.pane.id);
    const answer = { verdict: 'reject', note } as const;
    return this.answerRequest(request, answer, userName, () =>
      author && this.#isAnsweredByMessage(request) ? this.relayAnswer(author, request, answer) : [],
    );
  }

  /** Records `answer` in one transaction with the messages that `sendMessages` stores. */
  async answerRequest(
    request: Request,
    answer: RequestAnswer,
    userName: string,
    sendMessages: () => readonly Message[] = () => [],
  ): Promise<MessageReport[]> {
    let messages: readonly Message[] = [];
    await this.requestService.recordAnswer(request, answer, userName, () => {
      messages = sendMessages();
      return messages.filter(({ kind }) => kind === 'plan').map(({ id }) => id);
    });
    this.deliveryRouter.flush();
    return messages.map(({ id }) => createMessageReport(this.messageRepository.requireMessage(id)));
  }

  /** Sends the text of `answer` as a message, for a pane whose dialog has no text input. */
  relayAnswer(pane: Pane, spec: RequestSpec, answer: RequestAnswer): Message[] {
    if (answer.verdict === 'forward') this.messageService.sendNotice(pane, answer.note);
    const text = formatAnswerMessage(spec, answer);
    return text ? this.messageService.sendMessage({ from: HUMAN, to: [getPaneAddress(pane)], text }) : [];
  }

  /** Whether `request` is a plan whose author no longer waits at a dialog. */
  #isAnsweredByMessage({ id, kind }: Request): boolean {
    return kind === 'plan' && !this.requestService.isAwaited(id);
  }

  /** The `forwardTo` panes of `author`. A pane with the configured name replaces a builder that was closed. */
  #getBuilders(author: Pane | undefined): Pane[] {
    const { forwardToIds = [], spec } = author?.record ?? {};
    return forwardToIds.flatMap(
      (id, index) =>
        this.paneRegistry.findById(id) ?? this.paneRegistry.findByName(spec?.forwardTo?.[index] ?? '') ?? [],
    );
  }
}
