import { globSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { LaunchConfig } from '../contract';
import { getHomeDirectory, parseJson, readJsonFile } from '../shared/files';
import { getLastFlagValue } from '../shared/flags';
import type { ClaudeCommandLine } from './command-line';

const MANAGED_SETTINGS_DIRECTORY =
  process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

/** A rule such as `Edit(/src/**)` is relative to its file, and would mean something else in a copy. */
const ANCHORED_RULE = /\(\/[^/]/;

const ClaudeSettings = z.looseObject({
  env: z.record(z.string(), z.unknown()).optional(),
  allowedHttpHookUrls: z.array(z.string()).optional(),
  statusLine: z.looseObject({ command: z.string() }).optional(),
  sandbox: z
    .looseObject({ network: z.looseObject({ allowedDomains: z.array(z.string()).optional() }).optional() })
    .optional(),
});

export type ClaudeSettings = z.infer<typeof ClaudeSettings>;

export function getConfigDirectory({ env, cwd }: LaunchConfig): string {
  return resolve(cwd, env.CLAUDE_CONFIG_DIR || join(getHomeDirectory(env), '.claude'));
}

/** The value of `--settings`, or undefined if it is unreadable or invalid. */
function readFlagSettings({ cwd }: LaunchConfig, commandLine: ClaudeCommandLine): ClaudeSettings | undefined {
  const flagValue = getLastFlagValue(commandLine.flags, '--settings') ?? '{}';
  if (!flagValue.trimStart().startsWith('{')) return readJsonFile(resolve(cwd, flagValue), ClaudeSettings);
  return parseJson(flagValue, ClaudeSettings);
}

/**
 * Only the last `--settings` applies, so `extraSettings` is merged into a copy of the user's. Returns undefined if
 * no equivalent copy can be made. The sandbox applies to HTTP hooks too, so the copy allows the port of `hookUrl`.
 */
export function mergeFlagSettings(
  launch: LaunchConfig,
  commandLine: ClaudeCommandLine,
  extraSettings: ClaudeSettings,
  hookUrl: string,
): ClaudeSettings | undefined {
  const userSettings = readFlagSettings(launch, commandLine);
  if (!userSettings || ANCHORED_RULE.test(JSON.stringify(userSettings))) return undefined;
  const { sandbox } = userSettings;
  const allowedDomains = [...(sandbox?.network?.allowedDomains ?? []), new URL(hookUrl).host];
  return {
    ...userSettings,
    ...extraSettings,
    sandbox: { ...sandbox, network: { ...sandbox?.network, allowedDomains } },
  };
}

/** The managed settings: the main file, then each drop-in in name order. A later file overrides an earlier one. */
function readManagedSettings(): (ClaudeSettings | undefined)[] {
  const dropIns = globSync('managed-settings.d/*.json', { cwd: MANAGED_SETTINGS_DIRECTORY }).sort();
  return ['managed-settings.json', ...dropIns].map((file) =>
    readJsonFile(join(MANAGED_SETTINGS_DIRECTORY, file), ClaudeSettings),
  );
}

/** The user's settings in Claude Code's order of precedence. `env` includes the process environment. */
export function loadEffectiveSettings(launch: LaunchConfig, commandLine: ClaudeCommandLine): ClaudeSettings {
  const sources = getLastFlagValue(commandLine.flags, '--setting-sources');
  const readLayer = (source: string, path: string): ClaudeSettings | undefined =>
    (sources?.includes(source) ?? true) ? readJsonFile(path, ClaudeSettings) : undefined;
  const user = readLayer('user', join(getConfigDirectory(launch), 'settings.json'));
  const project = readLayer('project', join(launch.cwd, '.claude/settings.json'));
  const local = readLayer('local', join(launch.cwd, '.claude/settings.local.json'));
  const flag = readFlagSettings(launch, commandLine);
  const managed = readManagedSettings();
  const layers = [user, project, local, flag, ...managed];
  const allowLists = layers.flatMap((layer) =>
    layer?.allowedHttpHookUrls ? [layer.allowedHttpHookUrls] : [],
  );
  // A project's files can only make this setting stricter.
  const decidingLayer = [user, flag, ...managed].findLast((layer) => layer?.crossSessionInbound);
  const refusesInbound = [decidingLayer, project, local].some(
    (layer) => layer?.crossSessionInbound === 'refuse',
  );
  return Object.assign({}, ...layers, {
    allowedHttpHookUrls: allowLists.length > 0 ? allowLists.flat() : undefined,
    crossSessionInbound: refusesInbound ? 'refuse' : decidingLayer?.crossSessionInbound,
    env: Object.assign({}, launch.env, ...layers.map((layer) => layer?.env)),
  });
}

export function hasVariable({ env = {} }: ClaudeSettings, pattern: RegExp): boolean {
  return Object.entries(env).some(([name, value]) => pattern.test(name) && value !== '');
}
