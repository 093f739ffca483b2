import { Command } from 'commander';
import { version } from '../../package.json';
import { registerClaimCommands } from './commands/claims';
import { registerCompletionCommands } from './commands/completion';
import { registerDoctorCommand } from './commands/doctor';
import { registerInternalCommands } from './commands/internal';
import { registerMessageCommands } from './commands/messages';
import { registerPaneCommands } from './commands/panes';
import { registerPlanCommands } from './commands/plans';
import { registerRequestCommands } from './commands/requests';
import { registerStartCommands } from './commands/start';
import { registerTaskCommands } from './commands/tasks';
import { registerUsageCommands } from './commands/usage';
import { registerWorktreeCommands } from './commands/worktrees';

const COMMAND_REGISTRARS = [
  registerStartCommands,
  registerPaneCommands,
  registerMessageCommands,
  registerRequestCommands,
  registerPlanCommands,
  registerUsageCommands,
  registerTaskCommands,
  registerWorktreeCommands,
  registerClaimCommands,
  registerDoctorCommand,
  registerCompletionCommands,
  registerInternalCommands,
];

const EXAMPLES = `
Examples:
  huddle demo
  huddle up planner='claude --permission-mode plan' builder=codex shell=bash
  huddle send '@builder run the tests' --wait`;

export function createProgram(): Command {
  const program = new Command('huddle')
    .description('Run several coding agents in one terminal. With no command: attach, or open the launcher.')
    .version(version)
    .option('-w, --workspace <NAME>', "use this workspace instead of the folder's")
    .helpCommand(true)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      outputError: (line, write) => write(line.replace(/^error:/, 'huddle:').replace(/\n(?=.)/g, ' ')),
    })
    .addHelpText('after', EXAMPLES)
    .exitOverride();
  for (const registerCommands of COMMAND_REGISTRARS) registerCommands(program);
  // Set last, so that no subcommand inherits it. The default action then reports an unknown command by name.
  return program.allowExcessArguments();
}
