import { hash } from 'node:crypto';
import { lstatSync, mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { UsageError, UserError } from '../lib/errors';
import { findRepositoryRoot } from '../lib/git/working-tree';

/** A workspace's name and directories. */
export type WorkspacePaths = {
  readonly name: string;
  /** The default working directory of its panes. */
  readonly root: string;
  /** Holds its database, its log and its panes' files. */
  readonly dataDirectory: string;
  /** Holds its sockets. It equals `dataDirectory` unless that path is too long for a socket. */
  readonly socketDirectory: string;
  readonly configDirectory: string;
};

export const DEMO_WORKSPACE = 'demo';

/** A socket path is at most 104 bytes on macOS. The remainder is for the longest socket name. */
const MAX_SOCKET_DIRECTORY_BYTES = 78;

function computeShortHash(text: string): string {
  return hash('sha256', text).slice(0, 8);
}

function getBaseDirectories(): { readonly data: string; readonly config: string } {
  const home = process.env.HUDDLE_HOME;
  return home ? { data: resolve(home), config: resolve(home) } : envPaths('huddle', { suffix: '' });
}

/** Holds each text while it is in the user's editor, and afterwards if no server took it. */
export function getEditsDirectory(): string {
  return join(getBaseDirectories().data, 'edits');
}

/** Holds the worktrees of a project that cannot have them beside it. */
export function getWorktreesDirectory(): string {
  return join(getBaseDirectories().data, 'worktrees');
}

function getWorkspacesDirectory(): string {
  return join(getBaseDirectories().data, 'workspaces');
}

/** The paths of the workspace `name`, or else of the repository or directory `cwd`. */
export function resolveWorkspacePaths(cwd: string, name?: string): WorkspacePaths {
  if (name !== undefined && !/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,39}$/u.test(name)) {
    throw new UsageError(
      `${JSON.stringify(name)} is not a usable workspace name: use up to 40 letters, digits, ".", "-" and "_".`,
    );
  }
  const root = name === undefined ? (findRepositoryRoot(cwd) ?? cwd) : cwd;
  const id =
    name?.toLowerCase() ??
    `${basename(root)
      .replace(/[^\w-]/g, '_')
      .slice(0, 16)}+${computeShortHash(root)}`;
  const dataDirectory = join(getWorkspacesDirectory(), id);
  const isShortEnough = Buffer.byteLength(dataDirectory) <= MAX_SOCKET_DIRECTORY_BYTES;
  return {
    name: name ?? basename(root),
    root,
    dataDirectory,
    // Not TMPDIR, which can also be long, and differs between logins that must find the same socket.
    socketDirectory: isShortEnough
      ? dataDirectory
      : `/tmp/huddle-${process.getuid?.()}-${computeShortHash(dataDirectory)}`,
    configDirectory: getBaseDirectories().config,
  };
}

export function getSocketPath(paths: WorkspacePaths): string {
  return join(paths.socketDirectory, 'socket');
}

export function getDatabasePath(paths: WorkspacePaths): string {
  return join(paths.dataDirectory, 'huddle.db');
}

/** The file that holds the workspace's paths and the pid of its last server. */
export function getServerRecordPath(paths: WorkspacePaths): string {
  return join(paths.dataDirectory, 'place.json');
}

export function getLogPath(paths: WorkspacePaths): string {
  return join(paths.dataDirectory, 'huddle.log');
}

/** Throws if `directory` exists and is accessible to another user. */
export function assertPrivateDirectory(directory: string): void {
  const stats = lstatSync(directory, { throwIfNoEntry: false });
  if (stats && (!stats.isDirectory() || stats.uid !== process.getuid?.() || stats.mode & 0o077)) {
    throw new UserError(
      `${directory} is not a directory that only you can open: run chmod 700 on it, or remove it.`,
    );
  }
}

export function createPrivateDirectory(directory: string): string {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  assertPrivateDirectory(directory);
  return directory;
}
