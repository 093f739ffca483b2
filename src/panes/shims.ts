import { writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import which from 'which';
import { getEntryPointCommand } from '../lib/runtime/entry-points';
import { quoteShellWords } from '../lib/text/shell-quoting';
import { createPrivateDirectory } from '../workspace/paths';
import type { CommandInvocation } from './command-line';
import type { NestedAgent } from './pane-spec';

type Shim = { readonly program: string; readonly path: string };

/** The script execs the real program, so signals and job control are unchanged. */
function buildShimScript(program: string, shimDirectory: string): string {
  return `#!/bin/sh
set -f; IFS=:; huddle_path=
for huddle_part in $PATH; do
  [ "$huddle_part" = ${quoteShellWords(shimDirectory)} ] || huddle_path=\${huddle_path:+$huddle_path:}$huddle_part
done
unset IFS; PATH=$huddle_path
if [ -t 0 ] && [ -t 1 ]; then eval "$(${quoteShellWords(...getEntryPointCommand('cli'))} adopt $$ -- ${quoteShellWords(program)} "$@")"; fi
exec ${quoteShellWords(program)} "$@"
`;
}

function buildShellFunctions(shims: readonly Shim[]): string {
  return shims
    .map(({ program, path }) => `function ${program} { ${quoteShellWords(path)} "$@"; }\n`)
    .join('');
}

type ShellSetup = (
  shell: CommandInvocation,
  shims: readonly Shim[],
  shimDirectory: string,
) => CommandInvocation;

/**
 * A start-up file may put an agent's directory before the shims on PATH. A shell function takes precedence over
 * PATH.
 */
const SHELL_SETUPS: Readonly<Record<string, ShellSetup>> = {
  bash({ argv, env }, shims, shimDirectory) {
    const file = join(shimDirectory, 'bashrc');
    writeFileSync(file, `${buildShellFunctions(shims)}if [ -r ~/.bashrc ]; then . ~/.bashrc; fi\n`);
    return { argv: argv.toSpliced(1, 0, '--rcfile', file), env };
  },
  zsh({ argv, env }, shims, shimDirectory) {
    const restoreZdotdir =
      env.ZDOTDIR === undefined ? 'unset ZDOTDIR' : `ZDOTDIR=${quoteShellWords(env.ZDOTDIR)}`;
    const userStartupFile = `"\${ZDOTDIR:-$HOME}/.zshenv"`;
    writeFileSync(
      join(shimDirectory, '.zshenv'),
      `${restoreZdotdir}\n${buildShellFunctions(shims)}if [ -r ${userStartupFile} ]; then . ${userStartupFile}; fi\n`,
    );
    return { argv, env: { ...env, ZDOTDIR: shimDirectory } };
  },
  fish({ argv, env }, shims) {
    const functions = shims.map(
      ({ program, path }) =>
        `functions -q ${program}; or function ${program}; ${quoteShellWords(path)} $argv; end`,
    );
    return { argv: argv.toSpliced(1, 0, '--init-command', functions.join('; ')), env };
  },
};

/** Whether `argv` is an interactive shell, which is safe to restart without confirmation. */
export function isPlainShell([program = '', ...args]: readonly string[]): boolean {
  return /^(ba|da|z|k|fi)?sh$/.test(basename(program)) && args.every((arg) => /^-([il]+|-[a-z]+)$/.test(arg));
}

/**
 * Puts a shim that notifies huddle before each installed agent on PATH. With `nestedAgent`, the shell first resumes
 * that agent and then continues interactively.
 */
export function installShims(
  invocation: CommandInvocation,
  programs: readonly string[],
  parentDirectory: string,
  nestedAgent: NestedAgent | undefined,
): CommandInvocation {
  const { argv, env } = invocation;
  const shimDirectory = join(parentDirectory, 'shims');
  const shims = programs
    .filter((program) => which.sync(program, { path: env.PATH, nothrow: true }))
    .map((program) => ({ program, path: join(shimDirectory, program) }));
  if (shims.length === 0) return invocation;
  createPrivateDirectory(shimDirectory);
  for (const { program, path } of shims)
    writeFileSync(path, buildShimScript(program, shimDirectory), { mode: 0o700 });
  const shimmed: CommandInvocation = {
    argv,
    env: { ...env, PATH: [shimDirectory, env.PATH].join(delimiter) },
  };
  if (!isPlainShell(argv)) return shimmed;

  const shell = SHELL_SETUPS[basename(argv[0] ?? '')]?.(shimmed, shims, shimDirectory) ?? shimmed;
  const resumed = shims.find(({ program }) => program === nestedAgent?.argv[0]);
  if (!nestedAgent || !resumed) return shell;
  const shellArgv = shell.env.ZDOTDIR ? ['env', `ZDOTDIR=${shell.env.ZDOTDIR}`, ...shell.argv] : shell.argv;
  const line = `cd ${quoteShellWords(nestedAgent.cwd)} && ${quoteShellWords(resumed.path, ...nestedAgent.argv.slice(1))}; exec ${quoteShellWords(...shellArgv)}`;
  return { argv: [...argv, '-i', '-c', line], env: shimmed.env };
}
