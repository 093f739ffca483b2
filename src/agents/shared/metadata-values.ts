export const PLAN_MODE = 'plan mode';

/** Maps the status names of the agents' to-do lists to task states. */
export const TASK_STATES = { pending: 'open', in_progress: 'claimed', completed: 'done' } as const;
