import * as z from 'zod';
import type { Environment } from '../agents/contract';
import type { LeaveNotification } from '../ipc/rpc';
import type { FileLocation } from '../lib/editor-command';
import { UsageError } from '../lib/errors';
import type { Pane } from '../panes/pane';
import { HUMAN } from '../workspace/pane-names';
import { requireAllowedCaller, requireOfferedTool } from './authorization';
import type { Services } from './services';

/** The attached terminal whose key caused an action. */
export type AttachedTerminal = {
  readonly env: Environment;
  readonly cwd: string;
  leave(leave: LeaveNotification): void;
  /** Opens the text in the user's `$EDITOR`. Resolves to undefined if the editor failed. */
  editText(text: string): Promise<string | undefined>;
  /** Opens an existing file in that editor. `location.path` is absolute. */
  openFile(location: FileLocation): Promise<void>;
};

/** Only a key in an attached terminal creates a `screen` caller: no command or tool can. */
export type Caller =
  | { readonly kind: 'screen'; readonly terminal: AttachedTerminal }
  | { readonly kind: 'pane'; readonly pane: Pane }
  | { readonly kind: 'script' };

type CallerKind = Caller['kind'];

export type ActionCall<Kind extends CallerKind = CallerKind> = {
  readonly caller: Extract<Caller, { kind: Kind }>;
  /** Aborted when the caller disconnects. */
  readonly signal: AbortSignal;
  /** Sends the caller one item of a stream. */
  emit(event: unknown): void;
};

/** An operation that the user, a script or an agent can run. Keys, help, the CLI and MCP all use these records. */
export type Action<
  Name extends string = string,
  Args extends z.ZodObject = z.ZodObject,
  Result = unknown,
  Dependencies = Services,
> = ActionDefinition<Name, Args, Result, CallerKind, Dependencies>;

export type ActionDefinition<
  Name extends string,
  Args extends z.ZodObject,
  Result,
  Kind extends CallerKind,
  Dependencies,
> = {
  readonly name: Name;
  readonly summary: string;
  readonly callers: readonly Kind[];
  readonly args: Args;
  /** Keys that follow the prefix, and keys that need none. An action with either, even an empty list, is in the palette and can be rebound. */
  readonly keys?: readonly string[];
  readonly directKeys?: readonly string[];
  /** The label in the bar that follows the prefix. Only the most used actions have one. */
  readonly hint?: string;
  /** Exposes the action to agents as an MCP tool. */
  readonly tool?: {
    readonly name: string;
    readonly description: string;
    /** Whether the tool is listed for `pane`. The default is true. */
    isOffered?(pane: Pane, services: Services): boolean;
    /** The tool result that the model reads. The default is `result` as JSON. */
    formatResult?(result: Awaited<Result>): string;
  };
  run(services: Dependencies, args: z.output<Args>, call: ActionCall<Kind>): Result;
};

export const ALL_CALLERS = ['screen', 'pane', 'script'] as const;
export const SCREEN_ONLY = ['screen'] as const;
export const NO_ARGS = z.object({});

export function defineAction<
  Name extends string,
  Args extends z.ZodObject,
  Result,
  Kind extends CallerKind,
  Dependencies = Services,
>(
  action: ActionDefinition<Name, Args, Result, Kind, Dependencies>,
): Action<Name, Args, Result, NoInfer<Dependencies>> {
  // `runAction` admits only the declared callers.
  return action as unknown as Action<Name, Args, Result, Dependencies>;
}

/** The user name to record for decisions made at this terminal. */
export function getUserName({ env }: AttachedTerminal): string {
  return env.USER ?? env.LOGNAME ?? HUMAN;
}

/** Checks the caller and the arguments, then runs the action. It runs synchronously up to its first `await`. */
export async function runAction<Args extends z.ZodObject, Result, Dependencies extends Services>(
  services: Dependencies,
  action: Action<string, Args, Result, Dependencies>,
  args: unknown,
  call: ActionCall,
): Promise<Awaited<Result>> {
  requireAllowedCaller(action, call.caller);
  requireOfferedTool(action, call.caller, (pane) => action.tool?.isOffered?.(pane, services) ?? true);
  const parsed = action.args.safeParse(args ?? {});
  if (parsed.success) return await action.run(services, parsed.data, call);
  const issueTexts = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new UsageError(issueTexts.join('; '));
}
