import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../errors';
import { isDirectory, isFile, readOptionalFile } from '../files';
import { readGitLines, readGitRecords } from './git';
import { GITLINK_MODE, listUntrackedPaths } from './status';
import { readGitLink, type WorkingTree } from './working-tree';

/** The submodules' git directories below `directory`, nested and deinitialized ones included. */
export function listModuleDirectories(directory: string): string[] {
  if (!isDirectory(directory)) return [];
  if (isFile(join(directory, 'HEAD')))
    return [directory, ...listModuleDirectories(join(directory, 'modules'))];
  return readdirSync(directory).flatMap((name) => listModuleDirectories(join(directory, name)));
}

/** Whether the reflog of HEAD in `gitDirectory` shows that no commit was ever made there. */
export function hasOnlyCheckouts(gitDirectory: string): boolean {
  const entries = readOptionalFile(join(gitDirectory, 'logs/HEAD'))?.trimEnd().split('\n');
  return entries?.every((entry) => /\t(clone|checkout): /.test(entry)) ?? false;
}

/** Whether `revisions` reach a commit that neither a remote nor the repository at `otherDirectory` has. */
export async function hasUnpublishedCommits(
  gitDirectory: string,
  revisions: readonly string[],
  otherDirectory: string | undefined,
): Promise<boolean> {
  // The explicit work tree overrides a `core.worktree` that no longer exists.
  const queryRepository = (directory: string, args: readonly string[], input?: string): Promise<string[]> =>
    readGitLines(directory, args, { globalArgs: ['--git-dir=.', '--work-tree=.'], input });
  const commits = await queryRepository(gitDirectory, [
    'rev-list',
    '--ignore-missing',
    ...revisions,
    '--not',
    '--remotes',
  ]);
  if (commits.length === 0) return false;
  if (!otherDirectory || !existsSync(join(otherDirectory, 'HEAD'))) return true;
  const objects = await queryRepository(
    otherDirectory,
    ['cat-file', '--batch-check'],
    `${commits.join('\n')}\n`,
  );
  return objects.some((line) => line.endsWith(' missing'));
}

function createNestedRepositoryError(path: string): UserError {
  return new UserError(
    `${path} is a nested git repository, whose files a merge would leave out: remove its .git, ignore it or make it a submodule.`,
  );
}

export async function assertNoUntrackedRepository({ topLevel }: WorkingTree): Promise<void> {
  const path = (await listUntrackedPaths(topLevel)).find((untrackedPath) => untrackedPath.endsWith('/'));
  if (path) throw createNestedRepositoryError(path.slice(0, -1));
}

/** Throws if going from `target` to `result` would give the main tree a gitlink that it cannot check out. */
export async function assertGitlinksResolvable(
  { topLevel, mainTopLevel }: WorkingTree,
  target: string,
  result: string,
) {
  const records = await readGitRecords(topLevel, [
    'diff-tree',
    '-r',
    '-z',
    '--ignore-submodules=none',
    target,
    result,
    '--',
  ]);
  for (let index = 0; index < records.length; index += 2) {
    const [, mode, , commit = ''] = records[index]?.split(' ') ?? [];
    const path = records[index + 1] ?? '';
    if (mode !== GITLINK_MODE) continue;
    const args = [
      'config',
      '-z',
      '--blob',
      `${result}:.gitmodules`,
      '--get-regexp',
      '^submodule\\..*\\.path$',
    ];
    const submodules = await readGitRecords(topLevel, args, { acceptedStatuses: [1] });
    if (!submodules.some((entry) => entry.endsWith(`\n${path}`))) throw createNestedRepositoryError(path);
    const gitDirectory = readGitLink(join(topLevel, path));
    if (
      gitDirectory &&
      (await hasUnpublishedCommits(gitDirectory, [commit], readGitLink(join(mainTopLevel, path))))
    )
      throw new UserError(`The submodule ${path} is at a commit that only this worktree has: push it first.`);
  }
}
