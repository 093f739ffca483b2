import { EventEmitter } from 'node:events';
import { realpathSync, watch } from 'node:fs';
import { resolve } from 'node:path';
import { throttle } from 'es-toolkit';
import { describeError, UserError } from '../../lib/errors';
import { isDirectory } from '../../lib/files';
import { expandHomeDirectory } from '../../lib/home-directory';
import type { PaneRegistry } from '../../panes/pane-registry';
import { resolveWorkspacePaths, type WorkspacePaths } from '../../workspace/paths';
import {
  getStatusDirectory,
  isPeerStatusFile,
  listPeerWorkspaces,
  type PeerWorkspace,
  writeStatusFile,
} from './status-files';

const PUBLISH_INTERVAL_MS = 100;

/** Publishes this workspace's pane and request counts, and emits the peers' total request count. */
export class PeerService extends EventEmitter<{ requestCount: [count: number] }> {
  #publishedCounts: { readonly paneCount: number; readonly requestCount: number } | undefined;

  constructor(
    private readonly paths: WorkspacePaths,
    private readonly paneRegistry: PaneRegistry,
    private readonly countPendingRequests: () => number,
    private readonly log: (line: string) => void,
  ) {
    super();
  }

  start(): void {
    this.paneRegistry.on('add', () => this.publishStatus()).on('remove', () => this.publishStatus());
    this.publishStatus();
    this.refreshRequestCount();
    try {
      watch(
        getStatusDirectory(this.paths),
        (_event, file) => isPeerStatusFile(this.paths, file) && this.refreshRequestCount(),
      );
    } catch (error) {
      this.log(`cannot watch the other workspaces: ${describeError(error)}`);
    }
  }

  listPeers(): PeerWorkspace[] {
    return listPeerWorkspaces(this.paths);
  }

  /** The paths of the listed peer whose data directory is `dataDirectory`. */
  requirePeerPaths(dataDirectory: string): WorkspacePaths {
    const peer = this.listPeers().find(({ paths }) => paths.dataDirectory === dataDirectory);
    if (!peer) throw new UserError('That workspace has ended.');
    return peer.paths;
  }

  /** The paths of the workspace for the directory `path`, which is relative to this workspace's root. */
  resolvePeerPaths(path: string): WorkspacePaths {
    const directory = resolve(this.paths.root, expandHomeDirectory(path));
    if (!isDirectory(directory)) throw new UserError(`There is no folder ${directory}.`);
    const peerPaths = resolveWorkspacePaths(realpathSync(directory));
    if (peerPaths.dataDirectory === this.paths.dataDirectory)
      throw new UserError(`${directory} belongs to this workspace.`);
    return peerPaths;
  }

  /** Publishes once for a burst of changes. */
  readonly schedulePublish = throttle(() => this.publishStatus(), PUBLISH_INTERVAL_MS, {
    edges: ['trailing'],
  });

  /** Writes the status file, unless the counts are unchanged. */
  publishStatus(): void {
    const counts = { paneCount: this.paneRegistry.all.length, requestCount: this.countPendingRequests() };
    if (
      counts.paneCount === this.#publishedCounts?.paneCount &&
      counts.requestCount === this.#publishedCounts.requestCount
    )
      return;
    this.#publishedCounts = counts;
    writeStatusFile({ paths: this.paths, pid: process.pid, ...counts });
  }

  refreshRequestCount(): void {
    this.emit(
      'requestCount',
      this.listPeers().reduce((sum, { requestCount }) => sum + requestCount, 0),
    );
  }
}
