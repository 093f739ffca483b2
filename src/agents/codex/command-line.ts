import { basename } from 'node:path';
import {
  createFlag,
  type Flag,
  type FlagSyntax,
  formatArguments,
  getFlags,
  getOperands,
  hasFlag,
  omitFlags,
  parseArguments,
  splitAtTerminator,
} from '../shared/flags';

export type CodexCommandLine = {
  /** The words that run Codex: `codex`, a wrapper, or `npx @openai/codex`. */
  readonly program: readonly string[];
  /** Each has its long name and at most one value. */
  readonly flags: readonly Flag[];
  /** The subcommand and its operands, such as `resume ID`. Empty for a new conversation. */
  readonly subcommand: readonly string[];
  readonly prompt?: string;
};

const FLAG_WITH_VALUE =
  /^--(add-dir|ask-for-approval|cd|config|disable|enable|env|local-provider|model|profile|remote|remote-auth-token-env|sandbox)$/;

const SYNTAX: FlagSyntax = {
  aliases: {
    '-a': '--ask-for-approval',
    '-C': '--cd',
    '-c': '--config',
    '-h': '--help',
    '-i': '--image',
    '-m': '--model',
    '-p': '--profile',
    '-s': '--sandbox',
    '-V': '--version',
    '--yolo': '--dangerously-bypass-approvals-and-sandbox',
  },
  allowsAttachedShortValue: true,
  getMaxValueCount: (name) =>
    name === '--image' ? Number.POSITIVE_INFINITY : Number(FLAG_WITH_VALUE.test(name)),
};

const LAUNCHER = /^(npx|bunx|pnpx|pnpm|yarn|node|env|mise|nice|sh|bash)$/;
const INTERACTIVE_SUBCOMMAND = /^(resume|fork)$/;
const NON_INTERACTIVE_SUBCOMMAND =
  /^(a|agents|app|app-server|apply|archive|cloud|completion|debug|delete|doctor|e|exec|exec-server|execpolicy|features|help|login|logout|mcp|mcp-server|migrate-[a-z-]+|plugin|queue|remote-control|review|sandbox|unarchive|update)$/;

/** Respells a flag as one `--name=value` for each value, so that it cannot consume the next argument. */
function normalizeFlag({ name, values }: Flag): Flag[] {
  return values.length > 0 ? values.map((value) => createFlag(name, value)) : [createFlag(name)];
}

export function parseCommandLine(argv: readonly string[]): CodexCommandLine {
  const isLauncher = LAUNCHER.test(basename(argv[0] ?? ''));
  const programLength = isLauncher ? argv.findIndex((arg) => basename(arg).startsWith('codex')) + 1 || 2 : 1;
  const args = parseArguments(argv.slice(programLength), SYNTAX);
  const flags = getFlags(args).flatMap(normalizeFlag);
  // An operand after `--` is never a subcommand.
  const leadingOperands = getOperands(splitAtTerminator(args)[0]);
  const [firstOperand = ''] = leadingOperands;
  let subcommandLength = NON_INTERACTIVE_SUBCOMMAND.test(firstOperand) ? leadingOperands.length : 0;
  if (INTERACTIVE_SUBCOMMAND.test(firstOperand)) subcommandLength = hasFlag(flags, '--last') ? 1 : 2;
  const operands = getOperands(args);
  const subcommand = operands.splice(0, subcommandLength);
  return {
    program: argv.slice(0, programLength),
    flags,
    subcommand,
    prompt: operands.join(' ') || undefined,
  };
}

/** Whether the command opens Codex's TUI. */
export function isInteractive({ flags, subcommand }: CodexCommandLine): boolean {
  return !hasFlag(flags, '--help', '--version') && !NON_INTERACTIVE_SUBCOMMAND.test(subcommand[0] ?? '');
}

/** Resumes `conversation` with the same settings, without the initial prompt, images or session selection. */
export function buildResumeCommandLine(
  { program, flags }: CodexCommandLine,
  conversation: string,
): CodexCommandLine {
  return {
    program,
    flags: omitFlags(flags, '--image', '--last', '--all', '--include-non-interactive'),
    subcommand: ['resume', conversation],
  };
}

export function buildArgv({ program, subcommand, flags, prompt }: CodexCommandLine): string[] {
  return [
    ...program,
    ...subcommand,
    ...formatArguments(flags),
    ...(prompt === undefined ? [] : ['--', prompt]),
  ];
}

/** The app-server accepts only the user's config flags. */
export function buildServerArgv({ program, flags }: CodexCommandLine, extraFlags: readonly Flag[]): string[] {
  const configFlags = flags.filter(({ name }) => /^--(config|enable|disable|strict-config)$/.test(name));
  return [...program, 'app-server', ...formatArguments([...configFlags, ...extraFlags])];
}
