import type { ActionResult } from '../../actions';
import type { CleanResult } from '../../features/worktrees/worktree-service';
import { callOnce, connectOrStart } from '../client/server-client';
import { printRows, type TableColumns } from '../io/print';
import { addPrintingCommand, type CommandRegistrar, getOptions } from './command-helpers';

const EMPTY_LIST_TEXT =
  'There are no worktrees: give a pane one with worktree: in huddle.yaml, or in the new-pane dialog.';

const LIST_COLUMNS: TableColumns<ActionResult<'worktree.list'>[number]> = {
  BRANCH: ({ branch }) => branch,
  PANES: ({ panes }) => panes.join(',') || null,
  WORK: ({ work }) => work?.replace(/^it has /, '') ?? 'none',
  FOLDER: ({ path }) => path,
};

const CLEAN_RESULT_COLUMNS: TableColumns<CleanResult> = {
  BRANCH: ({ branch }) => branch,
  RESULT: ({ reason, kept }) =>
    reason ? `stays: ${reason}` : `removed${kept ? `; its ignored files are in ${kept}` : ''}`,
};

export const registerWorktreeCommands: CommandRegistrar = (program) => {
  const worktreesCommand = addPrintingCommand(
    program,
    'worktrees',
    'list the worktrees, and the work that each holds',
  ).action(async (_options, command) => {
    const options = getOptions(command);
    printRows(
      await callOnce(connectOrStart(options), 'worktree.list', {}),
      options,
      LIST_COLUMNS,
      EMPTY_LIST_TEXT,
    );
  });
  addPrintingCommand(
    worktreesCommand,
    'clean [BRANCH]',
    'remove those that are merged and hold no work',
  ).action(async (name: string | undefined, _options, command) => {
    const options = getOptions(command);
    const results = await callOnce(connectOrStart(options), 'worktree.clean', { name });
    printRows(results, options, CLEAN_RESULT_COLUMNS, EMPTY_LIST_TEXT);
    if (name !== undefined && results.some(({ removed }) => !removed)) process.exitCode = 1;
  });
};
