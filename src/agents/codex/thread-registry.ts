import type {
  CodexFileChange,
  CodexItem,
  CodexNotification,
  CodexThread,
  CollaborationMode,
  RpcParams,
  ThreadOpenResult,
} from './protocol';

const TOOL_ITEM_TYPE = /^(commandExecution|mcpToolCall|dynamicToolCall|collabAgentToolCall|sleep)$/;
const MESSAGE_ITEM_TYPE = /^(agentMessage|reasoning|plan|userMessage)$/;

export type CodexTurnState = {
  /** The `performance.now()` start time of each pending tool call, by item id. */
  readonly toolStartTimes: Map<string, number>;
  /** An approval request carries only the item id, so the changes are looked up here. */
  readonly changesByItemId: Map<string, readonly CodexFileChange[]>;
  reply: string;
  plan?: string;
};

export type CodexThreadState = {
  readonly id: string;
  /** A `helper` thread, such as the title generator, is never shown. The default is `subagent` until `updateThread`. */
  role: 'conversation' | 'subagent' | 'helper';
  name?: string;
  model: string;
  cwd?: string;
  isPlanMode: boolean;
  /** The model and reasoning effort outside plan mode, which has separate settings. */
  defaultModeSettings?: RpcParams;
  turn?: CodexTurnState;
};

function createTurnState(): CodexTurnState {
  return { toolStartTimes: new Map(), changesByItemId: new Map(), reply: '' };
}

function applyItem(turn: CodexTurnState, item: CodexItem, isStart: boolean): void {
  if (item.changes) turn.changesByItemId.set(item.id, item.changes);
  if (MESSAGE_ITEM_TYPE.test(item.type)) turn.toolStartTimes.clear();
  if (isStart) {
    if (TOOL_ITEM_TYPE.test(item.type) && item.source !== 'userShell')
      turn.toolStartTimes.set(item.id, performance.now());
    return;
  }
  turn.toolStartTimes.delete(item.id);
  if (item.type === 'plan') turn.plan = item.text;
  if (item.type === 'agentMessage' && item.phase !== 'commentary' && !item.delivery)
    turn.reply = item.text ?? '';
}

/** The state of each thread in one app-server. */
export class CodexThreadRegistry {
  /** The thread that the TUI shows. */
  current: CodexThreadState | undefined;
  readonly #states = new Map<string, CodexThreadState>();

  get all(): CodexThreadState[] {
    return [...this.#states.values()];
  }

  getOrCreate(id: string): CodexThreadState {
    return this.#states.getOrInsert(id, {
      id,
      role: 'subagent',
      model: this.current?.model ?? 'unknown',
      isPlanMode: false,
    });
  }

  updateThread({ id, ephemeral, parentThreadId, agentNickname, model }: CodexThread): CodexThreadState {
    const state = this.getOrCreate(id);
    state.role = parentThreadId ? 'subagent' : ephemeral ? 'helper' : 'conversation';
    state.name = agentNickname ?? undefined;
    state.model = model ?? state.model;
    return state;
  }

  openThread({ thread, model, cwd, reasoningEffort, collaborationMode }: ThreadOpenResult): CodexThreadState {
    const state = this.updateThread(thread);
    const settings = { model, reasoning_effort: reasoningEffort ?? null };
    this.#applySettings(state, {
      model,
      cwd,
      collaborationMode: collaborationMode ?? { mode: 'default', settings },
    });
    if (thread.status.type === 'active') state.turn ??= createTurnState();
    if (state.role === 'conversation') this.current = state;
    return state;
  }

  leaveThread(thread: CodexThreadState): void {
    thread.turn = undefined;
    if (thread === this.current) this.current = undefined;
  }

  handleNotification(notification: CodexNotification): void {
    switch (notification.method) {
      case 'thread/started':
        this.updateThread(notification.params.thread);
        break;
      case 'thread/settings/updated':
        this.#applySettings(
          this.getOrCreate(notification.params.threadId),
          notification.params.threadSettings,
        );
        break;
      case 'turn/started':
        this.getOrCreate(notification.params.threadId).turn = createTurnState();
        break;
      case 'turn/completed':
      case 'thread/closed':
        this.getOrCreate(notification.params.threadId).turn = undefined;
        break;
      case 'thread/tokenUsage/updated':
        // This arrives when the next model request starts, so any command still running is in the background.
        this.getOrCreate(notification.params.threadId).turn?.toolStartTimes.clear();
        break;
      case 'item/started':
      case 'item/completed': {
        const { turn } = this.getOrCreate(notification.params.threadId);
        if (turn) applyItem(turn, notification.params.item, notification.method === 'item/started');
      }
    }
  }

  #applySettings(
    state: CodexThreadState,
    settings: { model: string; cwd: string; collaborationMode: CollaborationMode },
  ): void {
    const { mode, settings: modeSettings } = settings.collaborationMode;
    state.model = settings.model;
    state.cwd = settings.cwd;
    state.isPlanMode = mode === 'plan';
    if (!state.isPlanMode) state.defaultModeSettings = modeSettings;
  }
}

/** With `developer_instructions: null`, Codex uses the mode's built-in instructions. */
export function buildCollaborationMode(
  { model, defaultModeSettings }: CodexThreadState,
  mode: 'plan' | 'default',
): CollaborationMode {
  return { mode, settings: { ...defaultModeSettings, model, developer_instructions: null } };
}
