import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { UsageError } from '../../lib/errors';
import type { Environment, LaunchConfig } from '../contract';
import { writePrivateFile } from '../shared/files';

/** Maps a tool name to an action, or to actions by pattern. The last matching rule wins. */
export const OpencodeRules = z.preprocess(
  (agentRules) => (typeof agentRules === 'string' ? { '*': agentRules } : agentRules),
  z.record(z.string(), z.union([z.string(), z.record(z.string(), z.string())])).default({}),
);
export type OpencodeRules = z.infer<typeof OpencodeRules>;

export const OpencodeConfig = z.looseObject({
  instructions: z.array(z.string()).default([]),
  plugin: z.array(z.unknown()).default([]),
  mcp: z.looseObject({}).default({}),
  permission: OpencodeRules,
  agent: z.record(z.string(), z.looseObject({ permission: OpencodeRules })).default({}),
});

const TuiConfig = z.looseObject({
  plugin: z.array(z.union([z.string(), z.tuple([z.string(), z.unknown()])])).default([]),
});

export const HUDDLE_TOOL_RULES: OpencodeRules = { 'huddle_*': 'allow' };

const JSON_STRING = String.raw`("(?:[^"\\]|\\.)*")`;
const COMMENT = new RegExp(String.raw`${JSON_STRING}|//.*|/\*[^]*?\*/`, 'g');
const TRAILING_COMMA = new RegExp(String.raw`${JSON_STRING}|,(?=\s*[}\]])`, 'g');

/** opencode's JSON may have comments and trailing commas. */
function parseConfig<Schema extends z.ZodType>(
  schema: Schema,
  variable: string,
  text: string,
): z.infer<Schema> {
  try {
    return schema.parse(JSON.parse(text.replace(COMMENT, '$1').replace(TRAILING_COMMA, '$1').trim() || '{}'));
  } catch {
    throw new UsageError(
      `${variable} is not a valid opencode config, so huddle cannot merge its settings into it.`,
    );
  }
}

function writePlugin(directory: string, name: string, source: string): string {
  return pathToFileURL(writePrivateFile(directory, name, source)).href;
}

/** Merges the briefing, huddle's MCP server, `agentRules` and `plugin` into the user's inline config. */
export function buildConfigEnv(
  launch: LaunchConfig,
  agentRules: Readonly<Record<string, OpencodeRules>>,
  plugin?: string,
): Environment {
  const userConfig = parseConfig(
    OpencodeConfig,
    'OPENCODE_CONFIG_CONTENT',
    launch.env.OPENCODE_CONFIG_CONTENT ?? '',
  );
  const agents = Object.entries(agentRules).map(([name, extraRules]) => [
    name,
    { ...userConfig.agent[name], permission: { ...userConfig.agent[name]?.permission, ...extraRules } },
  ]);
  const config = {
    ...userConfig,
    instructions: [
      ...userConfig.instructions,
      writePrivateFile(launch.dataDirectory, 'briefing.md', launch.briefing),
    ],
    plugin: plugin
      ? [...userConfig.plugin, writePlugin(launch.dataDirectory, 'server-plugin.js', plugin)]
      : userConfig.plugin,
    mcp: {
      ...userConfig.mcp,
      huddle: { type: 'local', command: [...launch.bridgeArgv, 'mcp'], enabled: true },
    },
    permission: { ...userConfig.permission, ...HUDDLE_TOOL_RULES },
    agent: { ...userConfig.agent, ...Object.fromEntries(agents) },
  };
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) };
}

/** Adds a TUI plugin for this run, and merges the file that the user's OPENCODE_TUI_CONFIG names. */
export function buildTuiEnv({ env, cwd, dataDirectory }: LaunchConfig, source: string): Environment {
  const path = env.OPENCODE_TUI_CONFIG && resolve(cwd, env.OPENCODE_TUI_CONFIG);
  const text = path && existsSync(path) ? readFileSync(path, 'utf8') : '';
  const userConfig = parseConfig(TuiConfig, 'OPENCODE_TUI_CONFIG', text);
  const resolvePluginPath = (spec: string): string =>
    path && spec.startsWith('.') ? resolve(dirname(path), spec) : spec;
  const plugin = [
    ...userConfig.plugin.map((entry) =>
      typeof entry === 'string' ? resolvePluginPath(entry) : [resolvePluginPath(entry[0]), entry[1]],
    ),
    writePlugin(dataDirectory, 'screen-plugin.js', source),
  ];
  return { OPENCODE_TUI_CONFIG: writePrivateFile(dataDirectory, 'tui.json', { ...userConfig, plugin }) };
}
