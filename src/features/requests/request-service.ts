import { EventEmitter } from 'node:events';
import type { RequestAnswer, RequestSpec } from '../../agents/contract';
import { describeError, UserError } from '../../lib/errors';
import { emitIsolated } from '../../lib/listeners';
import type { Database } from '../../storage/database';
import { getReplayedAnswer } from './plan-feedback';
import { formatRequestId, getEffectiveText, type Request, type RequestDecision } from './request';
import { RequestRepository } from './request-repository';
import { isPlanRevision } from './revisions';

const MAX_COMPARED_PLANS = 10;

export type Responder = (answer: RequestAnswer) => void | Promise<void>;

/** `promptedAt` is the time of the human's last prompt to the pane. */
export type Requester = Request['pane'] & { readonly promptedAt?: number };

type RequestServiceEvents = {
  change: [request: Request];
  /** A pane resubmitted an answered plan, and is blocked at its own dialog. */
  repeat: [request: Request];
};

/** Manages the lifecycle of requests, and passes each answer to the requester's callbacks. */
export class RequestService extends EventEmitter<RequestServiceEvents> {
  readonly repository: RequestRepository;
  /** By request id. A request has several responders if an unchanged plan is resubmitted. */
  readonly #responders = new Map<number, Set<Responder>>();
  /** Ids of the resubmitted plans whose answer has been replayed. Replaying only once prevents a loop. */
  readonly #replayedRequestIds = new Set<number>();

  constructor(private readonly database: Database) {
    super();
    this.repository = new RequestRepository(database);
  }

  /** Withdraws the requests that the last server left open, except plans, which need no responder. */
  recoverOpenRequests(): void {
    for (const { id } of this.repository.listOpenRequests()) this.abandonRequest(id);
  }

  /** A revised plan withdraws its previous version. An unchanged plan returns the existing request. */
  createRequest(pane: Requester, spec: RequestSpec, respond?: Responder): Request {
    return this.database.transaction(() => {
      const previous = this.#findRevisedPlan(pane.id, spec);
      // A closed plan that is not the pane's latest becomes a new version, even if its text is unchanged.
      const isRepeat =
        previous?.text.trim() === spec.text.trim() &&
        (previous.state === 'open' || previous.id === this.repository.getLastPlan(pane.id)?.id);
      if (previous && !isRepeat) this.withdrawRequest(previous.id);
      const request =
        previous && isRepeat ? this.#reopenPlan(previous, spec) : this.#insertRequest(pane, spec, previous);
      if (!respond) return request;
      this.#responders.getOrInsert(request.id, new Set()).add(respond);
      if (request.state === 'answered') queueMicrotask(() => void this.#replayAnswer(request, spec, pane));
      return request;
    });
  }

  /**
   * Returns a function that creates requests for one run of `pane`, each time returning the function that withdraws
   * the request. When `runEnded` aborts, the run's requests are abandoned and both functions do nothing.
   */
  createRequestScope(
    pane: Requester,
    runEnded: AbortSignal,
  ): (spec: RequestSpec, respond: Responder) => () => void {
    const requestIds = new Set<number>();
    runEnded.addEventListener('abort', () => {
      for (const id of requestIds) this.abandonRequest(id);
    });
    return (spec, respond) => {
      if (runEnded.aborted) return () => {};
      const { id } = this.createRequest(pane, spec, respond);
      requestIds.add(id);
      return () => {
        if (!runEnded.aborted) this.withdrawRequest(id, respond);
      };
    };
  }

  /** Stores a plan that the human is about to answer, without withdrawing an open one. */
  storePlan(pane: Requester, spec: RequestSpec): Request {
    const lastPlan = this.repository.getLastPlan(pane.id);
    return lastPlan && getEffectiveText(lastPlan) === spec.text
      ? lastPlan
      : this.#insertRequest(pane, spec, this.#findRevisedPlan(pane.id, spec));
  }

  getPreviousVersion({ id, pane, version = 1, previousVersionId }: Request): Request | undefined {
    if (previousVersionId !== undefined) return this.repository.get(previousVersionId);
    // Format 1 numbered all of a pane's plans as one sequence.
    return version > 1 ? this.repository.getLastPlan(pane.id, id) : undefined;
  }

  /** Whether the request `id` has a responder. If not, the answer to a plan has to be sent as a message. */
  isAwaited(id: number): boolean {
    return this.#responders.has(id);
  }

  /**
   * Removes the responder `respond`, or all of them, and withdraws the request once none is left. A plan that the
   * human has edited stays open, so that the edit is not lost.
   */
  withdrawRequest(id: number, respond?: Responder): void {
    const responders = this.#responders.get(id);
    if (respond && (!responders?.delete(respond) || responders.size > 0)) return;
    this.#responders.delete(id);
    const request = this.repository.get(id);
    if (request?.state !== 'open') return;
    if (request.editedText === undefined) this.discardRequest(id);
    else this.#saveRequest(request);
  }

  /** Removes all responders and withdraws the request, unless it is a plan, which can still be forwarded. */
  abandonRequest(id: number): void {
    this.#responders.delete(id);
    if (this.repository.get(id)?.kind !== 'plan') this.withdrawRequest(id);
  }

  /** Withdraws the open request `id` without calling its responders. */
  discardRequest(id: number): void {
    this.#saveRequest({ ...this.requireOpenRequest(id), state: 'withdrawn', closedAt: Date.now() });
  }

  /** Stores `text` as the human's edit of the plan `id`, and reopens the plan if it was closed during editing. */
  editPlan(id: number, text: string): Request {
    const request = this.repository.get(id);
    if (request?.kind !== 'plan')
      throw new UserError(`Request ${formatRequestId(id)} is not a plan: only a plan can be edited.`);
    // An answered plan is immutable, so its edit becomes a new version.
    const plan =
      request.decisions.length > 0
        ? this.#insertRequest(
            request.pane,
            request,
            this.#findRevisedPlan(request.pane.id, request) ?? request,
          )
        : request;
    return this.#saveRequest({ ...plan, state: 'open', editedText: text === plan.text ? undefined : text });
  }

