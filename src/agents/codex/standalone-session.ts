import type { AgentHost, AgentSession, LaunchConfig } from '../contract';
import { createFlag, hasFlag } from '../shared/flags';
import { buildArgv, type CodexCommandLine } from './command-line';
import { appendBriefing, buildMcpServerFlag, createConfigFlag } from './config-flags';
import { createTypingProfile, isPlanDialogVisible } from './screen';

/** Runs Codex without an app-server. State comes from its status reports and screen, and messages are typed. */
export function startStandaloneSession(
  launch: LaunchConfig,
  host: AgentHost,
  {
    commandLine,
    reason,
    instructions,
  }: { commandLine: CodexCommandLine; reason: string; instructions: unknown },
): AgentSession {
  // The shared daemon would outlive the pane.
  const needsNoDaemonFlag = !hasFlag(commandLine.flags, '--no-daemon', '--remote', '--cloud');
  const flags = [
    buildMcpServerFlag(launch),
    ...commandLine.flags,
    createConfigFlag('developer_instructions', appendBriefing(instructions, launch.briefing)),
    ...(needsNoDaemonFlag ? [createFlag('--no-daemon')] : []),
  ];
  host.reportMetadata({ warning: `${reason}: messages are typed` });
  host.setState('screen', 'starting');
  let hasDrawnInputBox = false;
  let reportsStatus = false;
  const typing = createTypingProfile(host.screen);

  function updateState(): void {
    hasDrawnInputBox ||= typing.readInputBox() !== undefined;
    if (isPlanDialogVisible(host.screen)) host.setState('screen', 'blocked');
    else if (hasDrawnInputBox) host.setState('screen', reportsStatus ? undefined : 'unknown');
  }

  return {
    argv: buildArgv({ ...commandLine, flags }),
    env: launch.env,
    typing,
    providesReceipts: () => false,
    onOutput: updateState,
    onStatus() {
      reportsStatus = true;
      updateState();
    },
    stop() {},
  };
}
