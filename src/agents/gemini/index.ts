import type { AgentAdapter } from '../contract';
import { CODING_AGENT_CAPABILITIES } from '../contract';
import { readUsageLog } from './log-entries';
import { startSession } from './session';

export const gemini: AgentAdapter = {
  kind: 'gemini',
  title: 'Gemini CLI',
  capabilities: CODING_AGENT_CAPABILITIES,
  program: 'gemini',
  planArguments: '--approval-mode plan',
  requirements: { testedVersion: '0.72.0', helpArguments: ['--help'], flags: ['--policy', '--resume'] },
  startSession,
  readUsageLog,
};
