import { EventEmitter } from 'node:events';
import type { Pane } from '../../panes/pane';
import {
  createPaneReference,
  getCurrentName,
  isSameReferent,
  type PaneReference,
  type RebindReference,
  trackPaneReferences,
} from '../../panes/pane-reference';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { MessageService } from '../messages/delivery/message-service';
import { formatDoneNotice, formatReadyNotice } from './format';
import { onPaneDeparture } from './pane-departure';
import { createTaskReport, formatTaskId, getBlockerIds, type Task, type TaskContext } from './task';
import type { TaskRepository } from './task-repository';
import { isTaskOwner, requireTask } from './task-rules';

/** Stores each change to the task list in one transaction with the notifications that it causes. */
export class TaskBoard extends EventEmitter<{ change: [] }> implements TaskContext {
  constructor(
    private readonly repository: TaskRepository,
    private readonly paneRegistry: PaneRegistry,
    private readonly messageService: MessageService,
  ) {
    super();
  }

  /** Call after the stored panes are loaded. */
  start(): void {
    trackPaneReferences(this.paneRegistry, (rebind) => this.#rebindReferences(rebind));
    onPaneDeparture(this.paneRegistry, (pane, description) =>
      this.#notifyCreatorsOfOrphans(pane, description),
    );
  }

  get tasks(): ReadonlyMap<number, Task> {
    return this.repository.tasks;
  }

  isRunning({ paneId }: PaneReference): boolean {
    return (this.paneRegistry.findById(paneId)?.state ?? 'exited') !== 'exited';
  }

  getName(reference: PaneReference): string {
    return getCurrentName(reference, this.paneRegistry);
  }

  getNextId(): number {
    return this.repository.getNextId();
  }

  saveTask(task: Task, actor: PaneReference): void {
    const previous = this.tasks.get(task.id);
    this.#commitChange(actor, () => {
      this.repository.saveTask(task);
      if (task.status === 'done')
        this.#notifyUnlessActor(
          task.creator,
          actor,
          formatDoneNotice(createTaskReport(task, this), actor.name),
        );
      if (previous) this.#notifyFormerOwner(previous, actor);
    });
  }

  removeTask(task: Task, actor: PaneReference): void {
    this.#commitChange(actor, () => {
      this.repository.deleteTask(task.id);
      this.#notifyFormerOwner(task, actor);
    });
  }

  #rebindReferences(rebind: RebindReference): void {
    this.repository.runTransaction(() => {
      for (const task of this.tasks.values()) {
        const [owner, creator] = [task.owner && rebind(task.owner), rebind(task.creator)];
        if (owner !== task.owner || creator !== task.creator)
          this.repository.saveTask({ ...task, owner, creator });
      }
    });
  }

  #listReadyTasks(): Task[] {
    return [...this.tasks.values()].filter(
      (task) => task.status !== 'done' && getBlockerIds(task, this).length === 0,
    );
  }

  /** Runs `applyChange`, then notifies each owner whose task has become ready for them. */
  #commitChange(actor: PaneReference, applyChange: () => void): void {
    const previousTasks = new Map(this.tasks);
    const previouslyReadyIds = new Set(this.#listReadyTasks().map(({ id }) => id));
    this.repository.runTransaction(() => {
      applyChange();
      for (const task of this.#listReadyTasks()) {
        const { id, owner, status, dependencyIds } = task;
        if (!owner) continue;
        const previous = previousTasks.get(id);
        const hasSameOwner = previous !== undefined && isTaskOwner(previous, owner);
        if (hasSameOwner ? previouslyReadyIds.has(id) : status === 'claimed') continue;
        const dependencies = dependencyIds.map((other) => createTaskReport(requireTask(other, this), this));
        const text = formatReadyNotice(createTaskReport(task, this), dependencies);
        // An owner who finished the blocker is notified too, because the tool's reply does not name the next task.
        this.#notifyUnlessActor(owner, hasSameOwner ? undefined : actor, text);
      }
    });
    this.emit('change');
  }

  #notifyFormerOwner({ id, owner, status, title }: Task, actor: PaneReference): void {
    const current = this.tasks.get(id);
    if (!owner || status !== 'claimed' || (current && isTaskOwner(current, owner))) return;
    const text = `@${actor.name} took ${formatTaskId(id)} from you, so stop working on it: ${title}`;
    this.#notifyUnlessActor(owner, actor, text);
  }

  /** Without this, a creator would wait indefinitely for the results of `pane`'s unfinished tasks. */
  #notifyCreatorsOfOrphans(pane: Pane, description: string): void {
    const owner = createPaneReference(pane);
    const orphans = this.tasks.values().filter((task) => task.status !== 'done' && isTaskOwner(task, owner));
    for (const [creatorPaneId, tasks] of Map.groupBy(orphans, ({ creator }) => creator.paneId)) {
      const subject = `${tasks.map(({ id }) => formatTaskId(id)).join(', ')} ${tasks.length > 1 ? 'are' : 'is'}`;
      this.messageService.wakeAgent(
        this.paneRegistry.findById(creatorPaneId),
        `@${pane.name} ${description}, so ${subject} orphaned.`,
      );
    }
  }

  #notifyUnlessActor(recipient: PaneReference, actor: PaneReference | undefined, text: string): void {
    if (!actor || !isSameReferent(recipient, actor))
      this.messageService.wakeAgent(this.paneRegistry.findById(recipient.paneId), text);
  }
}
