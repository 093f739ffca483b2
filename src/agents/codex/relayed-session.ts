import { join, resolve } from 'node:path';
import type { AgentHost, AgentSession, LaunchConfig } from '../contract';
import { createFlag, type Flag, getLastFlagValue, omitFlags } from '../shared/flags';
import { AppServer } from './app-server';
import { buildArgv, buildServerArgv, type CodexCommandLine } from './command-line';
import { buildMcpServerFlag } from './config-flags';
import { handleEditHook } from './edit-hook';
import { buildReadOnlyFlags, extractPermissions } from './permissions';
import type { RpcParams } from './protocol';
import { openRelay } from './relay';
import { createTypingProfile } from './screen';
import { CodexSessionController } from './session-controller';

/** Codex has no plan mode flag, and would treat this initial prompt as plain text. */
const PLAN_PROMPT = /^\/plan(\s+|$)/;

/** Runs Codex's TUI against a private app-server, through huddle's relay. */
export async function startRelayedSession(
  launch: LaunchConfig,
  host: AgentHost,
  {
    commandLine: originalCommandLine,
    hookFlags,
    secretConfig,
  }: { commandLine: CodexCommandLine; hookFlags: readonly Flag[]; secretConfig: RpcParams },
): Promise<AgentSession> {
  const cwd = resolve(launch.cwd, getLastFlagValue(originalCommandLine.flags, '--cd') ?? '.');
  const { commandLine, permissionParams } = extractPermissions(
    { ...originalCommandLine, flags: omitFlags(originalCommandLine.flags, '--cd', '--no-daemon') },
    cwd,
  );
  const startsInPlanMode = PLAN_PROMPT.test(commandLine.prompt ?? '');
  const prompt = commandLine.prompt?.replace(PLAN_PROMPT, '') || undefined;
  const socketPath = join(launch.socketDirectory, 'codex');

  const readOnlyFlags = launch.readOnly ? buildReadOnlyFlags(launch.socketDirectory) : [];
  const server = new AppServer(
    buildServerArgv(originalCommandLine, [buildMcpServerFlag(launch), ...hookFlags, ...readOnlyFlags]),
    launch,
  );
  const controller = new CodexSessionController(launch, host, server, {
    permissionParams,
    secretConfig,
    startsInPlanMode,
    hasPrompt: prompt !== undefined,
  });
  const closeRelay = await openRelay(socketPath, server, controller).catch(async (error) => {
    await server.stop();
    throw error;
  });
  server.once('exit', (reason) => {
    controller.stop();
    closeRelay();
    host.log(reason);
    host.setState('server', 'unknown');
    host.reportMetadata({ warning: 'its app-server ended: restart the pane' });
    host.failInFlightMessages("Codex's app-server ended");
  });
  host.reportMetadata({
    confinement: launch.readOnly ? 'sandbox' : undefined,
    warning: hookFlags.length > 0 ? undefined : 'no hook: edits are not checked first',
  });

  // Without `--cd`, a remote TUI skips the trust dialog, and `resume --last` searches every directory.
  const flags = [
    ...commandLine.flags,
    createFlag('--cd', cwd),
    createFlag('--remote', `unix://${socketPath}`),
  ];
  return {
    argv: buildArgv({ ...commandLine, flags, prompt }),
    env: launch.env,
    channel: controller.turns,
    typing: createTypingProfile(host.screen),
    providesReceipts: () => true,
    onHook: async (payload) => handleEditHook(host, payload),
    onOutput: () => controller.plans.checkScreen(),
    stop() {
      controller.stop();
      closeRelay();
      return server.stop();
    },
  };
}
