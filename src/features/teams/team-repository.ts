import { createIdentityCodec, createObjectCodec } from '../../storage/codec';
import { type Collection, openCollection } from '../../storage/collection';
import type { Database } from '../../storage/database';
import type { StoredTeamSettings } from '../../storage/schemas/team';
import type { TeamSettings } from './member';

const CURRENT_TEAM_KEY = 'current';

const teamSettingsCodec = createObjectCodec<TeamSettings, StoredTeamSettings>({
  directory: 'folder',
  brief: 'brief',
  worktrees: 'worktrees',
});

/** Stores the running team's settings, and the digest of each team file that the user has approved. */
export class TeamRepository {
  readonly #trustedDigestsByPath: Collection<string>;
  readonly #settings: Collection<TeamSettings>;

  constructor(database: Database) {
    this.#trustedDigestsByPath = openCollection(database, 'trusted', createIdentityCodec());
    this.#settings = openCollection(database, 'charter', teamSettingsCodec);
  }

  isTrusted(path: string, digest: string): boolean {
    return this.#trustedDigestsByPath.get(path) === digest;
  }

  trustFile(path: string, digest: string): void {
    this.#trustedDigestsByPath.put(path, digest);
  }

  getSettings(): TeamSettings | undefined {
    return this.#settings.get(CURRENT_TEAM_KEY);
  }

  saveSettings(settings: TeamSettings): void {
    this.#settings.put(CURRENT_TEAM_KEY, settings);
  }

  deleteSettings(): void {
    this.#settings.delete(CURRENT_TEAM_KEY);
  }
}
