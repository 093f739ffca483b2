import { rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { AGENTS } from '../agents';
import type { LaunchConfig } from '../agents/contract';
import { SECRET_VARIABLE, SOCKET_VARIABLE } from '../ipc/handshake';
import { getEntryPointCommand } from '../lib/runtime/entry-points';
import { quoteShellWords } from '../lib/text/shell-quoting';
import { createPrivateDirectory, getSocketPath, type WorkspacePaths } from '../workspace/paths';
import type { CommandInvocation } from './command-line';
import type { Pane } from './pane';
import { installShims } from './shims';

/** Creates a directory with a `huddle` script, so that a pane has the command even when it is not installed. */
function createCommandDirectory(parentDirectory: string): string {
  const directory = createPrivateDirectory(join(parentDirectory, 'bin'));
  const script = `#!/bin/sh\nexec ${quoteShellWords(...getEntryPointCommand('cli'))} "$@"\n`;
  writeFileSync(join(directory, 'huddle'), script, { mode: 0o700 });
  return directory;
}

function getPaneDirectories(paths: WorkspacePaths, { id }: Pane): { data: string; sockets: string } {
  return { data: join(paths.dataDirectory, 'panes', id), sockets: join(paths.socketDirectory, id) };
}

/** The directories hold copies of the agent's settings and of attachments, so they go with the pane. */
export function removePaneDirectories(paths: WorkspacePaths, pane: Pane): void {
  for (const directory of Object.values(getPaneDirectories(paths, pane)))
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
}

export function getIdentityVariables(paths: WorkspacePaths, { name, secret }: Pane): Record<string, string> {
  return { HUDDLE_PANE: name, [SOCKET_VARIABLE]: getSocketPath(paths), [SECRET_VARIABLE]: secret };
}

/** Creates the pane's directories and shims, and returns what its adapter needs to start. */
export function buildLaunchConfig(
  paths: WorkspacePaths,
  pane: Pane,
  invocation: CommandInvocation,
  briefing: string,
): LaunchConfig {
  const { spec, conversation } = pane.record;
  const isCommand = pane.capabilities.hostsNestedAgents;
  // Each nested agent gets its own directory, so that it cannot read another's files as its previous run's.
  const nestedAgent = isCommand ? undefined : pane.record.nestedAgent;
  const directories = getPaneDirectories(paths, pane);
  const dataDirectory = createPrivateDirectory(join(directories.data, nestedAgent?.id ?? ''));
  const programs = spec.agent ? [] : AGENTS.flatMap(({ program }) => program ?? []);
  const { argv, env } = isCommand
    ? installShims(invocation, programs, dataDirectory, pane.record.nestedAgent)
    : invocation;
  return {
    name: pane.name,
    argv,
    cwd: nestedAgent?.cwd ?? spec.cwd,
    env: {
      ...env,
      PATH: [env.PATH, createCommandDirectory(dataDirectory)].filter(Boolean).join(delimiter),
      ...getIdentityVariables(paths, pane),
    },
    dataDirectory,
    socketDirectory: createPrivateDirectory(directories.sockets),
    briefing: [briefing, spec.instructions].filter(Boolean).join('\n\n'),
    conversation,
    readOnly: spec.readOnly ?? false,
    readyPattern: spec.ready === undefined ? undefined : new RegExp(spec.ready),
    routeOutput: spec.routeOutput ?? false,
    bridgeArgv: getEntryPointCommand('bridge'),
  };
}
