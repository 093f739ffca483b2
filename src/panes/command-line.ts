import { resolve } from 'node:path';
import { parse } from 'shell-quote';
import which from 'which';
import type { Environment } from '../agents/contract';
import { runChild } from '../lib/child-process';
import { UsageError } from '../lib/errors';
import { isDirectory } from '../lib/files';

export type CommandInvocation = { readonly argv: readonly string[]; readonly env: Environment };

const SHELL = '/bin/sh';
/** One `NAME=value` after another, from the start of a line. */
const ASSIGNMENTS = /([A-Za-z_]\w*)=(?:'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|\\.|[^\s'"`\\])*\s+/gy;
const SHELL_EXPANSION_PATTERN = /^\w+=|[$`~*?[\\"']/;

async function runShellScript(
  script: string,
  cwd: string,
  env: Environment,
  ...args: string[]
): Promise<string> {
  return (await runChild(SHELL, ['-c', script, 'sh', ...args], { cwd, env })).stdout;
}

function isSimpleCommand(line: string): boolean {
  try {
    return !line.includes('\n') && parse(line).every((word) => typeof word === 'string' || 'pattern' in word);
  } catch {
    // `parse` throws on an expansion that it does not support.
    return false;
  }
}

async function expandCommand(line: string, cwd: string, inherited: Environment): Promise<CommandInvocation> {
  if (!SHELL_EXPANSION_PATTERN.test(line)) return { argv: line.split(/\s+/), env: inherited };
  const assignments = [...line.matchAll(ASSIGNMENTS)];
  const names = assignments.map(([, name]) => name);
  const start = assignments.map(([whole]) => whole).join('');
  // Assignment values expand differently from arguments: `~` is replaced, and there is no word splitting.
  const values = names.map((name) => `"$${name}"`).join(' ');
  const script = `set -- ${line.slice(start.length)}\n${start}\nprintf '%s\\0' ${values} "$@"`;
  const printed = await runShellScript(script, cwd, inherited).catch((error: { stderr?: string }) => {
    throw new UsageError(`Cannot read the command ${JSON.stringify(line)}: ${error.stderr?.trim()}.`);
  });
  const words = printed.split('\0').slice(0, -1);
  const assigned = Object.fromEntries(names.map((name, index) => [name, words[index]]));
  return { argv: words.slice(names.length), env: { ...inherited, ...assigned } };
}

/**
 * Turns a shell command line into what to run. A simple command runs directly, so that its agent
 * can be recognised and given more flags. Anything else runs in a shell.
 */
export async function resolveCommandLine(
  run: string,
  cwd: string,
  inherited: Environment,
): Promise<CommandInvocation> {
  const line = run.trim();
  if (line === '') throw new UsageError('A pane needs a command, as in builder=claude.');
  if (!isDirectory(cwd)) throw new UsageError(`There is no folder ${cwd}.`);
  const shellInvocation = { argv: [SHELL, '-c', line], env: inherited };
  if (!isSimpleCommand(line)) return shellInvocation;

  const { argv, env } = await expandCommand(line, cwd, inherited);
  const [program = ''] = argv;
  const isPath = program.includes('/');
  if (await which(isPath ? resolve(cwd, program) : program, { path: env.PATH, nothrow: true }))
    return { argv, env };
  if (isPath) throw new UsageError(`Cannot run ${JSON.stringify(program)}: it is not an executable file.`);
  const isBuiltIn = await runShellScript('command -v -- "$1"', cwd, env, program).catch(() => false);
  if (isBuiltIn) return shellInvocation;
  throw new UsageError(`Cannot run ${JSON.stringify(program)}: there is no such program on PATH.`);
}
