import { type ReactElement, useCallback, useMemo, useState } from 'react';
import type { ActionArgs } from '../../../actions';
import { changeTasks, listTasks } from '../../../actions/tasks';
import type { TaskReport } from '../../../features/tasks/task';
import { clamp } from '../../../lib/clamp';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { Dialog } from '../../components/dialog';
import { Divider } from '../../components/divider';
import { List } from '../../components/list';
import { Paragraph } from '../../components/paragraph';
import { type PromptRequest, usePrompt } from '../../components/use-prompt';
import { useBodyHeight, useContentWidth } from '../../hooks/dialog-area';
import type { KeyBinding } from '../../hooks/input-dispatcher';
import { useUi } from '../../hooks/ui-context';
import { useActionResult } from '../../hooks/use-action-result';
import { createStepHint } from '../../hooks/use-navigation-keys';
import { formatTaskCounts, TaskDetail, TaskRow } from './task-views';

const DIALOG_SIZE = { width: 120, height: 30 };
const LIST_HEIGHT_FRACTION = 0.65;
const MIN_ID_WIDTH = 3;
const MAX_ID_WIDTH = 16;

function filterTasks(tasks: readonly TaskReport[], search: string): TaskReport[] {
  const words = search.toLowerCase().split(/\s+/);
  return tasks.filter(({ id, state, owner, title }) => {
    const text = `${id} ${state} @${owner ?? ''} ${title}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export function TasksDialog(): ReactElement {
  const ui = useUi();
  const width = useContentWidth(DIALOG_SIZE.width);
  const bodyHeight = useBodyHeight(DIALOG_SIZE.height);
  const { data: allTasks, reload } = useActionResult(listTasks, {});
  const [search, setSearch] = useState('');
  const [selectedId, setSelectedId] = useState<string>();
  const [isDetailExpanded, setIsDetailExpanded] = useState(false);
  const { prompt, openPrompt, closePrompt } = usePrompt();
  const tasks = useMemo(() => filterTasks(allTasks ?? [], search), [allTasks, search]);
  const selectedIndex = Math.max(
    0,
    tasks.findIndex(({ id }) => id === selectedId),
  );
  const task = tasks[selectedIndex];
  const idWidth = clamp(
    tasks.reduce((maxLength, { id }) => Math.max(maxLength, id.length), 0),
    MIN_ID_WIDTH,
    MAX_ID_WIDTH,
  );
  const renderTask = useCallback(
    (item: TaskReport, row: { width: number }) => <TaskRow task={item} idWidth={idWidth} width={row.width} />,
    [idWidth],
  );

  /** If the change is refused, the prompt stays open with its text. */
  async function applyChange(args: ActionArgs<'task.do'>, nextId?: string): Promise<void> {
    const [changedTask] = await ui.call(changeTasks, args);
    closePrompt();
    await reload();
    setSelectedId(args.do === 'remove' ? nextId : changedTask?.id);
  }

  function submitSearch(text: string): void {
    closePrompt();
    setSearch(text.trim());
  }

  function createPromptKey(
    key: string,
    label: string,
    request: Omit<PromptRequest, 'submitLabel'>,
  ): KeyBinding {
    return { keys: [key], label, run: () => openPrompt({ ...request, submitLabel: label }) };
  }

  function createEditKeys({ id, after, state }: TaskReport): KeyBinding[] {
    const nextId = (tasks[selectedIndex + 1] ?? tasks[selectedIndex - 1])?.id;
    const unfinishedKeys = [
      createPromptKey('a', 'assign', {
        label: `Give ${id} to`,
        names: ui.snapshot.getState().panes.map(({ name }) => name),
        onSubmit: (owner) => applyChange({ do: 'assign', id, owner: owner.trim() }),
      }),
      createPromptKey('b', 'blockers', {
        label: `${id} comes after`,
        initialText: after.join(' '),
        onSubmit: (ids) => applyChange({ do: 'edit', id, after: ids.split(/[\s,]+/).filter(Boolean) }),
      }),
      createPromptKey('d', 'done', {
        label: `Result of ${id}`,
        draftKey: `task-result ${id}`,
        onSubmit: (result) => applyChange({ do: 'done', id, result }),
      }),
    ];
    return [
      ...(state === 'done' ? [] : unfinishedKeys),
      {
        keys: ['r'],
        label: state === 'done' ? 'reopen' : 'release',
        run: () => applyChange({ do: 'release', id }),
      },
      createPromptKey('x', 'remove', {
        label: `Remove ${id} for good?`,
        onSubmit: () => applyChange({ do: 'remove', id }, nextId),
      }),
    ];
  }

  const dialogProps = {
    ...DIALOG_SIZE,
    title: search ? `Tasks with "${formatSingleLine(search, 30)}"` : 'Tasks',
    subtitle: formatTaskCounts(allTasks ?? []),
  };
  if (task && isDetailExpanded) {
    const backKey = { keys: ['escape', 'enter'], label: 'back', run: () => setIsDetailExpanded(false) };
    return (
      <Dialog {...dialogProps} keys={[createStepHint('scroll'), backKey]}>
        <TaskDetail task={task} width={width} navigationKeys="all" />
      </Dialog>
    );
  }

  return (
    <Dialog
      {...dialogProps}
      prompt={prompt}
      keys={[
        createPromptKey('n', 'new', {
          label: 'Title',
          draftKey: 'task-title',
          onSubmit: (title) => applyChange({ do: 'add', title }),
        }),
        ...(task && !task.readOnly ? createEditKeys(task) : []),
        ...(task
          ? [
              { keys: ['enter'], label: 'read', run: () => setIsDetailExpanded(true) },
              createStepHint('select'),
            ]
          : []),
        createPromptKey('/', 'search', { label: 'Search', initialText: search, onSubmit: submitSearch }),
      ]}
    >
      {task ? (
        <>
          <List
            items={tasks}
            selectedIndex={selectedIndex}
            onSelect={(index) => setSelectedId(tasks[index]?.id)}
            height={clamp(Math.floor(bodyHeight * LIST_HEIGHT_FRACTION), 1, tasks.length)}
            renderItem={renderTask}
          />
          <Divider />
          <TaskDetail task={task} width={width} navigationKeys="none" />
        </>
      ) : (
        <Paragraph color="muted">
          {search
            ? 'No task matches. Press / to change the search.'
            : 'No tasks yet. Press n to add one; agents and huddle task add them too.'}
        </Paragraph>
      )}
    </Dialog>
  );
}
