import * as z from 'zod';
import { defineAction } from './action';
import { EnvironmentArg } from './panes';

const adoptNestedAgent = defineAction({
  name: 'pane.adopt',
  summary: 'Start an agent in its own shell',
  callers: ['pane'],
  args: z.object({
    pid: z.int().min(2),
    argv: z.array(z.string()).min(1),
    cwd: z.string(),
    env: EnvironmentArg,
  }),
  run: ({ paneSupervisor }, invocation, { caller }) =>
    paneSupervisor.nestedAgents.adoptAgent(caller.pane, invocation),
});

export const nestedAgentActions = [adoptNestedAgent];
