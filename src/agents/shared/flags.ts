/** One flag under its canonical `name`. `words` is its original spelling, values included. */
export type Flag = {
  readonly name: string;
  readonly values: readonly string[];
  readonly words: readonly string[];
};

/** A flag, an operand, or the `--` after which every argument is an operand. */
export type CommandArgument = Flag | string;

/** The differences between the agents' argument parsers. */
export type FlagSyntax = {
  /** Maps an alternative spelling to the canonical name. */
  readonly aliases?: Readonly<Record<string, string>>;
  /** Whether `-mx` means `-m x`. */
  readonly allowsAttachedShortValue?: boolean;
  /** The number of following arguments that the flag can consume: 0, 1 or `Infinity`. */
  getMaxValueCount(name: string): number;
};

const TERMINATOR = '--';
const ASSIGNED_VALUE = /^(-[^=]+)=(.*)$/s;
const ATTACHED_SHORT_VALUE = /^(-\w)=?(.+)$/s;
/** Other text with a leading dash, such as a prompt that starts with a list item, can be a value. */
const NOT_A_VALUE = /^--?[a-z]\S*(=|$)|^--$/i;

/** Parses the flag `word`, and removes its values from the front of `remaining`. */
function consumeFlag(word: string, remaining: string[], syntax: FlagSyntax): Flag {
  const [, spelling = word, inlineValue] =
    (syntax.allowsAttachedShortValue && ATTACHED_SHORT_VALUE.exec(word)) || ASSIGNED_VALUE.exec(word) || [];
  const name = syntax.aliases?.[spelling] ?? spelling;
  if (inlineValue !== undefined) return { name, values: [inlineValue], words: [word] };
  const nextFlagIndex = remaining.findIndex((candidate) => NOT_A_VALUE.test(candidate));
  const availableCount = nextFlagIndex < 0 ? remaining.length : nextFlagIndex;
  const values = remaining.splice(0, Math.min(availableCount, syntax.getMaxValueCount(name)));
  return { name, values, words: [word, ...values] };
}

/** Groups each flag with its values. `formatArguments` returns the original `words`. */
export function parseArguments(words: readonly string[], syntax: FlagSyntax): CommandArgument[] {
  const remaining = [...words];
  const args: CommandArgument[] = [];
  for (let word = remaining.shift(); word !== undefined; word = remaining.shift()) {
    if (word === TERMINATOR) return [...args, word, ...remaining];
    args.push(/^-./.test(word) ? consumeFlag(word, remaining, syntax) : word);
  }
  return args;
}

export function formatArguments(args: readonly CommandArgument[]): string[] {
  return args.flatMap((arg) => (typeof arg === 'string' ? arg : arg.words));
}

export function createFlag(name: string, value?: string): Flag {
  if (value === undefined) return { name, values: [], words: [name] };
  return { name, values: [value], words: [`${name}=${value}`] };
}

/** Returns the arguments before `--`, and the rest starting with it. */
export function splitAtTerminator<Argument extends CommandArgument>(
  args: readonly Argument[],
): [Argument[], Argument[]] {
  const index = (args as readonly CommandArgument[]).indexOf(TERMINATOR);
  return index < 0 ? [[...args], []] : [args.slice(0, index), args.slice(index)];
}

export function getFlags(args: readonly CommandArgument[]): Flag[] {
  return args.filter((arg) => typeof arg !== 'string');
}

export function getOperands(args: readonly CommandArgument[]): string[] {
  const [before, [, ...after]] = splitAtTerminator(args.filter((arg) => typeof arg === 'string'));
  return [...before, ...after];
}

export function hasFlag(args: readonly CommandArgument[], ...names: string[]): boolean {
  return getFlags(args).some(({ name }) => names.includes(name));
}

export function getFlagValues(args: readonly CommandArgument[], ...names: string[]): string[] {
  return getFlags(args).flatMap(({ name, values }) => (names.includes(name) ? values : []));
}

/** For a single-valued flag that may be repeated. */
export function getLastFlagValue(args: readonly CommandArgument[], name: string): string | undefined {
  return getFlagValues(args, name).at(-1);
}

export function omitFlags<Argument extends CommandArgument>(
  args: readonly Argument[],
  ...names: string[]
): Argument[] {
  return args.filter((arg: CommandArgument) => typeof arg === 'string' || !names.includes(arg.name));
}

/** Splits a whitespace-separated list of flag or subcommand names. */
export function splitNames(list: string): string[] {
  return list.trim().split(/\s+/);
}