  requireOpenRequest(id: number): Request {
    const request = this.repository.get(id);
    if (request?.state === 'open') return request;
    throw new UserError(`Request ${formatRequestId(id)} is no longer open: nothing was answered.`);
  }

  /**
   * Stores `answer` in one transaction with the writes of `sendMessages`, then calls the responders. `sendMessages`
   * returns the ids of the messages that carry the plan.
   */
  async recordAnswer(
    request: Request,
    answer: RequestAnswer,
    userName: string,
    sendMessages: () => number[],
  ): Promise<void> {
    const { id, pane } = request;
    this.database.transaction(() => {
      const answeredAt = Date.now();
      const decisions: RequestDecision[] = [
        ...request.decisions,
        { answer, decidedAt: answeredAt, userName, messageIds: sendMessages() },
      ];
      this.#saveRequest({ ...request, state: 'answered', answer, decisions, closedAt: answeredAt });
    });
    this.#replayedRequestIds.delete(id);
    try {
      await this.#callResponders(id, answer);
    } catch (error) {
      if (answer.verdict === 'forward')
        throw new UserError(
          `The plan was forwarded, but @${pane.name} was not told: ${describeError(error)}`,
        );
      // The requester did not receive the answer, so the decision is removed from the record.
      this.#saveRequest({ ...request, state: request.editedText === undefined ? 'withdrawn' : 'open' });
      throw new UserError(`The answer to @${pane.name} failed: ${describeError(error)}`);
    }
  }

  /** The latest version of the recent plan of the pane `paneId` that `spec` revises, if there is one. */
  #findRevisedPlan(paneId: string, spec: RequestSpec): Request | undefined {
    if (spec.kind !== 'plan') return undefined;
    const plans = this.repository.listRecentPlans(paneId, MAX_COMPARED_PLANS);
    const supersededIds = new Set(plans.map(({ previousVersionId }) => previousVersionId));
    return plans.find((plan) => !supersededIds.has(plan.id) && isPlanRevision(plan, spec));
  }

  #insertRequest({ id, name }: Requester, spec: RequestSpec, previousVersion: Request | undefined): Request {
    return this.#saveRequest({
      ...spec,
      id: this.repository.getNextId(),
      pane: { id, name },
      state: 'open',
      createdAt: Date.now(),
      answer: undefined,
      decisions: [],
      version: spec.kind === 'plan' ? (previousVersion?.version ?? 0) + 1 : undefined,
      previousVersionId: previousVersion?.id,
    });
  }

  #reopenPlan(lastPlan: Request, { choices, otherOptions }: RequestSpec): Request {
    if (lastPlan.state === 'answered') return lastPlan;
    const keepsOptions = this.isAwaited(lastPlan.id) && choices.length === 0;
    return this.#saveRequest({ ...lastPlan, state: 'open', ...(!keepsOptions && { choices, otherOptions }) });
  }

  async #replayAnswer(
    request: Request,
    { choices }: RequestSpec,
    { promptedAt = 0 }: Requester,
  ): Promise<void> {
    const { id, closedAt = 0 } = request;
    const answer = getReplayedAnswer(request);
    // A prompt after the answer may have superseded it.
    if (!answer || choices.length === 0 || this.#replayedRequestIds.has(id) || promptedAt > closedAt) {
      this.emit('repeat', request);
      return;
    }
    this.#replayedRequestIds.add(id);
    await this.#callResponders(id, answer).catch(() => this.emit('repeat', request));
  }

  async #callResponders(id: number, answer: RequestAnswer): Promise<void> {
    const responders = [...(this.#responders.get(id) ?? [])];
    this.#responders.delete(id);
    await Promise.all(responders.map((respond) => respond(answer)));
  }

  #saveRequest(request: Request): Request {
    this.repository.save(request);
    this.database.afterCommit(() => emitIsolated(this, 'change', request));
    return request;
  }
}
