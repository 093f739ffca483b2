import { hash } from 'node:crypto';
import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { AGENTS } from '../../agents';
import type { Environment } from '../../agents/contract';
import { describeError, UsageError } from '../../lib/errors';
import { isDirectory, isFile, isWithinDirectory } from '../../lib/files';
import { findRepositoryRoot, findWorkingTree } from '../../lib/git/working-tree';
import { expandHomeDirectory } from '../../lib/home-directory';
import { decodeUtf8 } from '../../lib/text/decode-utf8';
import { findClosestMatch, parseYaml, type YamlFile } from '../../lib/text/yaml-file';
import type { PaneSpec } from '../../panes/pane-spec';
import type { LayoutPreset } from '../../workspace/config/layout-presets';
import { findNameError, isHumanAddress, isSameName, normalizeName } from '../../workspace/pane-names';
import { createPaneSpec, type MemberConfig, type TeamSettings } from './member';
import { type LoadedRole, loadRoles } from './roles';
import { TEAM_YAML_OPTIONS, TeamFile } from './schema';
import { findTemplate, renderTemplate, TEMPLATE_NAMES } from './templates';

const TEAM_FILE_NAMES = ['huddle.yaml', 'huddle.yml'];

/** About 50,000 tokens, which every member would send in every model request. */
const MAX_BRIEF_BYTES = 200_000;

export type Team = {
  readonly panes: PaneSpec[];
  readonly settings: TeamSettings;
  readonly layout: LayoutPreset | undefined;
  /** The SHA-256 of the file's bytes. The user's approval applies only to this digest. */
  readonly digest: string;
  readonly createError: YamlFile<unknown>['createError'];
};

/** The caller's directory and environment, against which a team is resolved. */
export type CallerContext = {
  readonly cwd: string;
  readonly configDirectory: string;
  readonly env: Environment;
};

/** Formats the error for a `value` that is not in `candidates`, with the closest candidate as a suggestion. */
export function formatUnknownValueError(
  value: string,
  expectedKind: string,
  candidates: readonly string[],
): string {
  const suggestion = findClosestMatch(value, candidates);
  const hint = suggestion ? `Did you mean "${suggestion}"?` : `Use one of ${candidates.join(', ')}.`;
  return `"${value}" is not ${expectedKind}. ${hint}`;
}

export function requireRole(name: string, roles: readonly LoadedRole[]): LoadedRole {
  const role = roles.find((candidate) => isSameName(candidate.name, name));
  if (role) return role;
  throw new UsageError(
    formatUnknownValueError(
      name,
      'a role',
      roles.map((candidate) => candidate.name),
    ),
  );
}

function resolveUserPath(directory: string, path: string): string {
  return resolve(directory, expandHomeDirectory(path));
}

function readBrief(
  file: YamlFile<{ brief?: string | { file: string } }>,
  directory: string,
): string | undefined {
  const { brief } = file.value;
  if (typeof brief === 'string' && isFile(resolveUserPath(directory, brief)))
    throw file.createError(['brief'], `for the text of that file, write { file: ${brief} }.`);
  const path = typeof brief === 'object' ? resolveUserPath(directory, brief.file) : undefined;
  if (path && !isFile(path)) throw file.createError(['brief', 'file'], `there is no file ${path}.`);
  const text = typeof brief === 'string' ? brief : path && decodeUtf8(path, readFileSync(path));
  if (Buffer.byteLength(text ?? '') > MAX_BRIEF_BYTES)
    throw file.createError(
      ['brief'],
      `it is over ${MAX_BRIEF_BYTES / 1000} KB: shorten it, and name files to read.`,
    );
  return text?.trim();
}

