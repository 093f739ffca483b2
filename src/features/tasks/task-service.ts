import { UsageError, UserError } from '../../lib/errors';
import { describeWorkLocation } from '../../lib/git/work-location';
import type { Pane } from '../../panes/pane';
import { createPaneReference, isSameReferent } from '../../panes/pane-reference';
import type { PaneRegistry } from '../../panes/pane-registry';
import { findNameError, HUMAN, isHumanAddress, SCRIPT } from '../../workspace/pane-names';
import { createTaskReport, type Task, type TaskReport } from './task';
import type { TaskBoard } from './task-board';
import type { TaskCommand } from './task-command';
import {
  assignTask,
  claimTask,
  finishTask,
  releaseTask,
  requireCreatorOrManager,
  requireTask,
  setDependencies,
  type TaskActor,
} from './task-rules';

export type TaskCaller = Pane | typeof HUMAN | typeof SCRIPT;

function createActor(paneOrName: Pane | string): TaskActor {
  if (typeof paneOrName === 'string') return { name: paneOrName, isReadOnly: false, isManager: true };
  const { readOnly = false, lead = false } = paneOrName.record.spec;
  return { ...createPaneReference(paneOrName), isReadOnly: readOnly, isManager: lead };
}

function requireParameter<Name extends keyof TaskCommand>(command: TaskCommand, name: Name) {
  const value = command[name];
  if (value === undefined)
    throw new UsageError(`Task operation "${command.do}" requires the parameter "${name}".`);
  return value;
}

function listAgentTasks({ name, metadata }: Pane): TaskReport[] {
  return (metadata.tasks ?? []).map(({ id, title, state, owner }) => ({
    ...{ id: `${name}:${id}`, title, state, owner: owner ?? null, creator: name, readOnly: true },
    ...{ after: [], waitsFor: [], details: '', result: null, writes: true },
  }));
}

/** Executes task commands. Each is validated and stored synchronously, so exactly one of several claims succeeds. */
export class TaskService {
  constructor(
    private readonly board: TaskBoard,
    private readonly paneRegistry: PaneRegistry,
  ) {}

  /** Lists the shared tasks, then those of each agent's own list. */
  listAllTasks(): TaskReport[] {
    return [...this.#listSharedTasks(), ...this.paneRegistry.all.flatMap(listAgentTasks)];
  }

  /** Returns the task that `command` concerns, or every shared task after `list` and `remove`. */
  executeCommand(command: TaskCommand, caller: TaskCaller): TaskReport[] {
    const { board } = this;
    const actor = createActor(caller);
    const getTask = (): Task => requireTask(requireParameter(command, 'id'), board);
    const getOwner = (): TaskActor => this.#resolveOwner(requireParameter(command, 'owner'), caller);

    function saveTask(task: Task): TaskReport[] {
      board.saveTask(task, actor);
      return [createTaskReport(task, board)];
    }

    function applyEdits(task: Task): Task {
      if (actor.isReadOnly) throw new UserError(`@${actor.name} is read-only and cannot write tasks.`);
      requireCreatorOrManager(task, actor, board);
      const {
        title = task.title,
        details = task.details,
        writes: changesFiles = task.changesFiles,
      } = command;
      const dependencyIds = command.after ?? task.dependencyIds;
      const editedTask = setDependencies({ ...task, title, details, changesFiles }, dependencyIds, board);
      return command.owner === undefined ? editedTask : assignTask(editedTask, actor, getOwner());
    }

    switch (command.do) {
      case 'list':
        return this.#listSharedTasks();
      case 'show':
        return [createTaskReport(getTask(), board)];
      case 'add': {
        const defaults = { details: '', dependencyIds: [], changesFiles: true, status: 'open' } as const;
        const title = requireParameter(command, 'title');
        return saveTask(applyEdits({ ...defaults, id: board.getNextId(), title, creator: actor }));
      }
      case 'edit':
        return saveTask(applyEdits(getTask()));
      case 'assign':
        return saveTask(assignTask(getTask(), actor, getOwner()));
      case 'claim': {
        const claimant = command.owner === undefined ? actor : getOwner();
        if (actor.paneId && !isSameReferent(claimant, actor))
          throw new UserError('A pane claims under its own name.');
        return saveTask(claimTask(getTask(), claimant, board));
      }
      case 'done': {
        const origin = typeof caller === 'string' ? undefined : describeWorkLocation(caller.cwd);
        const result = [command.result, origin].filter(Boolean).join('\n');
        return saveTask(finishTask(getTask(), actor, result || undefined, board));
      }
      case 'release':
        return saveTask(releaseTask(getTask(), actor));
      case 'remove':
        requireCreatorOrManager(getTask(), actor, board);
        board.removeTask(getTask(), actor);
        return this.#listSharedTasks();
    }
  }

  #listSharedTasks(): TaskReport[] {
    return [...this.board.tasks.values()].map((task) => createTaskReport(task, this.board));
  }

  /** Only a script may give a name that is not a pane's. From any other caller, it is probably a typo. */
  #resolveOwner(mention: string, caller: TaskCaller): TaskActor {
    const name = mention.replace(/^@/, '');
    if (isHumanAddress(name)) return createActor(HUMAN);
    if (this.paneRegistry.findByName(name) || caller !== SCRIPT)
      return createActor(this.paneRegistry.requireByName(name));
    const nameError = findNameError(name, []);
    if (nameError) throw new UsageError(nameError);
    return createActor(name);
  }
}
