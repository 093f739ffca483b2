// Every access rule, as a pure function. `canX` and `isX` answer a question; `requireX` throws a UserError.

import type { VerificationJob } from '../features/claims/claim';
import { isChecker, isJobOwner, isWriter } from '../features/claims/job-roles';
import { formatMessageId, type Message } from '../features/messages/message';
import type { PendingItem } from '../features/requests/pending-item';
import { isApprovalDecision, type Request } from '../features/requests/request';
import { SECRET_VARIABLE } from '../ipc/handshake';
import { computePaneTag, isTagFromServer } from '../ipc/pane-origin';
import { UserError } from '../lib/errors';
import { isUserShell } from '../panes/is-user-shell';
import type { Pane } from '../panes/pane';
import type { Action, Caller } from './action';

// Callers

/** Explains a refusal to a user who does not know that the process descends from a pane. */
const INHERITANCE_HINT =
  'Whatever a pane started, such as a tmux server or an editor, counts as that pane: run huddle in a new terminal.';

export type ServerIdentity = {
  readonly socketPath: string;
  /** The tag of the process that started the server, if it had one. `requireServerStartAllowed` has checked it. */
  readonly starterTag: string | undefined;
};

/** Identifies a connection by its `paneTag`. Only a process that no pane started is a script; any doubt is a refusal. */
export function resolveCaller(
  paneTag: string | undefined,
  panes: readonly Pane[],
  { socketPath, starterTag }: ServerIdentity,
): Caller {
  if (paneTag === undefined) return { kind: 'script' };
  if (!isTagFromServer(paneTag, socketPath)) {
    if (paneTag === starterTag) return { kind: 'script' };
    throw new UserError(
      `A pane cannot use another workspace, and this process was started from another workspace's pane. ${INHERITANCE_HINT}`,
    );
  }
  const pane = panes.find(({ secret }) => computePaneTag(socketPath, secret) === paneTag);
  if (pane) return { kind: 'pane', pane };
  throw new UserError(
    `This process was started from a pane that has ended, or has lost that pane's ${SECRET_VARIABLE}. ${INHERITANCE_HINT}`,
  );
}

/**
 * Whoever starts a server is its script. So the descendant of a pane can start one only if the pane's workspace is
 * known to have stopped, and never that workspace, whose stored requests may be the pane's own.
 */
export function requireServerStartAllowed(
  paneTag: string,
  hasOriginStopped: boolean,
  socketPath: string,
): void {
  if (isTagFromServer(paneTag, socketPath))
    throw new UserError(
      `This process was started from a pane of this workspace, which has stopped. ${INHERITANCE_HINT}`,
    );
  if (!hasOriginStopped)
    throw new UserError(
      `A pane cannot start another workspace, and this process was started from a pane. ${INHERITANCE_HINT}`,
    );
}

/** Hooks and MCP tools speak for the agent, so they need the pane's `secret` as well as its identity. */
export function requireAuthenticatedPane(caller: Caller, secret: string | undefined): Pane {
  if (caller.kind === 'pane' && caller.pane.secret === secret) return caller.pane;
  throw new UserError("This needs a running pane's secret.");
}

function formatOperation({ summary }: Pick<Action, 'summary'>): string {
  return `${summary[0]?.toLowerCase()}${summary.slice(1)}`;
}

function createPaneRefusal(pane: Pane, operation: string): UserError {
  return new UserError(
    `A pane cannot ${operation}, and this process was started from @${pane.name}. ${INHERITANCE_HINT}`,
  );
}

/** Throws unless `action.callers` lists the kind of `caller`. */
export function requireAllowedCaller(action: Pick<Action, 'callers' | 'summary'>, caller: Caller): void {
  const { callers } = action;
  if (callers.includes(caller.kind)) return;
  const operation = formatOperation(action);
  if (caller.kind === 'pane' && callers.includes('script')) throw createPaneRefusal(caller.pane, operation);
  if (callers.includes('pane')) throw new UserError(`Only a pane can ${operation}.`);
  throw new UserError(`Only the human can ${operation}, with a key in huddle.`);
}

/** A pane that is not offered a tool must not reach it as a plain action either. Shared actions have their own rules. */
export function requireOfferedTool(
  action: Pick<Action, 'callers' | 'summary'>,
  caller: Caller,
  isOffered: (pane: Pane) => boolean,
): void {
  if (caller.kind !== 'pane' || action.callers.length > 1 || isOffered(caller.pane)) return;
  requireWritable(caller.pane, formatOperation(action));
  throw new UserError(`@${caller.pane.name} does not have the role to ${formatOperation(action)}.`);
}

