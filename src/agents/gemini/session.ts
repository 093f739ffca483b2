import { startPassthrough } from '../command/passthrough';
import type { AgentHost, AgentSession, Environment, LaunchConfig } from '../contract';
import { formatArguments } from '../shared/flags';
import {
  buildAllowlistFlags,
  buildResumeArguments,
  insertFlags,
  isInteractive,
  parseCommandLine,
} from './command-line';
import { GeminiDialogManager } from './dialog-manager';
import { escapeHookContext, escapePrompt } from './escaping';
import { installExtension } from './extension';
import { GeminiHook, PLANS_VARIABLE } from './hooks';
import { GeminiOutageTracker } from './outage-tracker';
import { isConversationStored } from './paths';
import { installPolicy } from './policy';
import { GeminiStateTracker } from './state-tracker';
import { GeminiToolHooks } from './tool-hooks';
import { GeminiTranscriptReader } from './transcript-reader';
import { inheritRepositoryTrust } from './trust';

/** Gemini CLI treats an Enter within 40 ms of a paste as a line break. */
const ENTER_DELAY_MS = 80;
const MAX_PIGGYBACK_LENGTH = 100_000;
const LOWER_BOUND_REASON = 'Gemini CLI does not log its requests for routing, compression and summaries';
const EDITED_PLAN_PREFIX = 'The user edited the plan before approving it. Only this version is approved:';

function createContextOutput(text: string): object {
  return { hookSpecificOutput: { additionalContext: escapeHookContext(text) } };
}

/** A headless run receives no messages. huddle adds only the policy of a read-only pane. */
function startHeadlessSession(launch: LaunchConfig, host: AgentHost): Promise<AgentSession> {
  const argv = insertFlags(launch.argv, launch.readOnly ? installPolicy(launch) : []);
  return startPassthrough({ ...launch, argv }, host);
}

function buildArgv(launch: LaunchConfig): string[] {
  const { argv, conversation, env } = launch;
  const { program, args: userArgs } = parseCommandLine(argv);
  const args = conversation
    ? buildResumeArguments(userArgs, isConversationStored(env, conversation) ? conversation : undefined)
    : userArgs;
  return [
    ...program,
    ...insertFlags(formatArguments(args), [...buildAllowlistFlags(args), ...installPolicy(launch)]),
  ];
}

export async function startSession(launch: LaunchConfig, host: AgentHost): Promise<AgentSession> {
  if (!isInteractive(parseCommandLine(launch.argv).args)) return startHeadlessSession(launch, host);
  const outage = new GeminiOutageTracker(host);
  const transcript = new GeminiTranscriptReader(host, outage);
  const tools = new GeminiToolHooks(host, launch.readOnly, () => stateTracker.readFooter());
  const dialogs = new GeminiDialogManager(host, () => stateTracker.readFooter());
  const stateTracker: GeminiStateTracker = new GeminiStateTracker(host, (footer) => {
    dialogs.handleFooter(footer);
    outage.handleDialog(footer.kind === 'dialog' ? footer.outage : undefined);
  });
  if (launch.readOnly) host.reportMetadata({ confinement: 'tool list' });

  async function handleHook(hook: GeminiHook, variables: Environment): Promise<object | undefined> {
    switch (hook.hook_event_name) {
      case 'SessionStart':
        host.reportMetadata({
          metering: { lowerBound: LOWER_BOUND_REASON },
          cwd: hook.cwd,
          context: undefined,
        });
        if (hook.source !== 'startup') host.reportMetadata({ conversation: hook.session_id });
        return;
      case 'BeforeAgent': {
        tools.beginTurn();
        const piggybackPayload = host.takePiggybackMessages(MAX_PIGGYBACK_LENGTH);
        return piggybackPayload && createContextOutput(piggybackPayload.text);
      }
      case 'BeforeTool': {
        const reason = tools.handleBeforeTool(hook, variables[PLANS_VARIABLE]);
        return reason ? { decision: 'deny', reason } : undefined;
      }
      case 'Notification':
        await dialogs.expectDialog(tools.resolveDialogSubject(hook.details));
        return;
      case 'AfterTool': {
        if (!hook.tool_response.error) tools.handleAfterTool(hook);
        await transcript.readToEnd();
        // The tool result contains only the plan's path, so the model would not notice the edit.
        const editedPlan = hook.tool_name === 'exit_plan_mode' ? dialogs.takeEditedPlan() : undefined;
        return editedPlan ? createContextOutput(`${EDITED_PLAN_PREFIX}\n\n${editedPlan}`) : undefined;
      }
      case 'AfterAgent': {
        const reply = await transcript.takeReply();
        if (reply !== undefined) host.endTurn(reply);
        stateTracker.endTurn();
        return;
      }
    }
  }

  return {
    argv: buildArgv(launch),
    env: { ...installExtension(launch), ...(await inheritRepositoryTrust(launch)) },
    typing: {
      readInputBox() {
        const footer = stateTracker.readFooter();
        return footer.kind === 'input' ? footer.draft : undefined;
      },
      acceptsInputWhileWorking: false,
      enterDelayMs: ENTER_DELAY_MS,
      hasPasteGuard: true,
      formatInput: ({ text }) => escapePrompt(text),
    },
    providesReceipts: () => stateTracker.hookStatus === 'on',
    async onHook(payload, variables) {
      const hook = GeminiHook.parse(payload);
      stateTracker.onHook(hook.hook_event_name);
      // At SessionStart of a resumed conversation, `transcript_path` can name a file that is never created.
      if (hook.hook_event_name !== 'SessionStart')
        transcript.followConversation(hook.session_id, hook.transcript_path);
      return (await handleHook(hook, variables)) ?? {};
    },
    onOutput: () => stateTracker.onOutput(),
    onTitle: (title) => stateTracker.onTitle(title),
    async stop() {
      stateTracker.stop();
      dialogs.closeDialog();
      await transcript.stop();
      outage.stop();
    },
  };
}
