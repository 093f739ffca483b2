import type { AgentAdapter, AgentHost, AgentSession, LaunchConfig } from '../contract';
import { createOutputLineReader } from './output-lines';

function readCursorLine({ screen }: AgentHost): string {
  const { col, row } = screen.cursor;
  return (screen.rows()[row]?.text ?? '').padEnd(col);
}

function createCommandSession(launch: LaunchConfig, host: AgentHost): AgentSession {
  const { readyPattern } = launch;
  let reportsStatus = false;
  let hasPendingEnter = false;
  /** The first line completed after Enter is the echo of the input, and is not routed. */
  let isEchoLine = false;
  const readLines = launch.routeOutput ? createOutputLineReader() : undefined;

  function routeLine(line: string): void {
    if (line.startsWith('@') && !isEchoLine && !host.hasTypedSinceEnter()) host.routeOutputLine(line);
    isEchoLine = false;
  }

  function updatePromptState(pattern: RegExp): void {
    // A fast program can return to its prompt within one chunk, so any output after Enter counts as `working`.
    if (hasPendingEnter) host.setState('prompt', 'working');
    hasPendingEnter = false;
    if (host.hasTypedSinceEnter()) return;
    const line = readCursorLine(host);
    host.setState('prompt', pattern.test(line) || pattern.test(line.trimEnd()) ? 'idle' : 'working');
  }

  if (!readyPattern) host.setState('prompt', 'unknown');
  return {
    argv: launch.argv,
    env: launch.env,
    typing: {
      // An unknown program has no recognisable input box, so a draft is inferred from keystrokes.
      readInputBox: () => (host.hasTypedSinceEnter() ? readCursorLine(host) || ' ' : ''),
      acceptsInputWhileWorking: false,
      enterDelayMs: 50,
      formatInput: ({ text }) => text,
    },
    providesReceipts: () => false,
    onStatus({ state, id }) {
      reportsStatus = state !== 'clear' || id !== '';
      host.setState('prompt', undefined);
      if (readyPattern && !reportsStatus) updatePromptState(readyPattern);
    },
    onEnter() {
      hasPendingEnter = true;
      isEchoLine = true;
    },
    onOutput(data) {
      for (const line of readLines?.(data) ?? []) routeLine(line);
      if (readyPattern && !reportsStatus) updatePromptState(readyPattern);
    },
    stop() {},
  };
}

export const command: AgentAdapter = {
  kind: 'command',
  title: 'Command',
  capabilities: {
    usesModel: false,
    isAutonomous: false,
    reportsState: false,
    detectsInputBox: false,
    isResumable: false,
    hostsNestedAgents: true,
    isFullScreen: false,
    isSimulated: false,
  },
  startSession: async (launch, host) => createCommandSession(launch, host),
};
