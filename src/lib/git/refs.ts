import { readGitLines, runGit } from './git';

/** The id of the commit that `revision` names, if there is one. */
export async function resolveCommit(cwd: string, revision: string): Promise<string | undefined> {
  const args = ['rev-parse', '--quiet', '--verify', `${revision}^{commit}`];
  return (await runGit(cwd, args, { acceptedStatuses: [1] })) || undefined;
}

/** Undefined if HEAD is detached. */
export async function getCurrentBranch(cwd: string): Promise<string | undefined> {
  return (await runGit(cwd, ['branch', '--show-current'])) || undefined;
}

export function listBranchesContaining(cwd: string, commit: string): Promise<string[]> {
  return readGitLines(cwd, [
    'for-each-ref',
    '--format=%(refname:lstrip=2)',
    '--contains',
    commit,
    'refs/heads',
  ]);
}

/**
 * Adds the `commits` that no ref reaches to the reflog of `backupRef`, where git keeps them until the
 * entries expire. `excludedRef` does not count as reaching a commit, since it is about to be deleted.
 */
export async function backUpCommits(
  cwd: string,
  backupRef: string,
  commits: readonly string[],
  { message, excludedRef }: { message: string; excludedRef?: string },
): Promise<void> {
  const exclusion = excludedRef ? [`--exclude=${excludedRef}`] : [];
  const args = ['rev-list', '--ignore-missing', '--stdin', '--not', ...exclusion, '--glob=refs/*'];
  const input = commits.map((commit) => `${commit}\n`).join('');
  const unreachable = new Set(await readGitLines(cwd, args, { input })).intersection(new Set(commits));
  if (unreachable.size === 0) return;
  // The ref ends at HEAD, so that the backups do not appear in `git log --all`.
  const head = await resolveCommit(cwd, 'HEAD');
  for (const commit of [...unreachable, ...(head ? [head] : [])])
    await runGit(cwd, ['update-ref', '--create-reflog', '-m', message, backupRef, commit]);
}
