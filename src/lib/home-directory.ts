import { homedir } from 'node:os';

/** Replaces a leading `~` or `~/` in `path`. `~user` stays as it is. */
export function expandHomeDirectory(path: string, homeDirectory = homedir()): string {
  return path === '~' || path.startsWith('~/') ? homeDirectory + path.slice(1) : path;
}
