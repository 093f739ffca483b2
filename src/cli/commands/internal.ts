import { quoteShellWords } from '../../lib/text/shell-quoting';
import type { CommandInvocation } from '../../panes/command-line';
import { terminateSessions } from '../../terminal/pty/process-session';
import { connectIfRunning, getEnvironment } from '../client/server-client';
import type { CommandRegistrar } from './command-helpers';

/** The script exports the variables, since other users could read them in the arguments of `env`. */
function buildExecScript({ argv, env }: CommandInvocation, originalEnv: CommandInvocation['env']): string {
  const changedNames = Object.keys({ ...originalEnv, ...env }).filter(
    (name) => env[name] !== originalEnv[name] && /^\w+$/.test(name),
  );
  const assignments = changedNames.map((name) =>
    env[name] === undefined ? `unset ${name}` : `export ${name}=${quoteShellWords(env[name])}`,
  );
  return [...assignments, `exec ${quoteShellWords(...argv)}`].join('\n');
}

async function adoptNestedAgent(pid: string, argv: string[]): Promise<void> {
  const client = await connectIfRunning({});
  const adoptParams = { pid: Number(pid), argv, cwd: process.cwd(), env: getEnvironment() };
  const session = await client
    ?.request<CommandInvocation | null>('pane.adopt', adoptParams)
    .finally(() => client.close());
  if (session) console.log(buildExecScript(session, adoptParams.env));
}

/** Hidden commands: an agent's shim runs `adopt`, and the orphan reaper runs `reap` after its server is killed. */
export const registerInternalCommands: CommandRegistrar = (program) => {
  program.command('adopt <PID> <ARGUMENT...>', { hidden: true }).action(adoptNestedAgent);
  program.command('reap <PID...>', { hidden: true }).action(async (leaders: string[]) => {
    await Promise.all(leaders.map((pid) => terminateSessions({ exited: [], running: Number(pid) })));
  });
};