export function parseTeam(
  label: string,
  bytes: Uint8Array,
  directory: string,
  configDirectory: string,
): Team {
  const file = parseYaml(label, bytes, TeamFile, TEAM_YAML_OPTIONS);
  const { panes, layout, worktrees } = file.value;
  const names = Object.keys(panes);
  const roles = loadRoles(configDirectory, directory);
  const roleNames = roles.map(({ name }) => name);
  const agentKinds = AGENTS.map(({ kind }) => kind);

  const members = Object.entries(panes).map(([name, member], index): MemberConfig => {
    const createMemberError = (message: string, ...path: PropertyKey[]) =>
      file.createError(['panes', name, ...path], message);
    function matchCandidate(
      value: string,
      expectedKind: string,
      candidates: readonly string[],
      ...path: PropertyKey[]
    ): string {
      const found = candidates.find((candidate) => isSameName(candidate, value));
      if (found === undefined)
        throw createMemberError(formatUnknownValueError(value, expectedKind, candidates), ...path);
      return found;
    }
    const resolvePaneNames = (key: 'talksTo' | 'forwardTo'): string[] | undefined =>
      member[key]
        ?.map((other, itemIndex) =>
          key === 'talksTo' && isHumanAddress(other)
            ? ''
            : matchCandidate(other, 'a pane of this team', names, key, itemIndex),
        )
        .filter(Boolean);

    const nameError = findNameError(name, names.slice(0, index));
    if (nameError) throw createMemberError(nameError);
    const cwd = resolveUserPath(directory, member.cwd ?? '');
    if (!isDirectory(cwd)) throw createMemberError(`there is no folder ${cwd}.`, 'cwd');
    if (member.worktree && !findWorkingTree(cwd))
      throw createMemberError(
        `${cwd} is not in a git repository: run git init, and commit once.`,
        'worktree',
      );
    const forwardTo = resolvePaneNames('forwardTo');
    if (forwardTo?.includes(name)) throw createMemberError('name a pane other than this one.', 'forwardTo');
    const role = member.role && normalizeName(matchCandidate(member.role, 'a role', roleNames, 'role'));
    return {
      ...member,
      name,
      cwd,
      forwardTo,
      talksTo: resolvePaneNames('talksTo'),
      agent: member.agent && matchCandidate(member.agent, 'a kind of agent', agentKinds, 'agent'),
      role: roles.find((candidate) => candidate.name === role),
    };
  });

  const teamSettings = { directory, worktrees, brief: readBrief(file, directory) };
  return {
    panes: members.map((member) => createPaneSpec(member, teamSettings, members)),
    settings: teamSettings,
    layout,
    digest: hash('sha256', bytes),
    createError: file.createError,
  };
}

export function readTeamFile(path: string, { cwd, configDirectory }: CallerContext): Team {
  const label = relative(cwd, path);
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new UsageError(`Cannot read ${label}: ${describeError(error)}.`);
  }
  return parseTeam(
    label.startsWith('../..') ? path : label,
    bytes,
    realpathSync(dirname(path)),
    configDirectory,
  );
}

/**
 * Loads the template `source`, or else the file at that path, which is returned as `path`. A template takes
 * precedence, so that naming one never runs a project's file of the same name.
 */
export function loadTeam(source: string, callerContext: CallerContext): Team & { readonly path?: string } {
  const { cwd, configDirectory, env } = callerContext;
  const template = findTemplate(source);
  if (template)
    return parseTeam(
      `template ${template.name}`,
      Buffer.from(renderTemplate(template, env)),
      cwd,
      configDirectory,
    );
  const path = resolve(cwd, source);
  if (isFile(path)) return { ...readTeamFile(path, callerContext), path };
  throw new UsageError(`There is no team file or template "${source}". The templates are ${TEMPLATE_NAMES}.`);
}

/** Finds the nearest team file, from `cwd` up to `root`. From the top of a worktree, the search goes on at `root`. */
export function findTeamFile(cwd: string, root: string): string | undefined {
  const path = TEAM_FILE_NAMES.map((name) => join(cwd, name)).find(isFile);
  if (path || cwd === root) return path;
  if (isWithinDirectory(cwd, root) || (findWorkingTree(cwd)?.topLevel ?? cwd) !== cwd)
    return dirname(cwd) === cwd ? undefined : findTeamFile(dirname(cwd), root);
  return findRepositoryRoot(cwd) === root ? findTeamFile(root, root) : undefined;
}
