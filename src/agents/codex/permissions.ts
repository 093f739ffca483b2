import { resolve } from 'node:path';
import { createFlag, type Flag, getFlagValues, omitFlags } from '../shared/flags';
import type { CodexCommandLine } from './command-line';
import { createConfigFlag, parseConfigFlag } from './config-flags';
import type { RpcParams } from './protocol';

const READ_ONLY_PROFILE = 'huddle-read-only';
const SANDBOX_MODE = /^(read-only|workspace-write|danger-full-access)$/;
const APPROVAL_POLICY = /^(untrusted|on-request|never)$/;
const PERMISSION_KEY = /^(sandbox_|approval|permissions|default_permissions)/;

/** Features that act outside the sandbox or communicate with another agent. */
const UNCONFINED_FEATURES = [
  'apps',
  'browser_use',
  'computer_use',
  'image_generation',
  'memories',
  'multi_agent',
  'multi_agent_v2',
  'plugins',
  'request_permissions_tool',
  'skill_mcp_dependency_install',
  'tool_suggest',
];

/** Returns undefined for an invalid value, so that the flag stays and Codex reports the error. */
function parsePermissionFlag({ name, values: [value = ''] }: Flag): RpcParams | undefined {
  if (name === '--sandbox' && SANDBOX_MODE.test(value)) return { sandbox: value };
  if (name === '--ask-for-approval' && APPROVAL_POLICY.test(value)) return { approvalPolicy: value };
  if (name === '--approve-for-me') {
    return { sandbox: 'workspace-write', approvalPolicy: 'on-request', approvalsReviewer: 'auto_review' };
  }
  if (name === '--dangerously-bypass-approvals-and-sandbox') {
    return { sandbox: 'danger-full-access', approvalPolicy: 'never' };
  }
  return undefined;
}

function parsePermissionSetting(flag: Flag): RpcParams | undefined {
  const { key, value } = parseConfigFlag(flag) ?? {};
  const stringValue = typeof value === 'string' ? value : undefined;
  if (key === 'sandbox_mode') return parsePermissionFlag(createFlag('--sandbox', stringValue));
  return key === 'approval_policy'
    ? parsePermissionFlag(createFlag('--ask-for-approval', stringValue))
    : undefined;
}

/**
 * With permission flags, a `--remote` TUI refuses to resume or fork. This moves them from `commandLine` to
 * `permissionParams`, which are added to each request that opens a thread.
 */
export function extractPermissions(
  commandLine: CodexCommandLine,
  cwd: string,
): { commandLine: CodexCommandLine; permissionParams: RpcParams } {
  const extraDirectories = getFlagValues(commandLine.flags, '--add-dir').map((directory) =>
    resolve(cwd, directory),
  );
  const roots = extraDirectories.length > 0 ? { runtimeWorkspaceRoots: [cwd, ...extraDirectories] } : {};
  const permissionParams = Object.assign(
    roots,
    ...commandLine.flags.map(parsePermissionSetting),
    ...commandLine.flags.map(parsePermissionFlag),
  );
  const flags = commandLine.flags.filter(
    (flag) => !parsePermissionFlag(flag) && !PERMISSION_KEY.test(parseConfigFlag(flag)?.key ?? ''),
  );
  return { commandLine: { ...commandLine, flags: omitFlags(flags, '--add-dir') }, permissionParams };
}

export function applyPermissions(params: RpcParams, permissionParams: RpcParams): RpcParams {
  // `permissions` and `sandbox` are mutually exclusive.
  return { ...params, ...permissionParams, ...('sandbox' in permissionParams && { permissions: undefined }) };
}

/** Disables every tool that runs outside the sandbox, except huddle's MCP server. */
export function buildReadOnlyConfig(mcpServers: readonly string[]): RpcParams {
  const userServers = mcpServers.filter((name) => name !== 'huddle');
  return Object.fromEntries([
    ['agents.enabled', false],
    ...UNCONFINED_FEATURES.map((feature) => [`features.${feature}`, false]),
    ...userServers.map((name) => [`mcp_servers.${name}.enabled`, false]),
  ]);
}

/**
 * Under `--sandbox read-only`, a command allowed by a user rule still runs unsandboxed. Codex never bypasses a
 * sandbox that denies a path, so this profile denies `socketDirectory`.
 */
export function buildReadOnlyFlags(socketDirectory: string): Flag[] {
  return [
    createConfigFlag(`permissions.${READ_ONLY_PROFILE}`, {
      extends: ':read-only',
      filesystem: { [socketDirectory]: 'deny' },
    }),
    createConfigFlag('default_permissions', READ_ONLY_PROFILE),
  ];
}

/** Overrides the permissions in the parameters of a thread, turn or settings request. */
export function forceReadOnly({ sandbox, sandboxPolicy, ...params }: RpcParams): RpcParams {
  return { ...params, permissions: READ_ONLY_PROFILE, approvalPolicy: 'never' };
}
