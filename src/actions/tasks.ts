import { describeTasks } from '../features/tasks/format';
import { TaskCommand } from '../features/tasks/task-command';
import { HUMAN, SCRIPT } from '../workspace/pane-names';
import { ALL_CALLERS, defineAction, NO_ARGS } from './action';

/** One tool covers every operation, because each tool's definition costs tokens in every model request. */
export const changeTasks = defineAction({
  name: 'task.do',
  summary: 'Read or change the task list',
  callers: ALL_CALLERS,
  args: TaskCommand,
  tool: {
    name: 'tasks',
    description:
      'The task list that all panes share. Claim a task before you work on it. Owners are told when a task is ready, and its creator when it is done: do not poll.',
    formatResult: describeTasks,
  },
  run: ({ taskService }, command, { caller }) =>
    taskService.executeCommand(
      command,
      caller.kind === 'pane' ? caller.pane : caller.kind === 'screen' ? HUMAN : SCRIPT,
    ),
});

export const listTasks = defineAction({
  name: 'task.list',
  summary: "List the shared tasks, and the agents' own",
  callers: ALL_CALLERS,
  args: NO_ARGS,
  run: ({ taskService }) => taskService.listAllTasks(),
});

export const taskActions = [changeTasks, listTasks];
