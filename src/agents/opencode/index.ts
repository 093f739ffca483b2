import { resolve } from 'node:path';
import { startPassthrough } from '../command/passthrough';
import type { AgentAdapter, AgentHost, AgentSession, LaunchConfig, TypingProfile } from '../contract';
import { CODING_AGENT_CAPABILITIES } from '../contract';
import { getLastFlagValue, hasFlag } from '../shared/flags';
import {
  buildResumeArguments,
  getProjectPath,
  HOME_SCREEN,
  isAttachCommand,
  isInteractive,
  parseOpencodeArguments,
} from './command-line';
import { buildConfigEnv, buildTuiEnv, HUDDLE_TOOL_RULES, type OpencodeRules } from './config';
import { NO_SERVER_WARNING, OpencodeConnection } from './connection';
import { configureServer } from './endpoint';
import { loadReadOnlyRules } from './read-only';
import { readInputBox, reportScreenState } from './screen';
import {
  buildServerPluginSource,
  buildShellEnv,
  handleEditRequest,
  isPluginPackageInstalled,
} from './server-plugin';
import { StartupRetryPolicy } from './startup-retry-policy';
import { buildTuiPluginSource } from './tui-plugin';
import { readUsageLog } from './usage';

function createTypingProfile({ screen }: AgentHost): TypingProfile {
  return {
    readInputBox: () => readInputBox(screen),
    acceptsInputWhileWorking: true,
    enterDelayMs: 50,
    formatInput: ({ text }) => text,
  };
}

async function resolveAgentRules(
  launch: LaunchConfig,
  host: AgentHost,
): Promise<Record<string, OpencodeRules>> {
  if (!launch.readOnly) return { build: HUDDLE_TOOL_RULES, plan: HUDDLE_TOOL_RULES };
  const rules = await loadReadOnlyRules(launch);
  host.reportMetadata({ confinement: 'tool list' });
  return rules;
}

async function applyConfig(launch: LaunchConfig, host: AgentHost): Promise<LaunchConfig> {
  return {
    ...launch,
    env: { ...launch.env, ...buildConfigEnv(launch, await resolveAgentRules(launch, host)) },
  };
}

function startWithoutServer({ argv, env }: LaunchConfig, host: AgentHost, warning: string): AgentSession {
  host.reportMetadata({ warning });
  host.setState('server', 'unknown');
  return {
    argv,
    env,
    typing: createTypingProfile(host),
    providesReceipts: () => false,
    onOutput: () => reportScreenState(host),
    stop() {},
  };
}

/** opencode exits if `conversation` was deleted, so the next start must not request it. */
function resetDeletedConversation(conversation: string, host: AgentHost): void {
  if (host.screen.bracketedPaste) return;
  const rowTexts = host.screen.rows().map(({ text }) => text);
  if (rowTexts.join('').replaceAll(' ', '').includes(`notfound:${conversation}`))
    host.reportMetadata({ conversation: HOME_SCREEN });
}

async function startWithServer(launch: LaunchConfig, host: AgentHost): Promise<AgentSession> {
  const [program = ''] = launch.argv;
  const userArgs = parseOpencodeArguments(launch.argv);
  const launchArgs = buildResumeArguments(userArgs, launch.conversation);
  const rules = await resolveAgentRules(launch, host);
  const { endpoint, args, env, warning } = await configureServer(launchArgs, launch.env);
  const opensSession =
    hasFlag(launchArgs, '-s', '--session') || Boolean(getLastFlagValue(launchArgs, '--prompt'));
  const connection = new OpencodeConnection(launch, host, endpoint, opensSession, warning);
  const url = await host.serveHttp(async (path, body) => {
    if (path === '/edit') return handleEditRequest(host, body);
    return path === '/shell-env' ? buildShellEnv(launch.env) : connection.handlePluginRequest(path, body);
  });
  const usesServerPlugin = isPluginPackageInstalled(
    resolve(launch.cwd, getProjectPath(userArgs)),
    launch.env,
  );
  const retryPolicy = new StartupRetryPolicy();
  return {
    argv: [program, ...args],
    env: {
      ...launch.env,
      ...env,
      ...buildConfigEnv(launch, rules, usesServerPlugin ? buildServerPluginSource(url) : undefined),
      ...buildTuiEnv(launch, buildTuiPluginSource(url)),
    },
    channel: connection.channel,
    typing: createTypingProfile(host),
    providesReceipts: () => connection.providesReceipts,
    onOutput(data) {
      connection.onOutput();
      if (!connection.hasTuiStarted) retryPolicy.recordOutput(data.toString());
      if (launch.conversation) resetDeletedConversation(launch.conversation, host);
    },
    shouldRetryStart: () => !connection.hasTuiStarted && retryPolicy.consumeRetry(),
    stop: () => connection.stop(),
  };
}

async function startOpencodeSession(launch: LaunchConfig, host: AgentHost): Promise<AgentSession> {
  const args = parseOpencodeArguments(launch.argv);
  if (!isInteractive(args))
    return startPassthrough(launch.readOnly ? await applyConfig(launch, host) : launch, host);
  if (hasFlag(args, '--mini'))
    return startWithoutServer(await applyConfig(launch, host), host, '--mini takes no messages');
  // The server that `attach` connects to is shared with other clients.
  if (isAttachCommand(args))
    return startWithoutServer(await applyConfig(launch, host), host, NO_SERVER_WARNING);
  return startWithServer(launch, host);
}

export const opencode: AgentAdapter = {
  kind: 'opencode',
  title: 'opencode',
  capabilities: CODING_AGENT_CAPABILITIES,
  program: 'opencode',
  planArguments: '--agent plan',
  requirements: { testedVersion: '1.19.6', helpArguments: ['--help'], flags: ['--port', '--session'] },
  startSession: startOpencodeSession,
  readUsageLog,
};
