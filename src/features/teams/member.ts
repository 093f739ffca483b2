import { resolve } from 'node:path';
import type { PaneSpec } from '../../panes/pane-spec';
import type { TeamRole } from './roles/role';
import type { TeamFileMember } from './schema';

/** The settings that apply to every member, including those that join later. */
export type TeamSettings = {
  /** The team file's directory. */
  readonly directory: string;
  readonly brief?: string;
  readonly worktrees?: { readonly copy?: string[]; readonly setup?: string };
};

export type MemberConfig = Omit<TeamFileMember, 'role'> & { readonly name: string; readonly role?: TeamRole };

function getBranchName({ name, worktree }: MemberConfig): string | undefined {
  return worktree === true ? name : worktree || undefined;
}

function describeColleague(member: MemberConfig): string {
  const { name, role, owns } = member;
  const branch = getBranchName(member);
  const attributes = [role?.name, branch && `branch ${branch}`, owns && `owns ${owns.join(', ')}`].filter(
    Boolean,
  );
  return attributes.length > 0 ? `- @${name}: ${attributes.join('; ')}` : '';
}

function formatSection(title: string, ...parts: (string | undefined)[]): string {
  const body = parts.filter(Boolean).join('\n');
  return body && `# ${title}\n${body}`;
}

function buildInstructions(
  member: MemberConfig,
  { brief }: TeamSettings,
  members: readonly MemberConfig[],
): string {
  const { role, instructions, talksTo } = member;
  const branch = getBranchName(member);
  return [
    formatSection(
      role ? `Your role: ${role.name}` : 'Your part',
      role?.prompt,
      instructions,
      branch &&
        `You work in a git worktree, on the branch ${branch}. Stay in it. Colleagues elsewhere see only what you commit.`,
      talksTo && `You may message only: ${[...talksTo, 'you'].map((name) => `@${name}`).join(', ')}.`,
    ),
    formatSection('The team', ...(members.length > 1 ? members.map(describeColleague) : [])),
    formatSection("The team's brief", brief),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function createPaneSpec(
  member: MemberConfig,
  teamSettings: TeamSettings,
  members: readonly MemberConfig[] = [],
): PaneSpec {
  const { role, cwd = '', owns, ...otherSettings } = member;
  const branch = getBranchName(member);
  return {
    ...otherSettings,
    cwd: resolve(teamSettings.directory, cwd),
    role: role?.name,
    readOnly: role?.readOnly || member.readOnly,
    lead: member.lead ?? role?.lead,
    instructions: buildInstructions(member, teamSettings, members) || undefined,
    worktree: branch === undefined ? undefined : { name: branch, ...teamSettings.worktrees },
    owns: owns && { under: teamSettings.directory, paths: owns },
  };
}
