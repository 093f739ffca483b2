import { basename, relative } from 'node:path';
import type { Command } from 'commander';
import { UsageError } from '../../lib/errors';
import { formatMentions } from '../../lib/text/format';
import type { PaneSpec } from '../../panes/pane-spec';
import type { Size } from '../../terminal/model/terminal-view';
import { DEMO_WORKSPACE } from '../../workspace/paths';
import { attachTerminal, getTerminalSize, hasTerminal, requireTerminal } from '../client/attach';
import {
  connectIfRunning,
  connectOrStart,
  connectOrThrow,
  getEnvironment,
  isWorkspaceStored,
  paneOrigin,
  type ServerClient,
} from '../client/server-client';
import { printJson } from '../io/print';
import { addPrintingCommand, type CommandRegistrar, getOptions } from './command-helpers';
import { registerTeamCommands } from './team';

function parsePaneArgument(argument: string): PaneSpec {
  const cwd = process.cwd();
  const [, name, run] = /^([^=]*)=(.*)/s.exec(argument) ?? [];
  if (/\s/.test(name ?? argument))
    throw new UsageError(`${JSON.stringify(argument)} needs a name of one word: write NAME=COMMAND.`);
  if (name !== undefined) return { name, run: run ?? '', cwd };
  return { name: basename(argument), run: argument, cwd };
}

async function closeOnError<Result>(client: ServerClient, operation: Promise<Result>): Promise<Result> {
  return operation.catch((error) => {
    client.close();
    throw error;
  });
}

/** Starts the directory's team file if the user trusts it. Resolves to the file's path if it is not trusted yet. */
async function startFoundTeam(client: ServerClient, size: Size | undefined): Promise<string | undefined> {
  if (client.isPane) return undefined;
  const args = { panes: [], cwd: process.cwd(), env: getEnvironment(), size };
  return (await closeOnError(client, client.call('team.find', args))).untrusted;
}

async function runUpCommand(paneArguments: string[], command: Command): Promise<void> {
  const options = getOptions<{ detach?: boolean; team?: string }>(command);
  const panes = paneArguments.map(parsePaneArgument);
  const runningClient = await connectIfRunning(options);
  const willAttach = !options.detach && hasTerminal() && !runningClient?.isPane;
  if (!runningClient && !options.detach) requireTerminal();
  const client = runningClient ?? (await connectOrStart(options, { willAttach }));
  const size = willAttach ? getTerminalSize() : undefined;
  const hasNoArguments = panes.length === 0 && options.team === undefined;
  const untrustedPath = hasNoArguments ? await startFoundTeam(client, size) : undefined;
  const args = { panes, env: getEnvironment(), size };
  const opened = await closeOnError(
    client,
    options.team === undefined
      ? client.call('pane.open', args)
      : client.call('team.open', { ...args, source: options.team, cwd: process.cwd() }),
  );
  if (willAttach) return attachTerminal(client);
  const allPanes = await client.call('pane.list', {}).finally(() => client.close());
  if (untrustedPath) {
    const file = relative(process.cwd(), untrustedPath);
    throw new UsageError(
      `${file} runs commands, and is new or has changed: read it, then add --team ${file}.`,
    );
  }
  if (allPanes.length === 0)
    throw new UsageError('There is nothing to start: name a pane, as in huddle up builder=claude.');
  if (options.json)
    printJson(opened.request ? { request: opened.request } : hasNoArguments ? allPanes : opened.panes);
  else if (opened.request)
    console.log(`A pane cannot start others, so the human has been asked (${opened.request}).`);
  else console.log(`Running: ${formatMentions(allPanes.map(({ name }) => name))}.`);
}

async function runDemoCommand(storyName: string | undefined, command: Command): Promise<void> {
  const options = getOptions<{ detach?: boolean }>(command);
  if (!options.detach) requireTerminal();
  const target = { workspace: options.workspace ?? [DEMO_WORKSPACE, storyName].filter(Boolean).join('-') };
  const client = await connectOrStart(target, { willAttach: !options.detach });
  await closeOnError(client, client.call('demo.start', { story: storyName, env: getEnvironment() }));
  if (!options.detach) return attachTerminal(client);
  client.close();
  console.log(`The demo is running: huddle -w ${target.workspace} attach`);
}

async function runDownCommand(command: Command): Promise<void> {
  const target = { ...getOptions(command), quiet: true };
  const client =
    (await connectIfRunning(target)) ?? (isWorkspaceStored(target) && (await connectOrStart(target)));
  if (client) await client.call('workspace.down', {}).finally(() => client.close());
  else console.log('No workspace is running here.');
}

export const registerStartCommands: CommandRegistrar = (program) => {
  program.action(async (_options, command: Command) => {
    if (command.args[0]) throw new UsageError(`There is no command "${command.args[0]}": see huddle --help.`);
    requireTerminal();
    const client = await connectOrStart(getOptions(command), { willAttach: true });
    // The launcher prompts for a team file that is not trusted yet.
    await startFoundTeam(client, getTerminalSize());
    await attachTerminal(client);
  });
  addPrintingCommand(program, 'up [NAME=COMMAND...]', 'start panes, or add them to the running workspace')
    .option('-t, --team <FILE|TEMPLATE>', 'start the panes of a team file, or of a template such as pair')
    .option('-d, --detach', 'do not attach')
    .addHelpText(
      'after',
      "\nExample:\n  huddle up planner='claude --permission-mode plan' builder=claude shell=bash",
    )
    .action((panes, _options, command) => runUpCommand(panes, command));
  program
    .command('demo [STORY]')
    .description('try huddle with scripted agents; needs no account. STORY is pair (the default) or verify')
    .option('-d, --detach', 'do not attach')
    .action((storyName, _options, command) => runDemoCommand(storyName, command));
  program
    .command('attach')
    .description('show the running workspace in this terminal')
    .action(async (_options, command) => {
      // A pane gets the server's refusal, with or without a terminal.
      if (!paneOrigin) requireTerminal();
      await attachTerminal(await connectOrThrow(getOptions(command)));
    });
  program
    .command('down')
    .description('end every pane, and the workspace')
    .action((_options, command) => runDownCommand(command));
  registerTeamCommands(program);
};
