import { resolve } from 'node:path';
import * as z from 'zod';
import { describeError } from '../../lib/errors';
import type { AgentHost, LaunchConfig } from '../contract';
import { PLAN_MODE } from '../shared/metadata-values';
import { CodexAccountMonitor } from './account-monitor';
import type { AppServer } from './app-server';
import { CodexDialogManager } from './dialog-manager';
import { CodexPersistentState } from './persistent-state';
import { CodexPlanManager } from './plan-manager';
import {
  type CodexItem,
  CodexNotification,
  CodexThread,
  type RpcMessage,
  type RpcParams,
  type RpcRequestId,
  ThreadOpenResult,
  TurnInput,
} from './protocol';
import type { RelayInterceptor } from './relay';
import { type LaunchOverrides, RequestRewriter, THREAD_OPEN_METHOD } from './request-rewriter';
import {
  buildCollaborationMode,
  CodexThreadRegistry,
  type CodexThreadState,
  type CodexTurnState,
} from './thread-registry';
import { inheritRepositoryTrust } from './trust';
import { CodexTurnController } from './turn-controller';
import { CodexUsageTracker, INTERRUPTED_RESPONSE_REASON } from './usage-tracker';

const ThreadReadResult = z.object({ thread: CodexThread });

/** Observes the traffic between Codex's TUI and its server, and dispatches it to the session's components. */
export class CodexSessionController implements RelayInterceptor {
  readonly turns: CodexTurnController;
  readonly plans: CodexPlanManager;
  readonly #threads = new CodexThreadRegistry();
  readonly #dialogs: CodexDialogManager;
  readonly #usageTracker: CodexUsageTracker;
  readonly #account: CodexAccountMonitor;
  readonly #rewriter: RequestRewriter;
  #isPlanModePending: boolean;
  /** The TUI may send the initial prompt before it receives the mode change. */
  #forcesPlanModeOnFirstPrompt: boolean;

  constructor(
    private readonly launch: LaunchConfig,
    private readonly host: AgentHost,
    private readonly server: AppServer,
    overrides: LaunchOverrides,
  ) {
    const persistentState = new CodexPersistentState(launch.dataDirectory);
    this.turns = new CodexTurnController(host, server, this.#threads);
    this.plans = new CodexPlanManager(host, this.turns);
    this.#dialogs = new CodexDialogManager(host, server, this.#threads);
    this.#usageTracker = new CodexUsageTracker(host, this.#threads, persistentState);
    this.#account = new CodexAccountMonitor(host);
    this.#rewriter = new RequestRewriter(launch, server, persistentState, overrides);
    this.#isPlanModePending = overrides.startsInPlanMode;
    this.#forcesPlanModeOnFirstPrompt = overrides.startsInPlanMode && overrides.hasPrompt;
    this.turns.reportState();
    server.on('message', (message) => this.#handleServerMessage(message));
  }

  async rewriteParams(method: string, originalParams: RpcParams): Promise<RpcParams> {
    const params = await this.#rewriter.rewriteParams(method, originalParams);
    // Defers messages, so that none goes to the thread that the user is leaving.
    if (THREAD_OPEN_METHOD.test(method) && !params.ephemeral) this.host.setState('opening', 'starting');
    if (typeof params.threadId !== 'string') return params;
    const thread = this.#threads.getOrCreate(params.threadId);
    if (method === 'turn/steer' && thread.turn?.toolStartTimes.size === 0)
      this.#usageTracker.markLowerBound(INTERRUPTED_RESPONSE_REASON);
    if (/^turn\/(start|steer)$/.test(method) && thread.role === 'conversation')
      this.#dialogs.withdrawAsyncQuestions();
    if (method === 'thread/unsubscribe') this.#leaveThread(thread);
    if (method !== 'turn/start' || thread.role !== 'conversation') return params;
    this.#threads.current = thread;
    this.plans.withdrawPlan();
    this.plans.checkScreen();
    const input = TurnInput.parse(params.input).map((part) =>
      part.text === undefined ? part : { ...part, text: this.plans.applyPlanEdit(part.text) },
    );
    const mode = this.#forcesPlanModeOnFirstPrompt && {
      collaborationMode: buildCollaborationMode(thread, 'plan'),
    };
    this.#forcesPlanModeOnFirstPrompt = false;
    // Piggyback input goes last, because mentions in the user's text are identified by offset.
    return { ...params, ...mode, input: [...input, ...this.turns.prepareTurnStart(thread)] };
  }

  handleResponse(
    { method = '', params }: RpcMessage,
    response: RpcMessage,
  ): RpcMessage | Promise<RpcMessage> {
    if (method === 'turn/start') this.turns.handleTurnStartResponse(response);
    this.#account.handleResponse(method, response.result);
    if (method === 'config/read' && typeof params?.cwd === 'string')
      return inheritRepositoryTrust(response.result, params.cwd).then((result) => ({ ...response, result }));
    const activation = THREAD_OPEN_METHOD.test(method)
      ? this.#handleThreadOpened(method, response)
      : undefined;
    return activation?.then(() => response) ?? response;
  }

  handleClientAnswer(id: RpcRequestId): void {
    this.#dialogs.closeDialog(id);
  }

  stop(): void {
    this.turns.stop();
    this.plans.withdrawPlan();
    this.#account.stop();
    this.#dialogs.closeAll();
  }

  #handleThreadOpened(method: string, response: RpcMessage): Promise<void> | undefined {
    const { data: opened } = ThreadOpenResult.safeParse(response.result);
    if (opened?.thread.ephemeral) return void this.#threads.openThread(opened);
    const previousThread = this.#threads.current;
    if (opened) this.#threads.openThread(opened);
    const { current } = this.#threads;
    if (current && current !== previousThread)
      return this.#activateThread(current, method === 'thread/start');
    // If opening failed and there is no previous thread, the TUI prompts the user.
    this.host.setState('opening', current ? undefined : 'blocked');
    return undefined;
  }

