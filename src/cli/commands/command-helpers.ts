import { type Command, InvalidArgumentError } from 'commander';
import type { WorkspaceTarget } from '../client/server-client';
import type { PrintOptions } from '../io/print';

/** Adds one feature's commands to the program. */
export type CommandRegistrar = (program: Command) => void;

/** Adds a subcommand that prints a result, and so accepts `--json`. */
export function addPrintingCommand(program: Command, nameAndArguments: string, description: string): Command {
  return program.command(nameAndArguments).description(description).option('--json', 'print JSON');
}

export function getOptions<CommandOptions = object>(
  command: Command,
): WorkspaceTarget & PrintOptions & CommandOptions {
  return command.optsWithGlobals();
}

export function parseNonNegativeNumber(value: string): number {
  if (value.trim() === '' || !(Number(value) >= 0))
    throw new InvalidArgumentError('Give a number, such as 30.');
  return Number(value);
}
