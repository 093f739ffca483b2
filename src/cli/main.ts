import { CommanderError } from 'commander';
import { describeError, UserError } from '../lib/errors';
import { formatSingleLine } from '../lib/text/escape-characters';
import { createProgram } from './program';

const USAGE_EXIT_STATUS = 2;

// A reader such as `head` may close the pipe early.
process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => process.exit(code === 'EPIPE' ? 0 : 1));

function reportFailure(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : USAGE_EXIT_STATUS;
  } else {
    console.error(`huddle: ${formatSingleLine(describeError(error), 4000)}`);
    process.exitCode = error instanceof UserError ? error.exitStatus : 1;
  }
}

createProgram().parseAsync().catch(reportFailure);
