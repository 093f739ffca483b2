import { getAgentCapabilities } from '../agents';
import type { Pane } from './pane';

/** The second delay is for a loaded machine, where the first SIGCONT can arrive before the program has stopped. */
const CONTINUE_DELAYS_MS = [300, 2000];

/** After Ctrl+Z, Claude Code and opencode wait for `fg`. In a pane without a shell, huddle sends SIGCONT itself. */
export function resumeAfterSuspend(pane: Pane): void {
  function continueProgram(): void {
    const { pid } = pane.terminal;
    try {
      if (pid) process.kill(-pid, 'SIGCONT');
    } catch {
      // The process has exited.
    }
  }
  pane.keyboard.on('suspend', () => {
    if (getAgentCapabilities(pane.record.agent).hostsNestedAgents) return;
    for (const delayMs of CONTINUE_DELAYS_MS) setTimeout(continueProgram, delayMs);
  });
}
