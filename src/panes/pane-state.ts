import type { Authority, ReportedState } from '../agents/contract';
import type { ProgramStatus } from '../terminal/model/terminal-view';

/** What a pane does with an incoming message. */
export const INBOUND_POLICIES = ['accept', 'hold', 'refuse'] as const;
export type InboundPolicy = (typeof INBOUND_POLICIES)[number];

export type PaneState = ReportedState | 'exited';

/** `idle` is last, so that any other reported state overrides it. */
const PRECEDENCE: readonly ReportedState[] = ['blocked', 'starting', 'working', 'unknown', 'idle'];

export function combineReportedStates(states: readonly ReportedState[]): ReportedState {
  return PRECEDENCE.find((state) => states.includes(state)) ?? 'starting';
}

export function convertProgramStatus({ state, id }: ProgramStatus): ReportedState | undefined {
  if (state === 'blocked') return 'blocked';
  // The status of a part, such as a background subagent, does not indicate whether the program accepts input.
  if (id !== '') return undefined;
  if (state === 'clear') return 'unknown';
  return state === 'working' ? 'working' : 'idle';
}

/**
 * `policy` applies to colleagues' messages. The user's messages are always accepted, unless the program never
 * signals that it is ready.
 */
export function resolveInboundPolicies(
  policy: InboundPolicy | undefined,
  reportsReadiness: boolean,
): Record<Authority, InboundPolicy> {
  const fallback = reportsReadiness ? 'accept' : 'hold';
  return { user: reportsReadiness ? 'accept' : (policy ?? fallback), colleague: policy ?? fallback };
}
