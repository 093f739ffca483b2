import * as z from 'zod';
import type { PaneLaunchOptions, PaneLaunchResult } from '../features/teams/launch-service';
import { listCommandOptions } from '../panes/command-options';
import type { Pane } from '../panes/pane';
import { PaneSpec } from '../panes/pane-spec';
import type { PaneState } from '../panes/pane-state';
import { ALL_CALLERS, type Caller, defineAction, NO_ARGS, SCREEN_ONLY } from './action';
import { canStartPanes, requireWritable } from './authorization';

export const EnvironmentArg = z.record(z.string(), z.string());

export type PaneReport = {
  readonly name: string;
  readonly agent: string;
  readonly state: PaneState;
  readonly pid: number | null;
  readonly cwd: string;
  readonly command: string;
  readonly mode: string | null;
  readonly warning: string | null;
  /** The exit summary, as in "status 1". */
  readonly exit: string | null;
};

export function createPaneReport(pane: Pane): PaneReport {
  return {
    name: pane.name,
    agent: pane.agent,
    state: pane.state,
    pid: (pane.terminal.isRunning && pane.terminal.pid) || null,
    cwd: pane.cwd,
    command: pane.record.spec.run,
    mode: pane.metadata.mode ?? null,
    warning: pane.metadata.warning ?? null,
    exit: pane.exitInfo?.summary ?? null,
  };
}

/** Throws for a read-only pane, which cannot request panes. */
export function getLaunchOptions(caller: Caller): Pick<PaneLaunchOptions, 'requester' | 'shouldFocus'> {
  if (canStartPanes(caller)) return { shouldFocus: caller.kind === 'screen' };
  requireWritable(caller.pane, 'ask for panes');
  return { requester: caller.pane };
}

export function createLaunchReport({ panes, request }: PaneLaunchResult): {
  panes: PaneReport[];
  request?: string;
} {
  return { panes: panes.map(createPaneReport), request };
}

export const openPanes = defineAction({
  name: 'pane.open',
  summary: 'Open panes',
  callers: ALL_CALLERS,
  args: z.object({
    panes: z.array(PaneSpec),
    env: EnvironmentArg,
    /** The size of the terminal that is about to attach, so that programs start at their real size. */
    size: z.object({ cols: z.int().min(1), rows: z.int().min(1) }).optional(),
  }),
  run: async ({ launchService }, { panes, ...options }, { caller }) =>
    createLaunchReport(await launchService.openPanes(panes, { ...options, ...getLaunchOptions(caller) })),
});

const listPanes = defineAction({
  name: 'pane.list',
  summary: 'List the panes',
  callers: ALL_CALLERS,
  args: NO_ARGS,
  tool: {
    name: 'list_panes',
    description: 'The panes of this huddle, with the kind and state of each. Do not poll it.',
    formatResult: (panes: PaneReport[]) =>
      panes.map(({ name, agent, state, cwd }) => `@${name}: ${agent}, ${state}, in ${cwd}`).join('\n'),
  },
  run: ({ paneRegistry }) => paneRegistry.all.map(createPaneReport),
});

const capturePane = defineAction({
  name: 'pane.capture',
  summary: "Print a pane's text",
  callers: ALL_CALLERS,
  args: z.object({ name: z.string(), history: z.boolean().default(false) }),
  run: ({ paneRegistry }, { name, history }) =>
    paneRegistry.requireByName(name).terminal.emulator.getText({ history }),
});

export const closePane = defineAction({
  name: 'pane.end',
  summary: 'Close a pane',
  callers: SCREEN_ONLY,
  args: z.object({ name: z.string() }),
  run: ({ paneRegistry, paneSupervisor }, { name }) =>
    paneSupervisor.closePane(paneRegistry.requireByName(name)),
});

export const listPaneCommands = defineAction({
  name: 'pane.offers',
  summary: 'Find the agents that are installed',
  callers: SCREEN_ONLY,
  args: NO_ARGS,
  run: (_services, _args, { caller }) => listCommandOptions(caller.terminal.env),
});

export const paneActions = [openPanes, listPanes, capturePane, closePane, listPaneCommands];
