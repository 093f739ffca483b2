import type { TeamTemplate } from './template';

export const TEAM_TEMPLATE: TeamTemplate = {
  name: 'team',
  summary: 'a lead, backend, frontend and reviewer',
  render: (getCommand) => `layout: main

# Every member gets this in full at its start: the architecture and the constraints.
# brief: { file: ARCHITECTURE.md }

# For each new worktree: ignored files to copy in, and a command to run first.
# worktrees: { copy: [.env], setup: npm ci }

panes:
  lead:
    run: ${getCommand(0)}
    role: lead
  backend:
    run: ${getCommand(1)}
    role: backend
    worktree: backend
    owns: [backend, server, api, src/backend, src/server, src/api]
  frontend:
    run: ${getCommand(2)}
    role: frontend
    worktree: frontend
    owns: [frontend, client, web, src/frontend, src/client, src/ui, src/components]
  reviewer:
    run: ${getCommand(3)}
    role: reviewer
`,
};
