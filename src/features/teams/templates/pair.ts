import type { TeamTemplate } from './template';

export const PAIR_TEMPLATE: TeamTemplate = {
  name: 'pair',
  summary: 'a planner and a builder',
  render: (getCommand) => `panes:
  planner:
    run: ${getCommand(0, { planMode: true })}
    role: planner
    # One key approves a plan and forwards it. Until then, the planner's messages to the builder are held.
    forwardTo: [builder]
  builder:
    run: ${getCommand(1)}
    role: builder
`,
};
