import type { PaneReport } from '../../actions/panes';
import type { VersionMismatch } from '../../ipc/version';
import { callOnce, connectIfRunning, connectOrThrow, type WorkspaceTarget } from '../client/server-client';
import { printJson, printRows, type TableColumns } from '../io/print';
import { addPrintingCommand, type CommandRegistrar, getOptions } from './command-helpers';

const NO_PANES_MESSAGE = 'There are no panes: huddle up NAME=COMMAND starts one.';

const COLUMNS: TableColumns<PaneReport> = {
  NAME: ({ name }) => name,
  AGENT: ({ agent }) => agent,
  STATE: ({ state, exit, warning }) => ((exit ?? warning) ? `${state} (${exit ?? warning})` : state),
  PID: ({ pid }) => pid,
  FOLDER: ({ cwd }) => cwd,
};

/** `panes` is empty if the workspace is not running. */
export async function readWorkspaceStatus(
  target: WorkspaceTarget,
): Promise<{ panes: PaneReport[]; versionMismatch?: VersionMismatch }> {
  const client = await connectIfRunning({ ...target, quiet: true });
  if (!client) return { panes: [] };
  const panes = await client.call('pane.list', {}).finally(() => client.close());
  return { panes, versionMismatch: client.versionMismatch };
}

export const registerPaneCommands: CommandRegistrar = (program) => {
  addPrintingCommand(program, 'ls', 'list the panes').action(async (_options, command) => {
    const options = getOptions(command);
    printRows(await callOnce(connectOrThrow(options), 'pane.list', {}), options, COLUMNS, NO_PANES_MESSAGE);
  });
  addPrintingCommand(program, 'capture <NAME>', "print a pane's text")
    .option('--history', 'include what has scrolled off')
    .action(async (name: string, _options, command) => {
      const options = getOptions<{ history?: boolean }>(command);
      const text = await callOnce(connectOrThrow(options), 'pane.capture', {
        name,
        history: options.history,
      });
      if (options.json) printJson({ name, text });
      else console.log(text.trimEnd());
    });
};
