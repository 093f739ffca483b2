// A server outlives upgrades. Two builds can share a version number, so a build's id is its bundle's hashed file
// name.

import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { StoredServerRecord } from '../storage/schemas/workspace';
import { getServerRecordPath, type WorkspacePaths } from '../workspace/paths';

/** The notice about a server of another build that still speaks this client's protocol. */
export type VersionMismatch = { readonly finding: string; readonly remedy: string };

/** The running server's build id, for its hello reply. */
export function getBuildId(): string {
  return basename(import.meta.url);
}

export function formatRestartAdvice(pid: number): string {
  return `once the agents are at rest, kill ${pid}, then run huddle, which resumes them`;
}

/** Undefined if `build`, the server's bundle, is the one installed beside this client. */
export function detectVersionMismatch(paths: WorkspacePaths, build: string): VersionMismatch | undefined {
  if (existsSync(new URL(build, import.meta.url))) return undefined;
  const { pid } = JSON.parse(readFileSync(getServerRecordPath(paths), 'utf8')) as StoredServerRecord;
  return {
    finding: 'Another version of huddle still runs this workspace, with its panes untouched',
    remedy: formatRestartAdvice(pid),
  };
}
