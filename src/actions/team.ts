import * as z from 'zod';
import type { Team } from '../features/teams/team-file';
import { PaneSpec, WorktreeName } from '../panes/pane-spec';
import { ALL_CALLERS, defineAction, NO_ARGS, SCREEN_ONLY } from './action';
import { createLaunchReport, getLaunchOptions, openPanes } from './panes';

export const openTeam = defineAction({
  name: 'team.open',
  summary: 'Start a team',
  callers: ALL_CALLERS,
  args: openPanes.args.extend({
    /** A file or a template. */
    source: z.string(),
    cwd: z.string(),
    /** The digest of the version that the human reviewed. */
    digest: z.string().optional(),
  }),
  run: async ({ teamService }, { source, digest, ...options }, { caller }) =>
    createLaunchReport(
      await teamService.openTeam(source, digest, { ...options, ...getLaunchOptions(caller) }),
    ),
});

const openNearestTeam = defineAction({
  name: 'team.find',
  summary: "Start the directory's team file, if the user has approved it",
  callers: ['script'],
  args: openPanes.args.extend({ cwd: z.string() }),
  run: ({ teamService }, options) => teamService.openNearestTeam(options),
});

export const listTeamChoices = defineAction({
  name: 'team.choices',
  summary: 'List the available team file, templates and roles',
  callers: SCREEN_ONLY,
  args: NO_ARGS,
  run: ({ teamService }, _args, { caller }) => teamService.listChoices(caller.terminal.cwd),
});

export const previewTeam = defineAction({
  name: 'team.preview',
  summary: 'Show what a team would run',
  callers: SCREEN_ONLY,
  args: z.object({ source: z.string() }),
  run: ({ teamService }, { source }, { caller }): Team => teamService.loadTeam(source, caller.terminal),
});

export const openMember = defineAction({
  name: 'team.add',
  summary: 'Open a pane with a role or a worktree',
  callers: SCREEN_ONLY,
  args: PaneSpec.pick({ name: true, run: true, cwd: true, role: true }).extend({
    worktree: WorktreeName.optional(),
  }),
  run: ({ teamService }, member, { caller }) => teamService.addMember(member, caller.terminal.env),
});

export const teamActions = [openTeam, openNearestTeam, listTeamChoices, previewTeam, openMember];
