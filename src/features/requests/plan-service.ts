import { createPlanRequest } from '../../agents/shared/request-builders';
import { UserError } from '../../lib/errors';
import type { Pane } from '../../panes/pane';
import type { Collection } from '../../storage/collection';
import type { MessageRepository } from '../messages/delivery/message-repository';
import { createMessageReport } from '../messages/message-report';
import type { BuilderReport } from './builder-reports';
import { formatSubmissionResult } from './plan-feedback';
import { reviewPlan } from './plan-review';
import { formatRequestId, getEffectiveText, isApprovalDecision, type Request } from './request';
import type { RequestService } from './request-service';
import { isPlanRevision } from './revisions';
import { diffTexts, type TextDiff } from './text-diff';

const PLAN_STATES_BY_VERDICT = {
  approve: 'approved',
  forward: 'forwarded',
  reject: 'rejected',
  reply: 'answered',
} as const;

export type PlanReport = ReturnType<PlanService['getPlanReport']>;

/** The difference between a plan and its previous version, or between the human's edit and the author's text. */
export type PlanComparison = {
  readonly against: string;
  readonly changes: TextDiff | undefined;
  /** False if the two texts are different pieces of work. */
  readonly isRevision: boolean;
};

function formatTimestamp(time: number): string {
  return new Date(time).toISOString();
}

/** Accepts plans that are submitted by tool, and reads the plan history. */
export class PlanService {
  constructor(
    private readonly requestService: RequestService,
    private readonly messageRepository: MessageRepository,
    private readonly builderReports: Pick<Collection<BuilderReport>, 'get'>,
  ) {}

  /** Returns the tool result that the author's model reads. */
  submitPlan(author: Pane, text: string): string {
    return formatSubmissionResult(this.requestService.createRequest(author, createPlanRequest(text, [])));
  }

  listPlans(isVisible: (plan: Request) => boolean): PlanReport[] {
    return this.requestService.repository
      .listPlans()
      .filter(isVisible)
      .map((plan) => this.getPlanReport(plan));
  }

  /** Treats a plan as missing unless `isVisible`. Includes the comparison only if `canCompare`. */
  getPlanDetails(id: number, isVisible: (plan: Request) => boolean, canCompare: (plan: Request) => boolean) {
    const plan = this.#requirePlan(id, isVisible);
    const comparison = canCompare(plan) ? this.comparePlan(id) : null;
    return { ...this.getPlanReport(plan), review: reviewPlan(getEffectiveText(plan)), comparison };
  }

  /** Returns null for an unedited first version. */
  comparePlan(id: number): PlanComparison | null {
    const plan = this.#requirePlan(id);
    if (plan.editedText !== undefined)
      return {
        against: "its author's text",
        changes: diffTexts(plan.text, plan.editedText),
        isRevision: true,
      };
    const previousVersion = this.requestService.getPreviousVersion(plan);
    if (!previousVersion) return null;
    return {
      against: `version ${previousVersion.version}`,
      changes: diffTexts(getEffectiveText(previousVersion), plan.text),
      isRevision: isPlanRevision(previousVersion, plan),
    };
  }

  getPlanReport(plan: Request) {
    const { id, pane, version, title, state, answer, decisions, editedText } = plan;
    const approval = decisions.find(isApprovalDecision);
    const sentTo = [...new Set(decisions.flatMap(({ messageIds }) => messageIds))]
      // The copy of a redirected message is in the same thread.
      .flatMap((thread) =>
        this.messageRepository.table.list({ thread }).filter(({ kind }) => kind === 'plan'),
      )
      .map((message) => {
        const { id, to, state, reason } = createMessageReport(message);
        const builderReport = this.builderReports.get(id);
        return {
          message: id,
          to,
          state,
          reason,
          note: message.approval?.note || null,
          report: builderReport ? { ...builderReport, at: formatTimestamp(builderReport.at) } : null,
        };
      });
    return {
      id: formatRequestId(id),
      pane: pane.name,
      version: version ?? 1,
      title,
      state: state === 'answered' && answer ? PLAN_STATES_BY_VERDICT[answer.verdict] : state,
      createdAt: formatTimestamp(plan.createdAt),
      approvedBy: approval?.userName ?? null,
      approvedAt: approval ? formatTimestamp(approval.decidedAt) : null,
      rejection: answer?.verdict === 'reject' ? answer.note : null,
      edited: editedText !== undefined,
      sentTo,
      text: getEffectiveText(plan),
    };
  }

  #requirePlan(id: number, isVisible: (plan: Request) => boolean = () => true): Request {
    const plan = this.requestService.repository.get(id);
    if (plan?.kind === 'plan' && isVisible(plan)) return plan;
    throw new UserError(`There is no plan ${formatRequestId(id)}: huddle plans lists them.`);
  }
}
