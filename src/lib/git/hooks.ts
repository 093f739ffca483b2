import { isDirectory, isFile } from '../files';
import { readGitConfig, runGit } from './git';
import type { WorkingTree } from './working-tree';

function getHooksDirectory(topLevel: string): Promise<string> {
  return runGit(topLevel, ['rev-parse', '--path-format=absolute', '--git-path', 'hooks']);
}

/**
 * Global arguments that make git run hooks in `tree`. A relative `core.hooksPath` that is ignored, as husky's
 * is, exists only in the main tree, and git would silently run no hook in a linked one.
 */
export async function getHookArgs({ topLevel, mainTopLevel }: WorkingTree): Promise<string[]> {
  if (isDirectory(await getHooksDirectory(topLevel))) return [];
  const mainHooksDirectory = await getHooksDirectory(mainTopLevel);
  return isDirectory(mainHooksDirectory) ? ['-c', `core.hooksPath=${mainHooksDirectory}`] : [];
}

/** Also true if the configuration defines any hook, which newer versions of git allow. */
export async function hasAnyHook(topLevel: string, names: readonly string[]): Promise<boolean> {
  const directory = await getHooksDirectory(topLevel);
  if (names.some((name) => isFile(`${directory}/${name}`))) return true;
  return (await readGitConfig(topLevel, '--get-regexp', '^hook\\.')) !== undefined;
}
