import { UserError } from '../../lib/errors';
import { type Codec, createIdentityCodec, createObjectCodec } from '../../storage/codec';
import { type Collection, openCollection } from '../../storage/collection';
import type { Database } from '../../storage/database';
import type { StoredTask } from '../../storage/schemas/task';
import type { Task } from './task';

const MAX_TASK_COUNT = 10_000;
const LAST_ID_KEY = 'task';

const fieldsCodec = createObjectCodec<Omit<Task, 'creator'>, Omit<StoredTask, 'creator' | 'creatorPaneId'>>({
  id: 'id',
  title: 'title',
  details: 'details',
  dependencyIds: 'after',
  changesFiles: 'writes',
  status: 'stage',
  owner: 'owner',
  result: 'result',
});

const taskCodec: Codec<Task, StoredTask> = {
  encode: (task) => ({
    ...fieldsCodec.encode(task),
    creator: task.creator.name,
    creatorPaneId: task.creator.paneId,
  }),
  decode: (stored) => ({
    ...fieldsCodec.decode(stored),
    creator: { name: stored.creator, paneId: stored.creatorPaneId },
  }),
};

/** The stored tasks, with an in-memory copy that is reloaded after a rollback. */
export class TaskRepository {
  readonly #collection: Collection<Task>;
  readonly #counters: Collection<number>;
  #cache: Map<number, Task> | undefined;

  constructor(private readonly database: Database) {
    this.#collection = openCollection(database, 'tasks', taskCodec);
    this.#counters = openCollection(database, 'counters', createIdentityCodec());
    database.onRollback(() => {
      this.#cache = undefined;
    });
  }

  get tasks(): ReadonlyMap<number, Task> {
    return this.#loadTasks();
  }

  /** The id of a removed task is never reused, because an agent may still refer to it. */
  getNextId(): number {
    if (this.tasks.size >= MAX_TASK_COUNT)
      throw new UserError(`The list is full (${MAX_TASK_COUNT} tasks): remove some.`);
    return (this.#counters.get(LAST_ID_KEY) ?? 0) + 1;
  }

  saveTask(task: Task): void {
    this.runTransaction(() => {
      if (!this.tasks.has(task.id)) this.#counters.put(LAST_ID_KEY, task.id);
      this.#collection.put(String(task.id), task);
      this.#loadTasks().set(task.id, task);
    });
  }

  /** Also removes `taskId` from the dependencies of the other tasks. */
  deleteTask(taskId: number): void {
    this.runTransaction(() => {
      this.#collection.delete(String(taskId));
      this.#loadTasks().delete(taskId);
      for (const task of this.tasks.values()) {
        if (task.dependencyIds.includes(taskId))
          this.saveTask({ ...task, dependencyIds: task.dependencyIds.filter((id) => id !== taskId) });
      }
    });
  }

  runTransaction(operation: () => void): void {
    this.database.transaction(operation);
  }

  #loadTasks(): Map<number, Task> {
    this.#cache ??= new Map(this.#collection.all().map((task) => [task.id, task]));
    return this.#cache;
  }
}
