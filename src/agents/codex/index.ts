import { describeError, UsageError } from '../../lib/errors';
import { startPassthrough } from '../command/passthrough';
import type { AgentAdapter, AgentHost, AgentSession, LaunchConfig } from '../contract';
import { CODING_AGENT_CAPABILITIES } from '../contract';
import { hasFlag } from '../shared/flags';
import { buildResumeCommandLine, isInteractive, parseCommandLine } from './command-line';
import { buildEditHookFlags } from './edit-hook';
import { startRelayedSession } from './relayed-session';
import { startStandaloneSession } from './standalone-session';
import { readUsageLog } from './usage';
import { expandProfile, readUserInstructions } from './user-config';

/** With these flags, Codex runs without an app-server or connects to a different one. */
const FLAGS_WITHOUT_SERVER = ['--remote', '--cloud', '--oss', '--worktree'];

function rejectIfReadOnly({ readOnly }: LaunchConfig, reason: string): void {
  if (readOnly)
    throw new UsageError(
      `Codex cannot be kept read-only here: ${reason}. Run a plain, current codex, or let the pane write.`,
    );
}

async function startCodexSession(launch: LaunchConfig, host: AgentHost): Promise<AgentSession> {
  const originalCommandLine = parseCommandLine(launch.argv);
  if (!isInteractive(originalCommandLine)) {
    rejectIfReadOnly(launch, 'the command opens no conversation');
    return startPassthrough(launch, host);
  }
  const commandLine = launch.conversation
    ? buildResumeCommandLine(originalCommandLine, launch.conversation)
    : originalCommandLine;
  const incompatibleFlag = FLAGS_WITHOUT_SERVER.find((flag) => hasFlag(commandLine.flags, flag));
  const expanded = expandProfile(commandLine, launch.env);
  const hook = incompatibleFlag
    ? undefined
    : await buildEditHookFlags(expanded.commandLine, launch).catch((error) => host.log(describeError(error)));
  if (hook) return startRelayedSession(launch, host, { ...expanded, hookFlags: hook });
  const reason = incompatibleFlag ? `no app-server with ${incompatibleFlag}` : 'no app-server';
  rejectIfReadOnly(launch, reason);
  return startStandaloneSession(launch, host, {
    commandLine,
    reason,
    instructions: readUserInstructions(expanded.commandLine, launch.env),
  });
}

export const codex: AgentAdapter = {
  kind: 'codex',
  title: 'Codex',
  capabilities: CODING_AGENT_CAPABILITIES,
  program: 'codex',
  planArguments: '/plan',
  requirements: { testedVersion: '0.182.0', helpArguments: ['app-server', '--help'], flags: ['--listen'] },
  startSession: startCodexSession,
  readUsageLog,
};
