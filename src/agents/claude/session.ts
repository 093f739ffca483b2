import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { AgentHost, AgentSession, Environment, LaunchConfig } from '../contract';
import { getLastFlagValue, hasFlag } from '../shared/flags';
import { ClaudeAccountMonitor } from './account-monitor';
import type { ClaudeCommandLine } from './command-line';
import { ClaudeHook, createHookOutput } from './hooks';
import { ClaudeInbox, INBOX_VARIABLE } from './inbox';
import { buildEnvironment, hasUserTelemetry, prepareArgv, TELEMETRY_PATH } from './launch';
import { ClaudePeerRouter } from './peer-router';
import { PlanModeRestorer } from './plan-mode-restorer';
import { ClaudePromptFormatter, MAX_MID_TURN_LENGTH } from './prompt-formatter';
import { ClaudeReceiptTracker } from './receipt-tracker';
import { readInputBox } from './screen';
import { ClaudeSessionStateTracker } from './session-state-tracker';
import { getConfigDirectory, loadEffectiveSettings } from './settings';
import { parseQuotas } from './status-line';
import { ClaudeSubagentTracker } from './subagent-tracker';
import { ClaudeToolCallTracker } from './tool-call-tracker';
import { handlePostToolUse, handlePreToolUse } from './tool-hooks';
import { ClaudeTranscriptReader } from './transcript-reader';
import { parseTelemetryUsage } from './usage';
import { ClaudeUsageTracker } from './usage-tracker';

/** Lets Claude Code process an Enter before a hook's response allows it to open a dialog. */
const ENTER_PROCESSING_DELAY_MS = 100;

