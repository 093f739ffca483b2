import * as z from 'zod';

const MAX_TEXT_LENGTH = 50_000;

const TaskId = z
  .string()
  .regex(/^t?\d{1,9}$/i, 'a task id looks like t3')
  .transform((label) => Number(label.replace(/^t/i, '')));

/** The arguments of the `tasks` tool. `do` names the operation. */
export const TaskCommand = z.object({
  do: z.enum(['list', 'show', 'add', 'edit', 'assign', 'claim', 'done', 'release', 'remove']),
  id: TaskId.optional(),
  title: z.string().trim().min(1, 'it is empty').max(500).optional(),
  details: z.string().max(MAX_TEXT_LENGTH).optional(),
  after: z.array(TaskId).optional().describe('Tasks that must be done first'),
  owner: z.string().optional().describe('For add and assign; leads only'),
  writes: z.boolean().optional().describe('false if it changes no files'),
  result: z.string().max(MAX_TEXT_LENGTH).optional().describe('For done'),
});

export type TaskCommand = z.output<typeof TaskCommand>;
