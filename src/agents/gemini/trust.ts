import { dirname, join } from 'node:path';
import * as z from 'zod';
import { isWithinDirectory, resolveRealPath } from '../../lib/files';
import { findWorkingTree, toMainTreePath } from '../../lib/git/working-tree';
import { listTrees } from '../../lib/git/worktrees';
import type { Environment, LaunchConfig } from '../contract';
import { readJsonFile, writePrivateFile } from '../shared/files';
import { getUserDirectory } from './paths';

const TRUST_FILE_NAME = 'trustedFolders.json';
const TrustRules = z.record(z.string(), z.string());

/** As in Gemini CLI, the longest rule that covers `path` applies. */
function findTrustLevel(rules: z.infer<typeof TrustRules>, path: string): string | undefined {
  return Object.entries(rules)
    .filter(([rulePath, level]) =>
      isWithinDirectory(path, resolveRealPath(level === 'TRUST_PARENT' ? dirname(rulePath) : rulePath)),
    )
    .sort(([pathA], [pathB]) => pathB.length - pathA.length)[0]?.[1];
}

/**
 * Gemini CLI trusts by path prefix, which misses a worktree outside the project. Returns the variable that
 * selects a copy of the user's rules, in which `cwd` has the level of the same directory in the main tree.
 */
export async function inheritRepositoryTrust({
  cwd,
  env,
  dataDirectory,
}: LaunchConfig): Promise<Environment> {
  const tree = findWorkingTree(cwd);
  if (!tree || isWithinDirectory(tree.topLevel, tree.mainTopLevel)) return {};
  const rulesPath = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(getUserDirectory(env), TRUST_FILE_NAME);
  const rules = readJsonFile(rulesPath, TrustRules) ?? {};
  const [ownLevel, mainLevel] = [resolveRealPath(cwd), toMainTreePath(cwd)].map((path) =>
    findTrustLevel(rules, path),
  );
  const isMainDistrusted = mainLevel === 'DO_NOT_TRUST';
  const hasOwnRule = Object.keys(rules).some((rulePath) =>
    isWithinDirectory(resolveRealPath(rulePath), tree.topLevel),
  );
  if (!mainLevel || hasOwnRule || (ownLevel && !isMainDistrusted)) return {};
  // Any directory can contain a `.git` file that names the repository, so its registration must confirm it.
  if (
    !(await listTrees(tree.mainTopLevel).catch(() => [])).some(({ topLevel }) => topLevel === tree.topLevel)
  )
    return {};
  const extendedRules = { ...rules, [resolveRealPath(cwd)]: isMainDistrusted ? mainLevel : 'TRUST_FOLDER' };
  return { GEMINI_CLI_TRUSTED_FOLDERS_PATH: writePrivateFile(dataDirectory, TRUST_FILE_NAME, extendedRules) };
}
