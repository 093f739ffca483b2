import * as z from 'zod';
import { Budget } from '../workspace/config/usage-settings';
import { INBOUND_POLICIES } from './pane-state';

function isValidRegExp(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

export const RegExpSource = z.string().refine(isValidRegExp, 'not a regular expression');

/** The name of the branch and of the directory. It can be neither an option nor a path outside its parent directory. */
export const WorktreeName = z
  .string()
  .max(100)
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}_-]*([./][\p{L}\p{N}][\p{L}\p{N}_-]*)*$/u,
    'write a branch name, such as auth or feature/auth',
  );

/** A pane's configuration. */
export const PaneSpec = z.object({
  name: z.string(),
  /** A shell command line. */
  run: z.string(),
  cwd: z.string(),
  /** The kind of agent, for a wrapper whose name does not show it. */
  agent: z.string().optional(),
  /** Added to the environment of the caller that starts the pane. */
  env: z.record(z.string(), z.string()).optional(),
  inbound: z.enum(INBOUND_POLICIES).optional(),
  ready: RegExpSource.optional(),
  routeOutput: z.boolean().optional(),
  /** Added to the agent's briefing. */
  instructions: z.string().optional(),
  /** The only panes that it may message. */
  talksTo: z.array(z.string()).optional(),
  readOnly: z.boolean().optional(),
  budget: Budget.optional(),
  /** Approving this pane's plan forwards it to these panes. */
  forwardTo: z.array(z.string()).optional(),
  role: z.string().optional(),
  /** It may assign tasks and ask for teammates. */
  lead: z.boolean().optional(),
  /** Sent once, when the pane is opened. */
  prompt: z.string().optional(),
  /** The id of the pane that requested this one, which is the sender of `prompt`. */
  openedBy: z.string().optional(),
  /** Opening the pane moves `cwd` to the corresponding directory in this worktree. */
  worktree: z
    .object({ name: WorktreeName, copy: z.array(z.string()).optional(), setup: z.string().optional() })
    .optional(),
  /** Patterns of the files that only their owners may change, in every worktree. */
  owns: z.object({ under: z.string(), paths: z.array(z.string()) }).optional(),
});

export type PaneSpec = z.infer<typeof PaneSpec>;

/** An agent that the user started in a command pane. `id` names the directory for its files. */
export type NestedAgent = { readonly id: string; readonly argv: readonly string[]; readonly cwd: string };

/** A pane's stored fields. They exclude the caller's environment, which holds secrets. */
export type PaneRecord = {
  readonly id: string;
  readonly spec: PaneSpec;
  /** The kind of agent that its command runs. */
  readonly agent: string;
  readonly conversation?: string;
  /** The ids that the names in `spec.talksTo` had when the pane was opened, then those of panes that it requested. */
  readonly talksToIds?: readonly string[];
  /** The id that each name in `spec.forwardTo` had when the pane was opened. */
  readonly forwardToIds?: readonly string[];
  /** Kept if the pane is stopped while it runs, so that the next start resumes it. */
  readonly nestedAgent?: NestedAgent;
};
