export type StoredTeamSettings = {
  folder: string;
  brief?: string;
  worktrees?: { copy?: readonly string[]; setup?: string };
};
