import type { AgentCapabilities } from './capabilities';
import type { AgentHost } from './host';
import type { LaunchConfig } from './launch';
import type { AgentSession } from './session';
import type { UsageRecord } from './usage';

/** The adapter for one kind of program. All vendor-specific behaviour is behind this interface. */
export type AgentAdapter = {
  readonly kind: string;
  readonly title: string;
  readonly capabilities: AgentCapabilities;
  /** The executable name, used to recognise a command and to find it on PATH. */
  readonly program?: string;
  /** The arguments that start the program in plan mode. */
  readonly planArguments?: string;
  /**
   * For `huddle doctor`: the version that the tests pin, and the `flags` that the output of `helpArguments` must
   * list.
   */
  readonly requirements?: {
    readonly testedVersion: string;
    readonly helpArguments: readonly string[];
    readonly flags: readonly string[];
  };
  /** Prepares one run. The pane then spawns the session's `argv` in its terminal. */
  startSession(launch: LaunchConfig, host: AgentHost): Promise<AgentSession>;
  /** Streams the usage records of one of the agent's log files. Of records with the same `key`, the largest counts. */
  readUsageLog?(path: string): AsyncIterable<UsageRecord>;
};
