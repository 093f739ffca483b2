import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readOptionalFile, writeFileAtomically } from '../../lib/files';

/** Its reflog holds the commits and staged content that a merge or a removal would make unreachable. */
export const BACKUP_REF = 'refs/huddle/backup';

/** The files are in the worktree's git directory, so they are deleted with it. Their names are a stored format. */
const FILE_NAMES = {
  /** Exists if huddle created the worktree. Holds the branch's name if huddle created that too. */
  createdBranch: 'huddle-made',
  /** The branch for which huddle chose the directory, whose name can have a suffix. */
  requestedBranch: 'huddle-branch',
  /** Exists once `copy` and `setup` have succeeded. */
  setupComplete: 'huddle-ready',
  /** JSON: the path and fingerprint of each dependency or build file that `setup` wrote. */
  generatedFiles: 'huddle-generated',
  /** Exists once a pane has worked in the worktree. */
  usedByPane: 'huddle-used',
  /** Identifies the common git directory. It survives a rename of the project, and differs in a copy. */
  repositoryId: 'huddle-repository',
  /** JSON: a removal that has begun. */
  removalJournal: 'huddle-removing',
};

type MetadataKey = keyof typeof FILE_NAMES;
type MetadataOwner = { readonly gitDirectory: string };

export function readMetadata({ gitDirectory }: MetadataOwner, key: MetadataKey): string | undefined {
  return readOptionalFile(join(gitDirectory, FILE_NAMES[key]));
}

export function hasMetadata(owner: MetadataOwner, key: MetadataKey): boolean {
  return readMetadata(owner, key) !== undefined;
}

export function writeMetadata({ gitDirectory }: MetadataOwner, key: MetadataKey, value = ''): void {
  writeFileAtomically(join(gitDirectory, FILE_NAMES[key]), value);
}

export function deleteMetadata({ gitDirectory }: MetadataOwner, key: MetadataKey): void {
  rmSync(join(gitDirectory, FILE_NAMES[key]), { force: true });
}

export function isCreatedByHuddle(owner: MetadataOwner): boolean {
  return hasMetadata(owner, 'createdBranch');
}
