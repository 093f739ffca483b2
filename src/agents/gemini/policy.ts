import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../lib/errors';
import type { LaunchConfig } from '../contract';
import { writePrivateFile } from '../shared/files';
import { hasFlag } from '../shared/flags';
import { EXTENSION_NAME, parseCommandLine } from './command-line';
import { getUserDirectory, listSettingsFiles } from './paths';

const READ_ONLY_TOOLS = [
  'read_file',
  'read_many_files',
  'list_directory',
  'glob',
  'grep_search',
  'google_web_search',
];

const ALLOW_HUDDLE_RULE = `
[[rule]]
mcpName = "${EXTENSION_NAME}"
toolName = "*"
decision = "allow"
priority = 999
`;

/** Denies by default, so that tools from a later version or another MCP server cannot write either. */
const READ_ONLY_RULES = `
[[rule]]
toolName = ${JSON.stringify(READ_ONLY_TOOLS)}
decision = "allow"
priority = 999

[[rule]]
toolName = "*"
decision = "deny"
priority = 998
denyMessage = "This pane is read-only."
`;

/**
 * A policy flag replaces the corresponding setting, so this selects a flag that overrides none of the user's
 * policies.
 */
function selectPolicyFlags(policyPath: string, { argv, env, cwd }: LaunchConfig): string[] | undefined {
  // Gemini CLI splits a flag's value at commas, and `sh -c` does not forward flags.
  if (policyPath.includes(',') || argv[1] === '-c') return undefined;
  const { args } = parseCommandLine(argv);
  if (hasFlag(args, '--policy')) return [`--policy=${policyPath}`];
  const settingsTexts = listSettingsFiles(env, cwd).map((path) => readFileSync(path, 'utf8'));
  const isSet = (name: string): boolean => settingsTexts.some((text) => text.includes(`"${name}"`));
  if (!isSet('policyPaths'))
    return [`--policy=${join(getUserDirectory(env), 'policies')}`, `--policy=${policyPath}`];
  return hasFlag(args, '--admin-policy') || !isSet('adminPolicyPaths')
    ? [`--admin-policy=${policyPath}`]
    : undefined;
}

/** Writes the pane's policy, and returns the flags that load it beside the user's own. */
export function installPolicy(launch: LaunchConfig): string[] {
  const rules = launch.readOnly ? ALLOW_HUDDLE_RULE + READ_ONLY_RULES : ALLOW_HUDDLE_RULE;
  const policyPath = writePrivateFile(launch.dataDirectory, 'gemini-policy.toml', rules);
  const flags = selectPolicyFlags(policyPath, launch);
  if (!flags && launch.readOnly) {
    throw new UserError(
      `Gemini CLI cannot be made read-only: ${policyPath} cannot be added to its policies. Run gemini directly, with your own policies named by --policy.`,
    );
  }
  return flags ?? [];
}

export function isAllowedWhenReadOnly(tool: string): boolean {
  return READ_ONLY_TOOLS.includes(tool) || tool.startsWith(`mcp_${EXTENSION_NAME}_`);
}
