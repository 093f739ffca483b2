import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type GitOptions, readGitRecords } from './git';
import type { WorkingTree } from './working-tree';

const OPERATION_BY_STATE_FILE = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};

export const GITLINK_MODE = '160000';

export type IndexEntry = {
  readonly path: string;
  readonly isGitlink: boolean;
  readonly isUnmerged: boolean;
  /** Whether `assume-unchanged` or `skip-worktree` hides its changes from `git status`. */
  readonly isHiddenFromStatus: boolean;
};

export function getOperationInProgress({ gitDirectory }: WorkingTree): string | undefined {
  return Object.entries(OPERATION_BY_STATE_FILE).find(([name]) => existsSync(join(gitDirectory, name)))?.[1];
}

export async function listIndexEntries(topLevel: string, options?: GitOptions): Promise<IndexEntry[]> {
  return (await readGitRecords(topLevel, ['ls-files', '-z', '-v', '--stage'], options)).map((record) => {
    const tabIndex = record.indexOf('\t');
    return {
      path: record.slice(tabIndex + 1),
      isGitlink: record.startsWith(GITLINK_MODE, 2),
      isUnmerged: record[tabIndex - 1] !== '0',
      isHiddenFromStatus: /^[a-zS]/.test(record),
    };
  });
}

/** Porcelain records. Takes no lock that would fail an agent's own git, and overrides settings that hide changes. */
export function listStatusRecords(topLevel: string): Promise<string[]> {
  return readGitRecords(
    topLevel,
    ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal', '--ignore-submodules=none'],
    { globalArgs: ['--no-optional-locks', '-c', 'core.fsmonitor=false'] },
  );
}

/** Untracked paths that are not ignored. A nested repository is one path that ends in a slash. */
export function listUntrackedPaths(topLevel: string): Promise<string[]> {
  return readGitRecords(topLevel, ['ls-files', '-z', '--others', '--exclude-standard']);
}

export function listPathsBetween(
  cwd: string,
  from: string,
  to: string,
  ...flags: string[]
): Promise<string[]> {
  return readGitRecords(cwd, ['diff-tree', '-r', '-z', '--name-only', ...flags, from, to, '--']);
}
