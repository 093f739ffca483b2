import { basename } from 'node:path';
import {
  type Flag,
  formatArguments,
  getFlags,
  getOperands,
  hasFlag,
  omitFlags,
  parseArguments,
  splitNames,
} from '../shared/flags';

const SUBCOMMANDS =
  splitNames(`accept-program agents attach auth auto-mode config doctor gateway import install
  kill logs mcp plugin plugins purge remote-control respawn rm setup-token stop ultrareview update upgrade`);
const NON_INTERACTIVE_FLAGS = splitNames(
  '-p --print -v --version -h --help --bg --background --cloud --desktop',
);
const BOOLEAN_FLAGS =
  splitNames(`--allow-dangerously-skip-permissions --ax-screen-reader --bare --brief --chrome
  -c --continue --dangerously-skip-permissions --disable-slash-commands --exclude-dynamic-system-prompt-sections
  --fork-session --ide --no-chrome --restricted --safe-mode --strict-mcp-config --tmux --verbose`);
const VARIADIC_FLAGS =
  splitNames(`--add-dir --allowedTools --allowed-tools --betas --channels --disallowedTools
  --disallowed-tools --file --mcp-config --tools`);
const RESUME_FLAGS = splitNames('-c --continue -r --resume --from-pr --teleport');
/** Includes `--worktree`, because a resumed conversation returns to its worktree without it. */
const FIRST_LAUNCH_FLAGS = [
  ...RESUME_FLAGS,
  ...splitNames('--fork-session --session-id -w --worktree --tmux'),
];

export type ClaudeCommandLine = {
  /** The program, preceded by any wrapper such as `npx`. */
  readonly program: readonly string[];
  readonly flags: readonly Flag[];
  /** An initial prompt, or a subcommand. */
  readonly operands: readonly string[];
};

function getProgramLength(argv: readonly string[]): number {
  const programIndex = argv.findIndex(
    (word, index) => /^claude(-code)?(@|\.|$)/.test(basename(word)) && !argv[index - 1]?.startsWith('--'),
  );
  if (programIndex >= 0) return programIndex + 1;
  const firstArgumentIndex = argv.findIndex((word, index) => index > 0 && /^-|\s/.test(word));
  return firstArgumentIndex < 0 ? argv.length : firstArgumentIndex;
}

function getMaxValueCount(name: string): number {
  if (VARIADIC_FLAGS.includes(name)) return Number.POSITIVE_INFINITY;
  return BOOLEAN_FLAGS.includes(name) ? 0 : 1;
}

export function parseCommandLine(argv: readonly string[]): ClaudeCommandLine {
  const programLength = getProgramLength(argv);
  const args = parseArguments(argv.slice(programLength), { getMaxValueCount });
  return { program: argv.slice(0, programLength), flags: getFlags(args), operands: getOperands(args) };
}

export function isSubcommand({ operands }: ClaudeCommandLine): boolean {
  return SUBCOMMANDS.includes(operands[0] ?? '');
}

export function isInteractive(commandLine: ClaudeCommandLine): boolean {
  return !hasFlag(commandLine.flags, ...NON_INTERACTIVE_FLAGS) && !isSubcommand(commandLine);
}

export function resumesConversation({ flags }: ClaudeCommandLine): boolean {
  return hasFlag(flags, ...RESUME_FLAGS);
}

/** Removes the initial prompt and session flags. An undefined `conversation` starts a new one. */
export function buildResumeCommandLine(
  { program, flags }: ClaudeCommandLine,
  conversation: string | undefined,
): ClaudeCommandLine {
  const resumeFlags = conversation
    ? getFlags(parseArguments(['--resume', conversation], { getMaxValueCount }))
    : [];
  return { program, flags: [...omitFlags(flags, ...FIRST_LAUNCH_FLAGS), ...resumeFlags], operands: [] };
}

/** The prompt follows `--`, so that no variadic flag consumes it. */
export function buildArgv(
  { program, flags, operands }: ClaudeCommandLine,
  extraFlags: readonly string[],
): string[] {
  return [
    ...program,
    ...formatArguments(flags),
    ...extraFlags,
    ...(operands.length > 0 ? ['--', ...operands] : []),
  ];
}
