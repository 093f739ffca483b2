// Which pane a process descends from. A pane's tag is a hash of its server's socket path, then a hash of its secret.
import { hash } from 'node:crypto';
import { existsSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findOwnProcessTag, PROCESS_TAG_DIGITS, withProcessTag } from '../lib/process-tag';
import { assertPrivateDirectory, createPrivateDirectory } from '../workspace/paths';
import { SECRET_VARIABLE, SOCKET_VARIABLE } from './handshake';

const WORKSPACE_DIGITS = 7;

/** Holds a link to each server's socket. No variable affects the path, so a cleared environment still finds it. */
const LINK_DIRECTORY = `/tmp/huddle-${process.getuid?.()}`;

/** `socketPath` is the socket of the pane's server, if it can be found. */
export type PaneOrigin = { readonly paneTag: string; readonly socketPath: string | undefined };

function hashSocketPath(socketPath: string): string {
  return hash('sha256', socketPath).slice(0, WORKSPACE_DIGITS);
}

export function computePaneTag(socketPath: string, secret: string): string {
  return (hashSocketPath(socketPath) + hash('sha256', secret)).slice(0, PROCESS_TAG_DIGITS);
}

export function isTagFromServer(paneTag: string, socketPath: string): boolean {
  return paneTag.startsWith(hashSocketPath(socketPath));
}

/** Tags the processes that `spawn` starts as descendants of the pane whose variables are in `env`. */
export function withPaneTag<Result>(
  env: Readonly<Record<string, string | undefined>>,
  spawn: () => Result,
): Result {
  const { [SOCKET_VARIABLE]: socketPath, [SECRET_VARIABLE]: secret } = env;
  return socketPath && secret ? withProcessTag(computePaneTag(socketPath, secret), spawn) : spawn();
}

function readSocketLink(name: string): string | undefined {
  try {
    assertPrivateDirectory(LINK_DIRECTORY);
    return readlinkSync(join(LINK_DIRECTORY, name));
  } catch {
    return undefined;
  }
}

/** Links `socketPath` under its hash, and removes the links of deleted workspaces. Returns what removes the link. */
export function linkSocket(socketPath: string): () => void {
  const linkPath = join(createPrivateDirectory(LINK_DIRECTORY), hashSocketPath(socketPath));
  for (const name of readdirSync(LINK_DIRECTORY)) {
    const target = readSocketLink(name);
    if (target && !existsSync(dirname(target))) rmSync(join(LINK_DIRECTORY, name), { force: true });
  }
  const removeLink = (): void => rmSync(linkPath, { force: true });
  removeLink();
  symlinkSync(socketPath, linkPath);
  return removeLink;
}

/** Undefined for a process that no pane started. The tag outranks the variables, which anything may have changed. */
export function findPaneOrigin(): PaneOrigin | undefined {
  const { [SOCKET_VARIABLE]: socketPath, [SECRET_VARIABLE]: secret } = process.env;
  const paneTag = findOwnProcessTag();
  if (paneTag) {
    const isVariableIntact = socketPath && isTagFromServer(paneTag, socketPath);
    return {
      paneTag,
      socketPath: isVariableIntact ? socketPath : readSocketLink(paneTag.slice(0, WORKSPACE_DIGITS)),
    };
  }
  if (!socketPath && !secret) return undefined;
  return { paneTag: computePaneTag(socketPath ?? '', secret ?? ''), socketPath: socketPath || undefined };
}
