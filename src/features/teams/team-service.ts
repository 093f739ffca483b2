import { EventEmitter } from 'node:events';
import type { Environment } from '../../agents/contract';
import { describeError, UsageError, UserError } from '../../lib/errors';
import { resolveCommandLine } from '../../panes/command-line';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { PaneSpec } from '../../panes/pane-spec';
import type { PaneSupervisor } from '../../panes/pane-supervisor';
import type { WorkspacePaths } from '../../workspace/paths';
import type { LaunchService, PaneLaunchOptions, PaneLaunchResult } from './launch-service';
import { createPaneSpec, type MemberConfig, type TeamSettings } from './member';
import { loadRoles } from './roles';
import { findTeamFile, loadTeam, readTeamFile, requireRole, type Team } from './team-file';
import type { TeamRepository } from './team-repository';
import { TEMPLATES } from './templates';

export type TeamChoices = {
  readonly file: string | undefined;
  readonly templates: readonly { readonly name: string; readonly summary: string }[];
  readonly roles: readonly string[];
};

/** `panes` are opened in addition to the team's. */
type TeamLaunchOptions = PaneLaunchOptions & { readonly cwd: string; readonly panes: readonly PaneSpec[] };

/** A member that joins a running team. `role` is a role's name. */
type NewMember = Omit<MemberConfig, 'role'> & { readonly role?: string };

type TeammateRequest = Pick<NewMember, 'name' | 'role' | 'worktree'> & {
  readonly brief: string;
  /** Defaults to the lead's own command and variables. */
  readonly command?: string;
};

/** Throws for the first command of `team` that cannot run, with its line in the team file. */
async function validateCommands(team: Team, callerEnv: Environment): Promise<void> {
  for (const { name, run, cwd, env } of team.panes) {
    await resolveCommandLine(run, cwd, { ...callerEnv, ...env }).catch((error) => {
      throw team.createError(['panes', name, 'run'], describeError(error));
    });
  }
}

/** Starts teams from files and templates, and adds members to the running team. */
export class TeamService extends EventEmitter<{ start: [team: Team] }> {
  constructor(
    private readonly repository: TeamRepository,
    private readonly launchService: LaunchService,
    private readonly paneSupervisor: PaneSupervisor,
    private readonly paneRegistry: PaneRegistry,
    private readonly paths: Pick<WorkspacePaths, 'root' | 'configDirectory'>,
  ) {
    super();
    paneRegistry.on('remove', () => {
      if (paneRegistry.all.length === 0) repository.deleteSettings();
    });
  }

  listChoices(cwd: string): TeamChoices {
    return {
      file: findTeamFile(cwd, this.paths.root),
      templates: TEMPLATES.map(({ name, summary }) => ({ name, summary })),
      roles: this.#loadRoles().map(({ name }) => name),
    };
  }

  /** `source` is a template's name, or a file's path relative to `cwd`. */
  loadTeam(source: string, { cwd, env }: { readonly cwd: string; readonly env: Environment }) {
    return loadTeam(source, { cwd, env, configDirectory: this.paths.configDirectory });
  }

  /** `reviewedDigest` identifies the version that the human saw. The file becomes trusted unless a pane asked. */
  openTeam(
    source: string,
    reviewedDigest: string | undefined,
    options: TeamLaunchOptions,
  ): Promise<PaneLaunchResult> {
    const team = this.loadTeam(source, options);
    if (reviewedDigest !== undefined && reviewedDigest !== team.digest)
      throw new UserError(`${source} changed while you read it: nothing was started.`);
    if (team.path && !options.requester) this.repository.trustFile(team.path, team.digest);
    return this.#startTeam(team, options);
  }

  /** In a workspace without panes, starts the nearest team file if it is trusted. Otherwise `untrusted` is its path. */
  async openNearestTeam(options: TeamLaunchOptions): Promise<{ untrusted?: string }> {
    const { cwd, env } = options;
    const path = this.paneRegistry.all.length === 0 ? findTeamFile(cwd, this.paths.root) : undefined;
    if (!path) return {};
    const team = readTeamFile(path, { cwd, env, configDirectory: this.paths.configDirectory });
    if (!this.repository.isTrusted(path, team.digest)) return { untrusted: path };
    await this.#startTeam(team, options);
    return {};
  }

  async addMember(member: NewMember, env: Environment): Promise<void> {
    const [pane] = await this.paneSupervisor.openPanes([this.#createMemberSpec(member)], env);
    this.paneRegistry.requestFocus(pane);
  }

  /** Returns the label of the request that the human must approve. */
  requestTeammate(lead: Pane, { brief, command, ...member }: TeammateRequest): string {
    const { run, env, agent } = lead.record.spec;
    const program = command === undefined ? { run, env, agent } : { run: command };
    const spec = this.#createMemberSpec({ ...member, ...program, prompt: brief });
    return this.launchService.requestPanes(lead, [{ ...spec, openedBy: lead.id }]);
  }

  async #startTeam(team: Team, options: TeamLaunchOptions): Promise<PaneLaunchResult> {
    const specs = [...team.panes, ...options.panes];
    this.paneSupervisor.validateNames(specs);
    const result = await this.launchService.openPanes(specs, options).catch(async (error) => {
      if (error instanceof UsageError) await validateCommands(team, options.env);
      throw error;
    });
    if (result.request) return result;
    this.repository.saveSettings(team.settings);
    this.emit('start', team);
    return result;
  }

  #getSettings(): TeamSettings {
    return this.repository.getSettings() ?? { directory: this.paths.root };
  }

  #loadRoles() {
    return loadRoles(this.paths.configDirectory, this.#getSettings().directory);
  }

  /** The spec includes the role's prompt and the running team's brief. */
  #createMemberSpec(member: NewMember): PaneSpec {
    const role = member.role ? requireRole(member.role, this.#loadRoles()) : undefined;
    return createPaneSpec({ ...member, role }, this.#getSettings());
  }
}
