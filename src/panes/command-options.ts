import { listInstalledAgents } from '../agents';
import type { Environment } from '../agents/contract';
import { quoteShellWords } from '../lib/text/shell-quoting';

/** A command that the launcher offers for a new pane. `name` is the pane's default name. */
type CommandOption = { readonly name: string; readonly title: string; readonly run: string };

export function getShellCommand(env: Environment): string {
  return quoteShellWords(env.SHELL ?? 'sh');
}

/** The installed agents, then the user's shell. */
export function listCommandOptions(env: Environment): CommandOption[] {
  return [
    ...listInstalledAgents(env).map(({ program, title }) => ({ name: program, title, run: program })),
    { name: 'shell', title: 'Shell', run: getShellCommand(env) },
  ];
}
