import * as z from 'zod';
import { findWorkingTree } from '../../lib/git/working-tree';
import { listTrees } from '../../lib/git/worktrees';
import { RpcParams } from './protocol';

const ProjectConfigResult = z.looseObject({ config: z.looseObject({ projects: RpcParams }) });

/**
 * Codex applies a repository's trust setting to its subdirectories and worktrees, but a remote TUI looks up only
 * `cwd` in the `config/read` result. This copies the repository's entry to `cwd`.
 */
export async function inheritRepositoryTrust(result: unknown, cwd: string): Promise<unknown> {
  const { data: settings } = ProjectConfigResult.safeParse(result);
  if (!settings || cwd in settings.config.projects) return result;
  const tree = findWorkingTree(cwd);
  const { projects } = settings.config;
  const entry = tree && (projects[tree.topLevel] ?? projects[tree.mainTopLevel]);
  if (!entry) return result;
  if (!(tree.topLevel in projects)) {
    // Any directory can contain a `.git` file that points to the repository, so `git worktree list` must confirm
    // it.
    const worktrees = await listTrees(tree.mainTopLevel).catch(() => []);
    if (!worktrees.some(({ topLevel }) => topLevel === tree.topLevel)) return result;
  }
  return { ...settings, config: { ...settings.config, projects: { ...projects, [cwd]: entry } } };
}
