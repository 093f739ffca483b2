import * as z from 'zod';
import { version } from '../../../package.json';
import type { AgentHost, LaunchConfig } from '../contract';
import { buildHookCommand } from '../shared/bridge';
import { findEditRefusal, listPatchedFiles } from '../shared/edits';
import type { Flag } from '../shared/flags';
import { AppServer } from './app-server';
import { buildServerArgv, type CodexCommandLine } from './command-line';
import { createConfigFlag, parseConfigFlag } from './config-flags';

/** A first start creates Codex's databases, and waits up to 30 seconds for a concurrent start that holds them. */
const PROBE_TIMEOUT_MS = 45_000;

const HookListResult = z.object({
  data: z.array(
    z.object({
      hooks: z.array(z.object({ key: z.string(), command: z.string().optional(), currentHash: z.string() })),
    }),
  ),
});

const PreToolUsePayload = z.object({
  cwd: z.string(),
  workspace_cwd: z.string().optional(),
  tool_input: z.object({ command: z.string() }),
});

/**
 * Returns the flags that install huddle's PreToolUse hook and trust it for this run, which avoids the trust dialog.
 * The hook's hash is available only from an app-server, so this throws if none starts.
 */
export async function buildEditHookFlags(
  commandLine: CodexCommandLine,
  launch: LaunchConfig,
): Promise<Flag[]> {
  const command = buildHookCommand(launch);
  const hook = createConfigFlag('hooks.PreToolUse', [
    { matcher: '^apply_patch$', hooks: [{ type: 'command', command }] },
  ]);
  // A second flag for the same key would replace the user's.
  const overridesUserHooks = commandLine.flags.some((flag) =>
    /^hooks($|\.(PreToolUse|state))/.test(parseConfigFlag(flag)?.key ?? ''),
  );
  const probe = new AppServer(buildServerArgv(commandLine, overridesUserHooks ? [] : [hook]), launch);
  const probeTimer = setTimeout(() => void probe.stop(), PROBE_TIMEOUT_MS);
  try {
    await probe.callMethod('initialize', { clientInfo: { name: 'huddle', version } });
    const hookList = await probe.callMethod('hooks/list', { cwds: [launch.cwd] }).catch(() => undefined);
    const huddleHook = HookListResult.safeParse(hookList).data?.data[0]?.hooks.find(
      (candidate) => candidate.command === command,
    );
    return huddleHook
      ? [
          hook,
          createConfigFlag('hooks.state', { [huddleHook.key]: { trusted_hash: huddleHook.currentHash } }),
        ]
      : [];
  } finally {
    clearTimeout(probeTimer);
    await probe.stop();
  }
}

export function handleEditHook(host: AgentHost, payload: unknown): unknown {
  const { cwd, workspace_cwd: directory = cwd, tool_input: input } = PreToolUsePayload.parse(payload);
  const refusal = findEditRefusal(host, directory, listPatchedFiles(input.command));
  if (!refusal) return {};
  return {
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: refusal,
    },
  };
}
