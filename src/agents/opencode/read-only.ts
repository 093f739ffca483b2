import { resolve } from 'node:path';
import { runChild } from '../../lib/child-process';
import { describeError, UserError } from '../../lib/errors';
import type { LaunchConfig } from '../contract';
import { getProjectPath, isAttachCommand, parseOpencodeArguments } from './command-line';
import { HUDDLE_TOOL_RULES, OpencodeConfig, type OpencodeRules } from './config';
import { runWithStartupRetries } from './startup-retry-policy';

const CONFIG_TIMEOUT_MS = 60_000;

/** The tools without side effects, with opencode's default rules. */
const READ_ONLY_TOOL_RULES: OpencodeRules = {
  read: { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask', '*.env.example': 'allow' },
  external_directory: 'ask',
  doom_loop: 'ask',
  // Tells the model that it called a tool which it does not have.
  invalid: 'allow',
  glob: 'allow',
  grep: 'allow',
  list: 'allow',
  skill: 'allow',
  question: 'allow',
  todowrite: 'allow',
};

function normalizeRule(rule: OpencodeRules[string] = {}): Record<string, string> {
  return typeof rule === 'string' ? { '*': rule } : rule;
}

/**
 * Denies every tool except `READ_ONLY_TOOL_RULES`, to which `userRules` still apply. Config merging keeps a key at
 * its first position, so each key is spelled unusually to be ordered last: `read *` matches `read`.
 */
function buildReadOnlyRules(...userRules: readonly OpencodeRules[]): OpencodeRules {
  const allowedEntries = Object.entries({ ...READ_ONLY_TOOL_RULES, ...HUDDLE_TOOL_RULES }).map(
    ([tool, fallback]) => {
      const layers = [
        fallback,
        ...(tool in READ_ONLY_TOOL_RULES ? userRules.map((rules) => rules[tool] ?? rules['*']) : []),
      ];
      const entries = layers.flatMap((rule) => Object.entries(normalizeRule(rule)));
      const uniqueEntries = entries.filter(
        ([pattern], index) => entries.findLastIndex(([other]) => other === pattern) === index,
      );
      return [`${tool} *`, Object.fromEntries(uniqueEntries)];
    },
  );
  return { '**': 'deny', ...Object.fromEntries(allowedEntries) };
}

/** Returns rules for each opencode agent, because per-agent rules override the global ones. */
export async function loadReadOnlyRules({
  argv,
  cwd,
  env,
}: LaunchConfig): Promise<Record<string, OpencodeRules>> {
  const [program = ''] = argv;
  const args = parseOpencodeArguments(argv);
  if (isAttachCommand(args))
    throw new UserError('huddle cannot make `opencode attach` read-only: its server has its own rules.');
  const options = {
    cwd: resolve(cwd, getProjectPath(args)),
    env,
    timeout: CONFIG_TIMEOUT_MS,
    maxBuffer: 1 << 26,
  };
  const printConfig = () => runChild(program, ['debug', 'config'], options);
  const { permission, agent } = await runWithStartupRetries(printConfig)
    .then(({ stdout }) => OpencodeConfig.parse(JSON.parse(stdout)))
    .catch((error) => {
      throw new UserError(`Cannot read opencode's config to make it read-only: ${describeError(error)}`);
    });
  const agentNames = ['build', 'plan', 'general', 'explore', ...Object.keys(agent)];
  return Object.fromEntries(
    agentNames.map((name) => [name, buildReadOnlyRules(permission, agent[name]?.permission ?? {})]),
  );
}
