import * as z from 'zod';
import { WorktreeName } from '../panes/pane-spec';
import { defineAction } from './action';
import { isLead, requireWritable } from './authorization';

const notifyWhenIdle = defineAction({
  name: 'lead.watch',
  summary: 'Ask to hear when a pane is idle',
  callers: ['pane'],
  args: z.object({ pane: z.string() }),
  tool: {
    name: 'notify_when_idle',
    description: 'Be told once when a pane next finishes its turn or exits. Then end your own turn.',
    isOffered: isLead,
  },
  run: ({ idleNotifier }, { pane }, { caller }) => idleNotifier.subscribe(caller.pane, pane),
});

const requestTeammate = defineAction({
  name: 'lead.recruit',
  summary: 'Ask for a new teammate',
  callers: ['pane'],
  args: z.object({
    name: z.string(),
    brief: z.string().trim().min(1).max(50_000).describe('Its first message. It has none of your context.'),
    role: z.string().optional().describe('Such as backend, frontend or reviewer'),
    command: z
      .string()
      .optional()
      .describe('Such as claude, codex, gemini or opencode. By default, your own.'),
    worktree: z.string().pipe(WorktreeName).optional().describe('A branch, for a git worktree of its own'),
  }),
  tool: {
    name: 'request_teammate',
    description: 'Ask the human to start another agent. Their answer arrives by itself.',
    isOffered: isLead,
  },
  run({ teamService }, teammate, { caller: { pane } }): string {
    requireWritable(pane, 'ask for panes');
    return `The human has been asked (${teamService.requestTeammate(pane, teammate)}).`;
  },
});

export const leadActions = [notifyWhenIdle, requestTeammate];
