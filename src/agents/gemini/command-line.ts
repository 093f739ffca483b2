import {
  type CommandArgument,
  createFlag,
  formatArguments,
  getFlags,
  getFlagValues,
  getOperands,
  hasFlag,
  omitFlags,
  parseArguments,
  splitAtTerminator,
  splitNames,
} from '../shared/flags';

/** The name of huddle's extension and of its MCP server. */
export const EXTENSION_NAME = 'huddle';

const SUBCOMMAND = /^(mcp|extensions?|skills?|hooks?|gemma|models)$/;
const HEADLESS_FLAGS = splitNames(`-p --prompt -v --version -h --help --acp --experimental-acp -l
  --list-extensions --list-models --list-sessions --delete-session`);
const FIRST_LAUNCH_FLAGS = splitNames('-i --prompt-interactive --session-id --session-file -r --resume');
const FLAGS_WITH_VALUE = [
  ...FIRST_LAUNCH_FLAGS,
  ...splitNames(`-m --model -e --extensions -w --worktree -o --output-format --approval-mode --policy
    --admin-policy --allowed-tools --allowed-mcp-server-names --include-directories`),
];

export type GeminiCommandLine = {
  /** The program, preceded by any wrapper such as `npx`. */
  readonly program: readonly string[];
  readonly args: readonly CommandArgument[];
};

export function parseCommandLine(argv: readonly string[]): GeminiCommandLine {
  const parsed = parseArguments(argv, {
    getMaxValueCount: (name) => Number(FLAGS_WITH_VALUE.includes(name)),
  });
  const programIndex = parsed.findIndex((arg) => typeof arg === 'string' && /gemini|\.sh$/.test(arg));
  const programLength = Math.max(0, programIndex) + 1;
  return { program: formatArguments(parsed.slice(0, programLength)), args: parsed.slice(programLength) };
}

export function isInteractive(args: readonly CommandArgument[]): boolean {
  return !hasFlag(args, ...HEADLESS_FLAGS) && !SUBCOMMAND.test(getOperands(args)[0] ?? '');
}

/** Removes the initial prompt and session flags. An undefined `conversation` starts a new one. */
export function buildResumeArguments(
  args: readonly CommandArgument[],
  conversation: string | undefined,
): CommandArgument[] {
  const flags = omitFlags(getFlags(args), ...FIRST_LAUNCH_FLAGS);
  return conversation ? [...flags, createFlag('--resume', conversation)] : flags;
}

/** Adds huddle to each allowlist in `args`, except that `-e none` still loads no extension. */
export function buildAllowlistFlags(args: readonly CommandArgument[]): string[] {
  const extensions = getFlagValues(args, '-e', '--extensions');
  return [
    ...(extensions.some((name) => name.toLowerCase() !== 'none') ? [`--extensions=${EXTENSION_NAME}`] : []),
    ...(hasFlag(args, '--allowed-mcp-server-names') ? [`--allowed-mcp-server-names=${EXTENSION_NAME}`] : []),
  ];
}

/** Inserts `flags` after the user's, where a wrapper forwards them, and before any `--`. */
export function insertFlags(words: readonly string[], flags: readonly string[]): string[] {
  const [before, after] = splitAtTerminator(words);
  return [...before, ...flags, ...after];
}
