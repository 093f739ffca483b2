import * as z from 'zod';

const StoredWorkspacePaths = z.object({
  name: z.string(),
  root: z.string(),
  folder: z.string(),
  socketFolder: z.string(),
  configFolder: z.string(),
});

export type StoredWorkspacePaths = z.infer<typeof StoredWorkspacePaths>;

/** `place.json`. `pid` is the process id of the workspace's last server. */
export type StoredServerRecord = StoredWorkspacePaths & { pid: number };

/** `cards/WORKSPACE.json`. It is validated, since servers of any version share the directory. */
export const StoredWorkspaceStatus = z.object({
  place: StoredWorkspacePaths,
  pid: z.int().positive(),
  panes: z.int(),
  waiting: z.int(),
});

export type StoredWorkspaceStatus = z.infer<typeof StoredWorkspaceStatus>;
