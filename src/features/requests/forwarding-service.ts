import { createPlanRequest } from '../../agents/shared/request-builders';
import { UserError } from '../../lib/errors';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import { HUMAN } from '../../workspace/pane-names';
import type { MessageRepository } from '../messages/delivery/message-repository';
import type { MessageService } from '../messages/delivery/message-service';
import { getPaneAddress } from '../messages/message';
import type { MessageReport } from '../messages/message-report';
import type { ApprovalService } from './approval-service';
import { formatForwardingNote } from './plan-feedback';
import { formatRequestId, getEffectiveText, type Request } from './request';
import type { RequestService } from './request-service';

/** The text that a pane with no open plan can forward. `id` is set if that text is a stored plan. */
export type ForwardableText = { readonly id?: string; readonly pane: string; readonly text: string };

type ForwardOptions = {
  /** The builders' names. */
  readonly to: readonly string[];
  readonly note: string;
  /** If false, the plan is deferred until the builder's turn ends. */
  readonly now: boolean;
};

/** Approves a plan and sends it to other panes with the user's authority. */
export class ForwardingService {
  constructor(
    private readonly approvalService: ApprovalService,
    private readonly requestService: RequestService,
    private readonly messageRepository: MessageRepository,
    private readonly messageService: MessageService,
    private readonly paneRegistry: PaneRegistry,
  ) {}

  /** The last plan of `pane`, or its last reply once it has started other work or is building the plan itself. */
  getForwardableText(pane: Pane): ForwardableText {
    const plan = this.requestService.repository.getLastPlan(pane.id);
    const lastInputAt = Math.max(
      pane.promptedAt,
      this.messageRepository.table.getLastWakingMessage(pane.id)?.changedAt ?? 0,
    );
    const isCurrent = plan?.answer?.verdict === 'forward' && plan.createdAt > lastInputAt;
    const hasReply = pane.lastReply.trim() !== '';
    if (plan && (isCurrent || this.requestService.isAwaited(plan.id) || !hasReply))
      return { id: formatRequestId(plan.id), pane: pane.name, text: getEffectiveText(plan) };
    if (hasReply) return { pane: pane.name, text: pane.lastReply };
    throw new UserError(`@${pane.name} has no plan or reply to forward yet.`);
  }

  forwardPlan(plan: Request, { to, note, now }: ForwardOptions, userName: string): Promise<MessageReport[]> {
    if (plan.kind !== 'plan')
      throw new UserError(
        `Request ${formatRequestId(plan.id)} is a ${plan.kind}: only a plan can be forwarded.`,
      );
    const builders = this.#requireBuilders(to, plan.pane.id).map(getPaneAddress);
    const author = this.paneRegistry.findById(plan.pane.id);
    const isAwaited = this.requestService.isAwaited(plan.id);
    const builderNames = builders.map(({ name }) => name);
    const answer = { verdict: 'forward', note: formatForwardingNote(plan, builderNames, isAwaited) } as const;
    return this.approvalService.answerRequest(plan, answer, userName, () => {
      if (author && !isAwaited) this.messageService.sendNotice(author, answer.note);
      const approval = { authorName: plan.pane.name, note, isUrgent: now };
      return this.messageService.sendMessage({
        from: HUMAN,
        to: builders,
        text: getEffectiveText(plan),
        kind: 'plan',
        approval,
      });
    });
  }

  /** Forwards the stored plan `id`, or else stores `text` as a plan by the pane named `pane` and forwards that. */
  forwardText(
    { id, pane, text }: { readonly id?: number; readonly pane: string; readonly text: string },
    options: ForwardOptions,
    userName: string,
  ): Promise<MessageReport[]> {
    const storedPlan = id === undefined ? undefined : this.requestService.repository.get(id);
    if (storedPlan) return this.forwardPlan(storedPlan, options, userName);
    const author = this.paneRegistry.requireByName(pane);
    // Validates first, so that an invalid name leaves no open request behind.
    this.#requireBuilders(options.to, author.id);
    return this.forwardPlan(
      this.requestService.storePlan(author, createPlanRequest(text, [])),
      options,
      userName,
    );
  }

  #requireBuilders(names: readonly string[], authorId: string): Pane[] {
    const builders = [...new Set(names.map((name) => this.paneRegistry.requireByName(name)))];
    for (const { id, name, hasExited } of builders) {
      if (id === authorId) throw new UserError(`@${name} wrote this plan: name another pane.`);
      if (hasExited) throw new UserError(`@${name} has exited: restart it first.`);
    }
    return builders;
  }
}