/** Composes one interactive run from its hooks, telemetry, transcript and terminal. */
export async function startSession(
  launch: LaunchConfig,
  host: AgentHost,
  commandLine: ClaudeCommandLine,
): Promise<AgentSession> {
  const url = await host.serveHttp(async (path, body, disconnectSignal) =>
    path === TELEMETRY_PATH
      ? onTelemetry(body)
      : onHttpHook(ClaudeHook.parse(body), Number(path.split('/')[2]), disconnectSignal),
  );
  const settings = loadEffectiveSettings(launch, commandLine);
  const argv = prepareArgv(launch, commandLine, settings, url);
  let { cwd } = launch;
  /** A resumed conversation changes to its worktree only after SessionStart. */
  let mayHaveMoved = false;
  let contextSize: number | undefined;
  let contextUsed = 0;
  let enteredAt = 0;

  const stateTracker = new ClaudeSessionStateTracker(
    host,
    settings.disableAllHooks === true || hasFlag(commandLine.flags, '--bare', '--safe-mode'),
  );
  const account = new ClaudeAccountMonitor(host);
  const planModeRestorer = new PlanModeRestorer(host);
  const calls = new ClaudeToolCallTracker(host, planModeRestorer);
  const subagents = new ClaudeSubagentTracker(launch, host);
  const peers = new ClaudePeerRouter(host, (name) => subagents.hasAgent(name));
  const usageTracker = new ClaudeUsageTracker(host, hasUserTelemetry(settings));
  const inbox: ClaudeInbox = new ClaudeInbox(
    launch.socketDirectory,
    settings.crossSessionInbound === 'refuse',
    {
      onSend: () => transcripts.followConversation(),
      onAvailable: () => host.scheduleDelivery(),
    },
  );
  const receipts = new ClaudeReceiptTracker(host, inbox.senderPids);
  const prompts = new ClaudePromptFormatter(launch, host, receipts, {
    getCwd: () => cwd,
    isWorking: () => stateTracker.isWorking,
    hasHooks: () => stateTracker.hasHooks,
    getMentionHint: (prompt) => peers.buildMentionHint(prompt),
  });
  const transcripts = new ClaudeTranscriptReader({
    onEntry: (entry) =>
      entry.kind === 'tool started' ? calls.releaseCall(entry.text) : receipts.handleEntry(entry),
    onResumable: (conversation) => host.reportMetadata({ conversation }),
    onUsage(records, source) {
      usageTracker.recordTranscriptUsage(records);
      const lastRecord = records.at(-1);
      if (!lastRecord || source !== 'main') return;
      stateTracker.onResponse();
      reportContext(lastRecord.input + lastRecord.cacheRead + lastRecord.cacheWrite + lastRecord.output);
    },
  });
  stateTracker.onMode(getLastFlagValue(commandLine.flags, '--permission-mode'));
  host.reportMetadata({ confinement: launch.readOnly ? 'tool list' : undefined });

  function reportContext(used: number): void {
    contextUsed = used;
    if (contextSize) host.reportMetadata({ context: { used, size: contextSize } });
  }

  async function onTelemetry(body: unknown): Promise<void> {
    const requests = parseTelemetryUsage(body);
    await receipts.waitForPendingReceipt();
    usageTracker.recordTelemetryUsage(requests.map(({ record }) => record));
    const conversation = requests.at(-1)?.session;
    if (conversation && !stateTracker.hasSession) host.reportMetadata({ conversation });
  }

  function onSessionStart(hook: ClaudeHook, variables: Environment): void {
    inbox.path = variables[INBOX_VARIABLE];
    const registrationPath = join(getConfigDirectory(launch), 'sessions', `${variables.CLAUDE_PID}.json`);
    host.reportMetadata({ nativeAddress: { socketPath: inbox.path, registrationPath } });
    transcripts.onSessionStart(hook);
    subagents.handleHook(hook);
    reportContext(0);
    if (hook.source === 'startup') host.reportMetadata({ cwd: hook.cwd });
    mayHaveMoved = hook.source === 'resume';
    stateTracker.onSessionStart(Boolean(inbox.path));
  }

  function updateSessionState(hook: ClaudeHook): void {
    stateTracker.onHttpHook();
    subagents.handleHook(hook);
    if (hook.agent_id) return;
    cwd = hook.cwd;
    if (mayHaveMoved) host.reportMetadata({ cwd });
    mayHaveMoved = false;
    transcripts.followConversation(hook);
    stateTracker.onMode(hook.permission_mode);
    const size = hook.context_window?.context_window_size ?? contextSize;
    if (size === contextSize) return;
    contextSize = size;
    reportContext(contextUsed);
  }

  async function onHttpHook(
    hook: ClaudeHook,
    hookIndex: number,
    disconnectSignal: AbortSignal,
  ): Promise<unknown> {
    updateSessionState(hook);
    switch (hook.hook_event_name) {
      case 'UserPromptSubmit': {
        if (hook.agent_id) return undefined;
        if (hookIndex === 0) receipts.onPrompt(hook.prompt);
        const additionalContext = prompts.getHookContext(hook.prompt, hookIndex);
        return additionalContext ? createHookOutput(hook, { additionalContext }) : undefined;
      }
      case 'PreToolUse':
        account.onWorking();
        calls.registerCall(hook);
        await Promise.all([
          host.waitForTypingEnd(),
          receipts.waitForPendingReceipt(),
          planModeRestorer.waitUntilRestored(),
        ]);
        if (performance.now() - enteredAt < ENTER_PROCESSING_DELAY_MS) await delay(ENTER_PROCESSING_DELAY_MS);
        return handlePreToolUse(hook, host, peers);
      case 'PermissionRequest':
        return calls.handlePermissionRequest(hook, hook.agent_id && hook.agent_type, disconnectSignal);
      case 'PostToolUse':
        calls.releaseCall(hook.tool_use_id);
        return (await planModeRestorer.handlePostToolUse(hook)) ?? handlePostToolUse(hook, host, peers);
      case 'PostToolUseFailure':
        if (hook.tool_name === 'ExitPlanMode') planModeRestorer.cancel();
        return calls.releaseCall(hook.tool_use_id);
      case 'PostToolBatch':
        return calls.releaseAllCalls(hook.agent_id);
      case 'SubagentStart':
        return usageTracker.needsTranscripts ? transcripts.followSubagent(hook) : undefined;
      case 'SubagentStop':
        if (hook.agent_id) transcripts.releaseTail(hook.agent_id);
        return undefined;
      case 'Stop':
        account.onWorking();
        await receipts.waitForPendingReceipt();
        return hook.agent_id ? undefined : host.endTurn(hook.last_assistant_message);
      case 'StopFailure':
        return account.onFailure(hook.error);
      case 'Notification':
        return account.onWorking();
      default:
        return undefined;
    }
  }

  return {
    argv,
    env: buildEnvironment(launch, settings, url),
    channel: inbox,
    typing: {
      readInputBox: () => readInputBox(host.screen.rows(), host.screen.cursor),
      get acceptsInputWhileWorking() {
        return stateTracker.hasHooks;
      },
      maxLengthWhileWorking: MAX_MID_TURN_LENGTH,
      enterDelayMs: 30,
      formatInput: (payload) => prompts.formatInput(payload),
      getDeferralReason: () => calls.getDeferralReason(),
    },
    providesReceipts: () => stateTracker.hasSession,
    async onHook(payload, variables) {
      const quotas = parseQuotas(payload);
      const hook = ClaudeHook.safeParse(payload).data;
      if (quotas) account.onQuotas(quotas);
      else if (hook) onSessionStart(hook, variables);
      return {};
    },
    onToolsListed: () => stateTracker.onToolsListed(),
    onOutput: () => stateTracker.onOutput(),
    onStatus({ id, state }) {
      if (id !== '') return state === 'clear' ? subagents.handleSubagentEnd(id) : undefined;
      stateTracker.onStatus(state);
      calls.onStatus(state);
      if (state !== 'working' && state !== 'blocked') planModeRestorer.cancel();
      if (state === 'working') transcripts.followConversation();
    },
    onEnter() {
      enteredAt = performance.now();
      prompts.onEnter();
    },
    async stop() {
      planModeRestorer.cancel();
      await transcripts.stop();
      for (const component of [stateTracker, account, calls, usageTracker, inbox, prompts]) component.stop();
    },
  };
}
