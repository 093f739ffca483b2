import { quoteShellWords } from '../../lib/text/shell-quoting';
import type { LaunchConfig } from '../contract';

/** The command of huddle's MCP server, in the shape that most agents' configs use. */
export function buildMcpServerConfig({ bridgeArgv }: LaunchConfig): {
  readonly command?: string;
  readonly args: string[];
} {
  const [command, ...args] = [...bridgeArgv, 'mcp'];
  return { command, args };
}

/** The shell command of a hook that calls the session's `onHook` with the environment `variables`. */
export function buildHookCommand({ bridgeArgv }: LaunchConfig, ...variables: string[]): string {
  return quoteShellWords(...bridgeArgv, 'hook', ...variables);
}
