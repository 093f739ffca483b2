import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { describeError, UsageError } from '../../lib/errors';
import type { Environment } from '../contract';
import { getHomeDirectory } from '../shared/files';
import { getLastFlagValue, omitFlags } from '../shared/flags';
import type { CodexCommandLine } from './command-line';
import { createConfigFlag, isTable, parseConfigFlag } from './config-flags';
import type { RpcParams } from './protocol';

/** Any user of the machine can read a command line. */
const SECRET_KEY = /\.(env|set|headers|http_headers|query_params|experimental_bearer_token)(\.|$)/;
const PATH_KEY = /_(file|json|dir|home)$/;

function getCodexHome(env: Environment): string {
  return env.CODEX_HOME || join(getHomeDirectory(env), '.codex');
}

function readTomlFile(path: string): RpcParams | undefined {
  try {
    return existsSync(path) ? parse(readFileSync(path, 'utf8')) : undefined;
  } catch (error) {
    throw new UsageError(`${path}: ${describeError(error).split('\n', 1)}`);
  }
}

/** Flattens `table` to dotted keys. Codex splits a key at every dot, so a table with a dot in a key stays nested. */
function flattenTable(table: RpcParams, prefix = ''): [string, unknown][] {
  return Object.entries(table).flatMap(([key, value]): [string, unknown][] =>
    isTable(value) && Object.keys(value).every((inner) => /^[\w-]+$/.test(inner))
      ? flattenTable(value, `${prefix}${key}.`)
      : [[prefix + key, value]],
  );
}

/**
 * The app-server has no `--profile`, so the profile's file is expanded to `--config` flags, which the user's own
 * override.
 */
export function expandProfile(
  commandLine: CodexCommandLine,
  env: Environment,
): { commandLine: CodexCommandLine; secretConfig: RpcParams } {
  const profileName = getLastFlagValue(commandLine.flags, '--profile');
  const profile = profileName && readTomlFile(join(getCodexHome(env), `${profileName}.config.toml`));
  if (!profile) return { commandLine, secretConfig: {} };
  const overriddenKeys = commandLine.flags.map((flag) => parseConfigFlag(flag)?.key);
  const entries = flattenTable(profile)
    .filter(([key]) => !overriddenKeys.includes(key))
    .map(([key, value]): [string, unknown] => {
      const isPath = PATH_KEY.test(key) && typeof value === 'string' && !value.startsWith('~');
      return [key, isPath ? resolve(getCodexHome(env), value) : value];
    });
  const profileFlags = entries
    .filter(([key]) => !SECRET_KEY.test(key))
    .map(([key, value]) => createConfigFlag(key, value));
  return {
    commandLine: { ...commandLine, flags: [...profileFlags, ...omitFlags(commandLine.flags, '--profile')] },
    secretConfig: Object.fromEntries(entries.filter(([key]) => SECRET_KEY.test(key))),
  };
}

/** Reads the user's `developer_instructions` without an app-server. */
export function readUserInstructions({ flags }: CodexCommandLine, env: Environment): unknown {
  const flagSetting = flags
    .map(parseConfigFlag)
    .findLast((setting) => setting?.key === 'developer_instructions');
  return flagSetting?.value ?? readTomlFile(join(getCodexHome(env), 'config.toml'))?.developer_instructions;
}
