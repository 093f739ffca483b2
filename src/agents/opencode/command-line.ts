import {
  type CommandArgument,
  createFlag,
  getOperands,
  hasFlag,
  omitFlags,
  parseArguments,
  splitNames,
} from '../shared/flags';

/** Reported as the conversation id after the user leaves a session for the home screen. */
export const HOME_SCREEN = 'home';

/** Excludes `attach`, which opens the TUI. */
const SUBCOMMANDS = splitNames(`acp agent auth completion console db debug export generate github import mcp
  models plug plugin pr providers run serve session stats uninstall upgrade web`);
const FLAGS_WITH_VALUE = splitNames(`--log-level --port --hostname --mdns-domain --cors -m --model -s
  --session --prompt --agent --replay-limit`);
const FIRST_LAUNCH_FLAGS = splitNames('-s --session --prompt -c --continue --fork');

/** `argv` includes the program, which is left out of the result. */
export function parseOpencodeArguments(argv: readonly string[]): CommandArgument[] {
  return parseArguments(argv.slice(1), {
    getMaxValueCount: (name) => Number(FLAGS_WITH_VALUE.includes(name)),
  });
}

export function isAttachCommand(args: readonly CommandArgument[]): boolean {
  return getOperands(args)[0] === 'attach';
}

/** The project directory, relative to the pane's working directory. */
export function getProjectPath(args: readonly CommandArgument[]): string {
  const [operand = ''] = getOperands(args);
  return SUBCOMMANDS.includes(operand) ? '' : operand;
}

export function isInteractive(args: readonly CommandArgument[]): boolean {
  return (
    !hasFlag(args, '-h', '--help', '-v', '--version') && !SUBCOMMANDS.includes(getOperands(args)[0] ?? '')
  );
}

/** Replaces the flags that apply only to the first launch. Returns `args` if `conversation` is undefined. */
export function buildResumeArguments(
  args: readonly CommandArgument[],
  conversation: string | undefined,
): readonly CommandArgument[] {
  if (conversation === undefined) return args;
  const retained = omitFlags(args, ...FIRST_LAUNCH_FLAGS);
  return conversation === HOME_SCREEN ? retained : [createFlag('--session', conversation), ...retained];
}
