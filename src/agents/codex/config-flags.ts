import { parse } from 'smol-toml';
import { SECRET_VARIABLE, SOCKET_VARIABLE } from '../../ipc/handshake';
import type { LaunchConfig } from '../contract';
import { buildMcpServerConfig } from '../shared/bridge';
import { createFlag, type Flag } from '../shared/flags';

/** Exceeds the longest wait of any huddle tool. Codex's default is one to two minutes. */
const TOOL_TIMEOUT_SECONDS = 3600;

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

function formatInlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatInlineToml).join(',')}]`;
  if (!isTable(value)) return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  const pairs = Object.entries(value).map(
    ([key, inner]) => `${formatInlineToml(key)}=${formatInlineToml(inner)}`,
  );
  return `{${pairs.join(',')}}`;
}

/** Overrides one config `key` for this run. */
export function createConfigFlag(key: string, value: unknown): Flag {
  return createFlag('--config', `${key}=${formatInlineToml(value)}`);
}

/** A `--config` flag's key and value. As in Codex, a value that is not TOML is a string. */
export function parseConfigFlag({
  name,
  values: [value = ''],
}: Flag): { key: string; value: unknown } | undefined {
  const [, key, source = ''] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(value) ?? [];
  if (name !== '--config' || !key) return undefined;
  try {
    return { key, value: parse(`value = ${source}`).value };
  } catch {
    return { key, value: source.trim() };
  }
}

export function buildMcpServerFlag(launch: LaunchConfig): Flag {
  return createConfigFlag('mcp_servers.huddle', {
    ...buildMcpServerConfig(launch),
    env_vars: [SOCKET_VARIABLE, SECRET_VARIABLE],
    default_tools_approval_mode: 'approve',
    tool_timeout_sec: TOOL_TIMEOUT_SECONDS,
    // Otherwise a first turn can start before the tools are there.
    required: true,
  });
}

/** `developer_instructions` is a single value, so the user's text must be included with `briefing`. */
export function appendBriefing(userInstructions: unknown, briefing: string): string {
  return typeof userInstructions === 'string' && userInstructions !== ''
    ? `${userInstructions}\n\n${briefing}`
    : briefing;
}
