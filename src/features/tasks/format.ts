import type { TaskReport } from './task';

/** Every line of a tool result costs tokens, so a longer list is truncated. */
const MAX_LINE_COUNT = 200;
const MAX_DEPENDENCY_COUNT = 10;
const MAX_DEPENDENCY_RESULT_LENGTH = 2000;

function formatTaskLine({ id, state, title, owner, waitsFor }: TaskReport): string {
  const attributes = [state, owner && `@${owner}`, waitsFor.length > 0 && `waits for ${waitsFor.join(' ')}`];
  return `${id} [${attributes.filter(Boolean).join(', ')}] ${title}`;
}

export function describeTask(task: TaskReport): string {
  return [formatTaskLine(task), task.details, task.result && `Result: ${task.result}`]
    .filter(Boolean)
    .join('\n');
}

/** Formats a single task in full, or several on one line each with the unfinished ones first. */
export function describeTasks(tasks: readonly TaskReport[]): string {
  if (tasks.length <= 1) return tasks[0] ? describeTask(tasks[0]) : 'There are no tasks.';
  const sorted = tasks.toSorted((a, b) => Number(a.state === 'done') - Number(b.state === 'done'));
  const overflowLines = tasks.length > MAX_LINE_COUNT ? [`And ${tasks.length - MAX_LINE_COUNT} more.`] : [];
  return [...sorted.slice(0, MAX_LINE_COUNT).map(formatTaskLine), ...overflowLines].join('\n');
}

export function formatReadyNotice(task: TaskReport, dependencies: readonly TaskReport[]): string {
  const results = dependencies
    .slice(-MAX_DEPENDENCY_COUNT)
    .map(
      (dependency) =>
        `${formatTaskLine(dependency)}${dependency.result ? `\n${dependency.result.slice(0, MAX_DEPENDENCY_RESULT_LENGTH)}` : ''}`,
    );
  return [
    `Your task ${task.id}, from @${task.creator}, is ready: ${task.title}`,
    task.details,
    results.length > 0 && `It comes after:\n${results.join('\n')}`,
    `${task.state === 'open' ? 'Claim it with the tasks tool, and mark' : 'Mark'} it done with a result.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function formatDoneNotice({ id, title, result }: TaskReport, actorName: string): string {
  return `Task ${id} is done: ${title}${result ? `\n\nThe result, from @${actorName}:\n${result}` : ''}`;
}
