import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { SECRET_VARIABLE } from '../../ipc/handshake';
import { signPath } from '../../ipc/signed-path';
import type { Environment, LaunchConfig } from '../contract';
import { buildMcpServerConfig } from '../shared/bridge';
import { writePrivateFile } from '../shared/files';
import { createFlag, getLastFlagValue, hasFlag, omitFlags } from '../shared/flags';
import {
  buildArgv,
  buildResumeCommandLine,
  type ClaudeCommandLine,
  resumesConversation,
} from './command-line';
import { buildHooksFile } from './hooks';
import { buildRelaySource } from './inbox';
import { type ClaudeSettings, getConfigDirectory, hasVariable, mergeFlagSettings } from './settings';
import { wrapStatusLine } from './status-line';

const READ_ONLY_TOOLS = 'Read,Grep,Glob';
const TELEMETRY_VARIABLE = /^(OTEL_|CLAUDE_CODE_ENABLE_TELEMETRY$)/;
/** Variables that are inherited when huddle itself was started from a Claude Code session. */
const PARENT_SESSION_VARIABLE =
  /^(CLAUDECODE|AI_AGENT|CLAUDE_(PID|ENV_FILE|PROJECT_DIR)|CLAUDE_CODE_(ENTRYPOINT|CHILD_\w+|MESSAGING_\w+|STARTER_\w+|SESSION_(ID|ATTENDED)))$/;

export const TELEMETRY_PATH = '/v1/logs';

export function hasUserTelemetry(settings: ClaudeSettings): boolean {
  return hasVariable(settings, TELEMETRY_VARIABLE) || settings.otelHeadersHelper !== undefined;
}

export function buildEnvironment({ env }: LaunchConfig, settings: ClaudeSettings, url: string): Environment {
  const telemetryEnv = {
    CLAUDE_CODE_ENABLE_TELEMETRY: '1',
    OTEL_LOGS_EXPORTER: 'otlp',
    OTEL_LOGS_EXPORT_INTERVAL: '200',
    OTEL_EXPORTER_OTLP_LOGS_PROTOCOL: 'http/json',
    // Not a header: a policy that huddle cannot read may replace the endpoint, and would then be sent the header.
    OTEL_EXPORTER_OTLP_LOGS_ENDPOINT: url + signPath(TELEMETRY_PATH, env[SECRET_VARIABLE] ?? ''),
  };
  return {
    // The agent view moves the session into a daemon, which would outlive the pane.
    CLAUDE_CODE_DISABLE_AGENT_VIEW: '1',
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !PARENT_SESSION_VARIABLE.test(name))),
    ...(hasUserTelemetry(settings) ? {} : telemetryEnv),
  };
}

/** Claude Code deletes old transcripts, and exits if `--resume` names a deleted one. */
function canResume(launch: LaunchConfig): boolean {
  const projectsDirectory = join(getConfigDirectory(launch), 'projects');
  return (
    existsSync(projectsDirectory) &&
    readdirSync(projectsDirectory).some((project) =>
      existsSync(join(projectsDirectory, project, `${launch.conversation}.jsonl`)),
    )
  );
}

function buildSystemPrompt({ cwd, briefing }: LaunchConfig, commandLine: ClaudeCommandLine): string {
  const file = getLastFlagValue(commandLine.flags, '--append-system-prompt-file');
  const userPrompts = [
    getLastFlagValue(commandLine.flags, '--append-system-prompt'),
    file && readFileSync(resolve(cwd, file), 'utf8'),
  ];
  return [...userPrompts, briefing].filter(Boolean).join('\n\n');
}

/** Allows only `READ_ONLY_TOOLS`, and only the MCP servers that are added to the result. */
export function restrictToReadOnly(commandLine: ClaudeCommandLine): ClaudeCommandLine {
  const flags = omitFlags(commandLine.flags, '--tools', '--mcp-config', '--chrome');
  return {
    ...commandLine,
    flags: [
      ...flags,
      createFlag('--tools', READ_ONLY_TOOLS),
      createFlag('--strict-mcp-config'),
      createFlag('--no-chrome'),
    ],
  };
}

/** Writes huddle's plugin and its other files, and returns the user's command with the flags that load them. */
export function prepareArgv(
  launch: LaunchConfig,
  originalCommandLine: ClaudeCommandLine,
  settings: ClaudeSettings,
  url: string,
): string[] {
  const writeLaunchFile = (name: string, content: string | object): string =>
    writePrivateFile(join(launch.dataDirectory, 'claude'), name, content);
  const { conversation } = launch;
  const commandLine = conversation
    ? buildResumeCommandLine(originalCommandLine, canResume(launch) ? conversation : undefined)
    : originalCommandLine;
  const relayPath = writeLaunchFile('relay.cjs', buildRelaySource(launch.socketDirectory));
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(relayPath)}` };
  writeLaunchFile('plugin/.claude-plugin/plugin.json', { name: 'huddle' });
  const replacedFlags = ['--append-system-prompt', '--append-system-prompt-file'];
  const extraFlags = [
    `--plugin-dir=${dirname(dirname(writeLaunchFile('plugin/hooks/hooks.json', buildHooksFile(url, launch, settings))))}`,
    `--mcp-config=${writeLaunchFile('mcp.json', { mcpServers: { huddle: { ...buildMcpServerConfig(launch), env, alwaysLoad: true } } })}`,
    '--allowedTools=mcp__huddle',
    `--append-system-prompt-file=${writeLaunchFile('briefing.md', buildSystemPrompt(launch, commandLine))}`,
  ];
  // A resumed conversation keeps its title, and by default also its previous system prompt.
  if (resumesConversation(commandLine)) extraFlags.unshift('--system-prompt-snapshot=off');
  else if (!hasFlag(commandLine.flags, '-n', '--name')) extraFlags.push(`--name=${launch.name}`);
  const launchSettings = mergeFlagSettings(launch, commandLine, wrapStatusLine(settings, launch), url);
  if (launchSettings) {
    replacedFlags.push('--settings');
    extraFlags.push(`--settings=${writeLaunchFile('settings.json', launchSettings)}`);
  }
  const { flags } = launch.readOnly ? restrictToReadOnly(commandLine) : commandLine;
  return buildArgv({ ...commandLine, flags: omitFlags(flags, ...replacedFlags) }, extraFlags);
}
