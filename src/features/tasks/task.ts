import type { PaneReference } from '../../panes/pane-reference';

export type Task = {
  readonly id: number;
  readonly title: string;
  readonly details: string;
  /** The ids of the tasks that must be done first. */
  readonly dependencyIds: readonly number[];
  /** A read-only pane cannot own a task that changes files. */
  readonly changesFiles: boolean;
  readonly status: 'open' | 'claimed' | 'done';
  /** A script can claim under any name. Only a task whose owner `isPane` can be orphaned. */
  readonly owner?: PaneReference & { readonly isPane: boolean };
  readonly creator: PaneReference;
  readonly result?: string;
};

export type TaskState = Task['status'] | 'blocked' | 'orphaned';

/** All tasks, and the facts about panes that the rules need. */
export type TaskContext = {
  readonly tasks: ReadonlyMap<number, Task>;
  isRunning(reference: PaneReference): boolean;
  getName(reference: PaneReference): string;
};

/** A task as commands, tools and the board show it. Its fields are those of `--json`. */
export type TaskReport = {
  readonly id: string;
  readonly title: string;
  readonly state: TaskState;
  readonly owner: string | null;
  readonly after: readonly string[];
  /** The tasks in `after` that are not done. */
  readonly waitsFor: readonly string[];
  readonly details: string;
  readonly result: string | null;
  readonly writes: boolean;
  readonly creator: string;
  /** True for a task from an agent's own list, which huddle cannot change. */
  readonly readOnly: boolean;
};

export function formatTaskId(id: number): string {
  return `t${id}`;
}

export function getBlockerIds({ dependencyIds }: Task, { tasks }: TaskContext): number[] {
  return dependencyIds.filter((id) => tasks.get(id)?.status !== 'done');
}

export function isOrphaned({ status, owner }: Task, context: TaskContext): boolean {
  return status !== 'done' && owner?.isPane === true && !context.isRunning(owner);
}

function getTaskState(task: Task, context: TaskContext): TaskState {
  if (task.status === 'done') return 'done';
  if (isOrphaned(task, context)) return 'orphaned';
  return getBlockerIds(task, context).length > 0 ? 'blocked' : task.status;
}

export function createTaskReport(task: Task, context: TaskContext): TaskReport {
  const { id, title, owner, dependencyIds, details, result, changesFiles, creator } = task;
  return {
    id: formatTaskId(id),
    title,
    state: getTaskState(task, context),
    owner: owner ? context.getName(owner) : null,
    after: dependencyIds.map(formatTaskId),
    waitsFor: getBlockerIds(task, context).map(formatTaskId),
    details,
    result: result ?? null,
    writes: changesFiles,
    creator: context.getName(creator),
    readOnly: false,
  };
}
