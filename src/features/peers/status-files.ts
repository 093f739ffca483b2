import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeFileAtomically } from '../../lib/files';
import { isProcessRunning } from '../../lib/processes';
import { createObjectCodec } from '../../storage/codec';
import { StoredWorkspaceStatus } from '../../storage/schemas/workspace';
import { createPrivateDirectory, type WorkspacePaths } from '../../workspace/paths';
import { workspacePathsCodec } from '../../workspace/paths-codec';

/** The counts that a workspace publishes in a file, so that its peers need no connection to read them. */
export type WorkspaceStatus = {
  readonly paths: WorkspacePaths;
  readonly pid: number;
  readonly paneCount: number;
  readonly requestCount: number;
};

const statusCodec = createObjectCodec<WorkspaceStatus, StoredWorkspaceStatus>({
  paths: ['place', workspacePathsCodec],
  pid: 'pid',
  paneCount: 'panes',
  requestCount: 'waiting',
});

/** A stopped workspace can be restored. Its request count is 0. */
export type PeerWorkspace = Omit<WorkspaceStatus, 'pid'> & { readonly isRunning: boolean };

export function getStatusDirectory({ dataDirectory }: WorkspacePaths): string {
  return createPrivateDirectory(join(dataDirectory, '../../cards'));
}

function getStatusFilePath(paths: WorkspacePaths): string {
  return join(getStatusDirectory(paths), `${basename(paths.dataDirectory)}.json`);
}

/** Whether `name` is another workspace's complete status file. A null name, as `fs.watch` can report, may be one. */
export function isPeerStatusFile(ownPaths: WorkspacePaths, name: string | null): boolean {
  return name === null || (name.endsWith('.json') && name !== `${basename(ownPaths.dataDirectory)}.json`);
}

/** Writes the status file atomically, or removes it if the workspace has no panes. */
export function writeStatusFile(status: WorkspaceStatus): void {
  const file = getStatusFilePath(status.paths);
  if (status.paneCount === 0) {
    rmSync(file, { force: true });
    return;
  }
  writeFileAtomically(file, JSON.stringify(statusCodec.encode(status)));
}

function readStatusFile(file: string): WorkspaceStatus[] {
  try {
    return [statusCodec.decode(StoredWorkspaceStatus.parse(JSON.parse(readFileSync(file, 'utf8'))))];
  } catch {
    return []; // The file was just removed, or has another version's format.
  }
}

/** Lists the other workspaces, by descending request count and then running before stopped. */
export function listPeerWorkspaces(ownPaths: WorkspacePaths): PeerWorkspace[] {
  const directory = getStatusDirectory(ownPaths);
  return readdirSync(directory)
    .filter((name) => isPeerStatusFile(ownPaths, name))
    .flatMap((name) => readStatusFile(join(directory, name)))
    .filter(({ paths }) => existsSync(paths.dataDirectory))
    .map(({ pid, ...status }) =>
      isProcessRunning(pid)
        ? { ...status, isRunning: true }
        : { ...status, requestCount: 0, isRunning: false },
    )
    .sort((a, b) => b.requestCount - a.requestCount || Number(b.isRunning) - Number(a.isRunning));
}
