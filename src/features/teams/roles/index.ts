import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isFile } from '../../../lib/files';
import { decodeUtf8 } from '../../../lib/text/decode-utf8';
import { normalizeName } from '../../../workspace/pane-names';
import { BUILDER_ROLE } from './builder';
import { BACKEND_ROLE, FRONTEND_ROLE } from './developers';
import { LEAD_ROLE } from './lead';
import { PLANNER_ROLE } from './planner';
import { REVIEWER_ROLE } from './reviewer';
import type { TeamRole } from './role';
import { CHECKER_ROLE, WRITER_ROLE } from './verify';

const BUILT_IN_ROLES: readonly TeamRole[] = [
  PLANNER_ROLE,
  BUILDER_ROLE,
  LEAD_ROLE,
  BACKEND_ROLE,
  FRONTEND_ROLE,
  REVIEWER_ROLE,
  WRITER_ROLE,
  CHECKER_ROLE,
];

/** `file` is the source of the prompt, and undefined for a built-in one. */
export type LoadedRole = TeamRole & { readonly file?: string };

function listPromptFiles(directory: string): string[] {
  if (!existsSync(directory)) return [];
  return readdirSync(directory)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(directory, name))
    .filter(isFile);
}

/**
 * Loads the built-in roles, overridden by the user's files and then the project's. A file replaces only the prompt,
 * so `readOnly` stays.
 */
export function loadRoles(configDirectory: string, projectDirectory: string): LoadedRole[] {
  const roles = new Map<string, LoadedRole>(BUILT_IN_ROLES.map((role) => [role.name, role]));
  const directories = [join(configDirectory, 'roles'), join(projectDirectory, '.huddle', 'roles')];
  for (const file of directories.flatMap(listPromptFiles)) {
    const name = normalizeName(basename(file, '.md'));
    const prompt = decodeUtf8(file, readFileSync(file)).trim();
    roles.set(name, { ...roles.get(name), name, prompt, file });
  }
  return [...roles.values()];
}
