import { basename } from 'node:path';
import which from 'which';
import { UsageError } from '../lib/errors';
import { command } from './command';
import {
  type AgentAdapter,
  type AgentCapabilities,
  CODING_AGENT_CAPABILITIES,
  type Environment,
} from './contract';
import { scripted } from './scripted';
import * as vendors from './vendors';

export const AGENTS: readonly AgentAdapter[] = [...Object.values(vendors), scripted, command];

export function getAgentByKind(kind: string): AgentAdapter {
  const agent = AGENTS.find((candidate) => candidate.kind === kind);
  if (agent) return agent;
  const kinds = AGENTS.map((candidate) => candidate.kind).join(', ');
  throw new UsageError(`"${kind}" is not a kind of agent: use one of ${kinds}.`);
}

export function getAgentByProgram(program: string): AgentAdapter {
  return AGENTS.find((agent) => agent.program === basename(program)) ?? command;
}

/** The agents whose program is on `env.PATH`. */
export function listInstalledAgents({
  PATH,
}: Partial<Environment>): (AgentAdapter & { readonly program: string })[] {
  return AGENTS.filter((agent): agent is AgentAdapter & { program: string } =>
    Boolean(agent.program && which.sync(agent.program, { path: PATH, nothrow: true })),
  );
}

/** An unknown `kind`, as stored by another version of huddle, gets the restrictions of a coding agent. */
export function getAgentCapabilities(kind: string): AgentCapabilities {
  return AGENTS.find((agent) => agent.kind === kind)?.capabilities ?? CODING_AGENT_CAPABILITIES;
}
