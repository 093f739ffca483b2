import { UserError } from '../../lib/errors';
import { isSameReferent, type PaneReference } from '../../panes/pane-reference';
import { formatTaskId, getBlockerIds, isOrphaned, type Task, type TaskContext } from './task';

/** Someone who changes a task, or is assigned one. `name` is the current name. */
export type TaskActor = PaneReference & {
  readonly isReadOnly: boolean;
  /** True for the human, a script and a lead, who can change any task. */
  readonly isManager: boolean;
};

function throwTaskError({ id }: Task, predicate: string): never {
  throw new UserError(`${formatTaskId(id)} ${predicate}.`);
}

export function requireTask(id: number, { tasks }: TaskContext): Task {
  const task = tasks.get(id);
  if (!task) throw new UserError(`There is no task ${formatTaskId(id)}.`);
  return task;
}

function requireUnfinished(task: Task): void {
  if (task.status === 'done') throwTaskError(task, 'is already done');
}

function requireReady(task: Task, context: TaskContext): void {
  requireUnfinished(task);
  const blockers = getBlockerIds(task, context).map(formatTaskId);
  if (blockers.length > 0) throwTaskError(task, `is blocked: it waits for ${blockers.join(', ')}`);
}

export function isTaskOwner({ owner }: Task, reference: PaneReference): boolean {
  return owner !== undefined && isSameReferent(owner, reference);
}

function setOwner(task: Task, { name, paneId, isReadOnly }: TaskActor): Task {
  if (task.changesFiles && isReadOnly) throwTaskError(task, `changes files, and @${name} is read-only`);
  return { ...task, owner: { name, paneId, isPane: paneId !== undefined } };
}

export function requireCreatorOrManager(task: Task, actor: TaskActor, context: TaskContext): void {
  if (!actor.isManager && !isSameReferent(task.creator, actor))
    throwTaskError(
      task,
      `is @${context.getName(task.creator)}'s: only they, a lead or the human can change it`,
    );
}

export function claimTask(task: Task, claimant: TaskActor, context: TaskContext): Task {
  requireReady(task, context);
  if (task.owner && !isOrphaned(task, context)) {
    const ownerName = context.getName(task.owner);
    if (task.status === 'claimed') throwTaskError(task, `is already claimed by @${ownerName}`);
    if (!isTaskOwner(task, claimant)) throwTaskError(task, `is assigned to @${ownerName}`);
  }
  return { ...setOwner(task, claimant), status: 'claimed' };
}

/** A pane that neither owns nor manages `task` claims it first, so the rules of `claimTask` apply. */
export function finishTask(
  task: Task,
  actor: TaskActor,
  result: string | undefined,
  context: TaskContext,
): Task {
  requireReady(task, context);
  const keepsOwner =
    actor.paneId === undefined || isTaskOwner(task, actor) || (actor.isManager && task.owner);
  return { ...(keepsOwner ? task : claimTask(task, actor, context)), status: 'done', result };
}

export function assignTask(task: Task, actor: TaskActor, assignee: TaskActor): Task {
  requireUnfinished(task);
  const isSelfAssignment = !task.owner && isSameReferent(actor, assignee);
  if (!actor.isManager && !isSelfAssignment)
    throw new UserError('Only a lead or the human can assign a task.');
  return isTaskOwner(task, assignee) ? task : { ...setOwner(task, assignee), status: 'open' };
}

export function releaseTask(task: Task, actor: TaskActor): Task {
  if (!isTaskOwner(task, actor) && !actor.isManager) throwTaskError(task, 'is not yours to release');
  return { ...task, status: 'open', owner: undefined };
}

/** Returns the shortest dependency path from `task` back to itself, if there is one. */
function findCycle(task: Task, { tasks }: TaskContext): number[] | undefined {
  const predecessors = new Map(task.dependencyIds.map((id) => [id, task.id]));
  // A breadth-first search: a Map's iterator also visits the keys that are added during iteration.
  for (const id of predecessors.keys()) {
    if (id === task.id) break;
    for (const nextId of tasks.get(id)?.dependencyIds ?? []) predecessors.getOrInsert(nextId, id);
  }
  if (!predecessors.has(task.id)) return undefined;
  const path: number[] = [];
  for (let id = predecessors.get(task.id); id && id !== task.id; id = predecessors.get(id)) path.push(id);
  return [task.id, ...path.reverse(), task.id];
}

export function setDependencies(task: Task, dependencyIds: readonly number[], context: TaskContext): Task {
  requireUnfinished(task);
  for (const id of dependencyIds) requireTask(id, context);
  const updatedTask = { ...task, dependencyIds: [...new Set(dependencyIds)] };
  const cycle = findCycle(updatedTask, context);
  if (cycle) throw new UserError(`That would be a cycle: ${cycle.map(formatTaskId).join(' after ')}.`);
  return updatedTask;
}