  async #activateThread(thread: CodexThreadState, isNew: boolean): Promise<void> {
    this.plans.withdrawPlan();
    this.#dialogs.withdrawAsyncQuestions();
    // A new thread has no file to resume until its first turn.
    this.host.reportMetadata({ conversation: isNew ? undefined : thread.id, context: undefined });
    try {
      await this.#rewriter.ensureBriefing(thread.id, isNew);
      if (this.#isPlanModePending) {
        this.#isPlanModePending = false;
        const collaborationMode = buildCollaborationMode(thread, 'plan');
        await this.server.callMethod('thread/settings/update', { threadId: thread.id, collaborationMode });
      }
    } catch (error) {
      this.host.log(`Failed to prepare Codex thread ${thread.id}: ${describeError(error)}`);
      this.host.reportMetadata({ warning: 'not briefed' });
    }
    this.#reportMetadata();
    this.turns.reportState();
    this.host.setState('opening', undefined);
  }

  /** The server sends no further notifications for an unsubscribed thread. */
  #leaveThread(thread: CodexThreadState): void {
    if (thread.turn && thread.role !== 'helper')
      this.#usageTracker.markLowerBound(INTERRUPTED_RESPONSE_REASON);
    this.#dialogs.closeAll(thread.id);
    this.#threads.leaveThread(thread);
    this.turns.reportState();
  }

  #handleServerMessage(message: RpcMessage): void {
    if (message.id !== undefined) this.#dialogs.openDialog(message);
    const { data: notification } = CodexNotification.safeParse(message);
    if (!notification) return;
    const { method, params } = notification;
    const turn = 'threadId' in params ? this.#threads.getOrCreate(params.threadId).turn : undefined;
    this.#threads.handleNotification(notification);
    this.#usageTracker.handleNotification(notification);
    this.#account.handleNotification(notification);
    if (method === 'serverRequest/resolved') this.#dialogs.closeDialog(params.requestId);
    if (method === 'item/completed')
      this.#handleItemCompleted(this.#threads.getOrCreate(params.threadId), params.item);
    if (method === 'turn/started') this.#handleTurnStarted(this.#threads.getOrCreate(params.threadId));
    if (method === 'turn/completed') {
      this.#dialogs.closeAll(params.threadId);
      // Runs before the pane becomes idle, so that the next message neither joins this turn nor overtakes a dialog.
      if (turn && params.turn.status === 'completed')
        this.#handleTurnCompleted(this.#threads.getOrCreate(params.threadId), turn);
    }
    this.turns.handleNotification(notification);
    if (/^(turn\/|thread\/settings)/.test(method)) this.#reportMetadata();
  }

  #handleTurnStarted(thread: CodexThreadState): void {
    if (thread.role !== 'subagent' || thread.name) return;
    // The server sends no `thread/started` for a subagent.
    this.server.sendRequest({ method: 'thread/read', params: { threadId: thread.id } }, ({ result }) => {
      const { data } = ThreadReadResult.safeParse(result);
      if (data) this.#threads.updateThread(data.thread);
      this.#reportMetadata();
    });
  }

  #handleItemCompleted(thread: CodexThreadState, item: CodexItem): void {
    const { type, status, changes = [] } = item;
    if (thread === this.#threads.current) {
      if (type === 'userMessage') this.host.reportMetadata({ conversation: thread.id });
      this.#dialogs.createAsyncQuestions(item);
    }
    if (status !== 'completed') return;
    for (const path of changes.flatMap(({ path, kind }) => [path, kind.move_path ?? []].flat())) {
      this.host.recordEdit(resolve(thread.cwd ?? this.launch.cwd, path));
    }
  }

  #handleTurnCompleted(thread: CodexThreadState, { plan, reply }: CodexTurnState): void {
    if (thread !== this.#threads.current) return;
    if (plan) this.plans.proposePlan(thread, plan);
    else this.host.endTurn(reply);
  }

  #reportMetadata(): void {
    const { current, all } = this.#threads;
    this.host.reportMetadata({
      mode: current?.isPlanMode ? PLAN_MODE : undefined,
      cwd: current?.cwd,
      subagents: all
        .filter(({ role, turn }) => role === 'subagent' && turn)
        .map(({ name = 'subagent' }) => name),
    });
  }
}
