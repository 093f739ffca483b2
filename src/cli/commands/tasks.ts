import type { Command } from 'commander';
import type { ActionArgs } from '../../actions';
import { describeTask } from '../../features/tasks/format';
import type { TaskReport } from '../../features/tasks/task';
import { escapeInvisibleCharacters } from '../../lib/text/escape-characters';
import { callOnce, connectOrStart } from '../client/server-client';
import { printJson, printRows, type TableColumns } from '../io/print';
import { addPrintingCommand, type CommandRegistrar, getOptions } from './command-helpers';

const COLUMNS: TableColumns<TaskReport> = {
  ID: ({ id }) => id,
  STATE: ({ state }) => state,
  OWNER: ({ owner }) => owner,
  AFTER: ({ after }) => after.join(',') || null,
  TITLE: ({ title }) => title,
};

function collectTaskIds(value: string, previousIds: string[] = []): string[] {
  return [...previousIds, ...value.split(/[\s,]+/).filter(Boolean)];
}

async function runTaskCommand(command: Command, args: ActionArgs<'task.do'>): Promise<void> {
  const options = getOptions(command);
  const [task] = await callOnce(connectOrStart(options), 'task.do', args);
  const isRemoval = args.do === 'remove';
  if (options.json) printJson(isRemoval ? { removed: args.id } : task);
  else
    console.log(task && !isRemoval ? escapeInvisibleCharacters(describeTask(task)) : `Removed ${args.id}.`);
}

function addTaskFieldOptions(command: Command): Command {
  return command
    .option('--after <ID>', 'a task that must be done first; can be repeated', collectTaskIds)
    .option('--details <TEXT>', 'what its owner needs to know')
    .option('--owner <NAME>', 'assign it')
    .option('--writes', 'it changes files, which is the default')
    .option('--no-writes', 'it changes no files, so a read-only pane can take it');
}

export const registerTaskCommands: CommandRegistrar = (program) => {
  const taskCommand = program.command('task').description('read and change the shared task list');
  addPrintingCommand(taskCommand, 'list', 'list the tasks').action(async (_options, command) => {
    const options = getOptions(command);
    printRows(
      await callOnce(connectOrStart(options), 'task.list', {}),
      options,
      COLUMNS,
      'There are no tasks: huddle task add TITLE adds one.',
    );
  });
  addTaskFieldOptions(addPrintingCommand(taskCommand, 'add <TITLE...>', 'add a task')).action(
    (words: string[], options, command) =>
      runTaskCommand(command, { ...options, do: 'add', title: words.join(' ') }),
  );
  addTaskFieldOptions(
    addPrintingCommand(taskCommand, 'edit <ID>', 'change a task; --after replaces its dependencies'),
  )
    .option('--title <TITLE>', 'its new title')
    .action((id, options, command) => runTaskCommand(command, { ...options, do: 'edit', id }));
  addPrintingCommand(taskCommand, 'claim <ID>', 'take a task; of many claims at once, one wins')
    .option('--as <NAME>', 'under this name; a pane claims under its own')
    .action((id, { as: owner }, command) => runTaskCommand(command, { do: 'claim', id, owner }));
  addPrintingCommand(taskCommand, 'done <ID>', 'finish a task')
    .option('--result <TEXT>', 'what came of it')
    .action((id, { result }, command) => runTaskCommand(command, { do: 'done', id, result }));
  addPrintingCommand(taskCommand, 'assign <ID> <NAME>', 'give a task an owner').action(
    (id, owner, _options, command) => runTaskCommand(command, { do: 'assign', id, owner }),
  );
  const descriptions = {
    show: 'print a task in full',
    release: 'make a task open again',
    remove: 'delete a task',
  };
  for (const verb of ['show', 'release', 'remove'] as const) {
    addPrintingCommand(taskCommand, `${verb} <ID>`, descriptions[verb]).action((id, _options, command) =>
      runTaskCommand(command, { do: verb, id }),
    );
  }
};
