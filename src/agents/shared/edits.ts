import { resolve } from 'node:path';
import type { AgentHost } from '../contract';

const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/gm;

/** The paths that an `apply_patch` patch adds, updates, deletes or moves to. */
export function listPatchedFiles(patch: string): string[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, path = '']) => path.trim());
}

/** The first edit refusal among `paths`, which are resolved against `baseDirectory`. */
export function findEditRefusal(
  host: AgentHost,
  baseDirectory: string,
  paths: readonly string[],
): string | undefined {
  return paths.map((path) => host.getEditRefusal(resolve(baseDirectory, path))).find(Boolean);
}