/** An attached terminal's keys are the `screen` caller, so attaching grants every right. */
export function requireAttachAllowed(caller: Caller): void {
  if (caller.kind === 'pane') throw createPaneRefusal(caller.pane, 'attach');
}

/** Whether `caller` can start panes and trust a team file. A pane's attempt becomes a request instead. */
export function canStartPanes(caller: Caller): caller is Exclude<Caller, { kind: 'pane' }> {
  return caller.kind !== 'pane';
}

// Panes, and the tools that they are offered

export function isWritable(pane: Pane): boolean {
  return !pane.record.spec.readOnly;
}

/** `operation` completes the sentence "@name is read-only and cannot ...". */
export function requireWritable(pane: Pane, operation: string): void {
  if (!isWritable(pane)) throw new UserError(`@${pane.name} is read-only and cannot ${operation}.`);
}

export function isLead(pane: Pane): boolean {
  return pane.record.spec.lead === true;
}

export function canReadChanges(pane: Pane): boolean {
  return isLead(pane) || pane.record.spec.role === 'reviewer';
}

/** Whether `pane` runs an agent, as opposed to a shell or another plain command. */
function isAgentPane(pane: Pane): boolean {
  return pane.capabilities.isAutonomous;
}

// Visibility. An agent that could read everything could act on a plan or a held message before its approval.

/** Whether `caller` can read what belongs to the pane `ownerPaneId`: its requests and unapproved plans. */
export function canReadPaneData(caller: Caller, ownerPaneId: string | undefined): boolean {
  return caller.kind !== 'pane' || !isAgentPane(caller.pane) || caller.pane.id === ownerPaneId;
}

/** An agent can read the messages that it sent, and those that were dispatched to it. */
export function canReadMessage(caller: Caller, { from, to, dispatchCount }: Message): boolean {
  return canReadPaneData(caller, from.paneId) || (dispatchCount > 0 && canReadPaneData(caller, to.paneId));
}

export function requireReadableMessage(caller: Caller, message: Message): void {
  if (!canReadMessage(caller, message))
    throw new UserError(`${formatMessageId(message.id)} is not one of your messages.`);
}

/** A held message is an entry of its receiver's pane, and must stay hidden from that receiver. */
export function canReadQueueEntry(
  caller: Caller,
  { kind, paneId }: Pick<PendingItem, 'kind' | 'paneId'>,
): boolean {
  return canReadPaneData(caller, kind === 'message' ? undefined : paneId);
}

/** An agent can read its own requests, and any plan that has been approved or forwarded. */
export function canReadRequest(
  caller: Caller,
  { kind, pane, decisions }: Pick<Request, 'kind' | 'pane' | 'decisions'>,
): boolean {
  if (canReadPaneData(caller, pane.id)) return true;
  return kind === 'plan' && decisions.some(isApprovalDecision);
}

// Claims

/** An agent could otherwise name itself the owner of the final file, or submit results as a checker. */
export function requireNonAgent(caller: Caller, operation: string): void {
  if (caller.kind === 'pane' && !isUserShell(caller.pane))
    throw new UserError(`An agent cannot ${operation}: ask the human.`);
}

export function canReadSources(pane: Pane, job: VerificationJob | undefined): boolean {
  return isChecker(pane) || isWriter(pane, job);
}

export function requireClaimWriter(caller: Caller, job: VerificationJob | undefined): void {
  if (caller.kind === 'pane' && !isWriter(caller.pane, job))
    requireNonAgent(caller, 'add claims unless it is the writer');
}

export function requireChecker(pane: Pane): void {
  if (!isChecker(pane)) throw new UserError('Only a pane with the checker role hands in results.');
}

/** Checkers must be independent of each other. */
export function requireNonChecker(caller: Caller): void {
  if (caller.kind === 'pane' && isChecker(caller.pane))
    throw new UserError("A checker works without the others' results.");
}

export function requireJobOwner(caller: Caller, job: VerificationJob): void {
  if (caller.kind === 'pane' && !isJobOwner(caller.pane, job))
    throw new UserError(`Only @${job.owner} asks for the sign-off.`);
}
