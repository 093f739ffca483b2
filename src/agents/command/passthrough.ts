import type { AgentHost, AgentSession, LaunchConfig } from '../contract';
import { command } from '.';

/** Runs a non-interactive invocation as a plain command that never receives typed messages. */
export async function startPassthrough(launch: LaunchConfig, host: AgentHost): Promise<AgentSession> {
  const session = await command.startSession(launch, host);
  return { ...session, typing: { ...session.typing, readInputBox: () => undefined } };
}
