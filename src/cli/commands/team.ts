import { dirname } from 'node:path';
import type { LoadedRole } from '../../features/teams/roles';
import { UsageError } from '../../lib/errors';
import { escapeControlCharacters } from '../../lib/text/escape-characters';
import { getEnvironment, resolveTargetPaths, type WorkspaceTarget } from '../client/server-client';
import { type PrintOptions, printJson, printRows, type TableColumns } from '../io/print';
import { addPrintingCommand, type CommandRegistrar, getOptions } from './command-helpers';

const ROLE_COLUMNS: TableColumns<LoadedRole> = {
  ROLE: ({ name, readOnly }) => (readOnly ? `${name} (read-only)` : name),
  FROM: ({ file }) => file ?? 'built in',
  PROMPT: ({ prompt }) => prompt.split('\n')[0] ?? '',
};

// The YAML parser is imported on demand, so that other commands start quickly.

async function printRoles(name: string | undefined, options: WorkspaceTarget & PrintOptions): Promise<void> {
  const [{ loadRoles }, { findTeamFile, requireRole }] = await Promise.all([
    import('../../features/teams/roles'),
    import('../../features/teams/team-file'),
  ]);
  const { root, configDirectory } = resolveTargetPaths(options);
  const file = findTeamFile(process.cwd(), root);
  const roles = loadRoles(configDirectory, file ? dirname(file) : root);
  if (name === undefined) return printRows(roles, options, ROLE_COLUMNS, '');
  const role = requireRole(name, roles);
  if (options.json) printJson(role);
  else console.log(escapeControlCharacters(role.prompt));
}

async function checkTeamFile(
  sourceArgument: string | undefined,
  options: WorkspaceTarget & PrintOptions,
): Promise<void> {
  const [{ findTeamFile, loadTeam }, { formatPaneCommand }] = await Promise.all([
    import('../../features/teams/team-file'),
    import('../../features/teams/format'),
  ]);
  const { root, configDirectory } = resolveTargetPaths(options);
  const source = sourceArgument ?? findTeamFile(process.cwd(), root);
  if (!source) throw new UsageError('There is no huddle.yaml here: huddle init writes one.');
  const { panes, settings } = loadTeam(source, {
    cwd: process.cwd(),
    env: getEnvironment(),
    configDirectory,
  });
  const columns: TableColumns<(typeof panes)[number]> = {
    NAME: ({ name }) => name,
    ROLE: ({ role }) => role ?? null,
    WORKTREE: ({ worktree }) => worktree?.name ?? null,
    COMMAND: formatPaneCommand,
  };
  printRows(panes, options, columns, '');
  const setup = settings.worktrees?.setup;
  if (setup && !options.json)
    console.log(`\nEach new worktree first runs: ${escapeControlCharacters(setup)}`);
}

export const registerTeamCommands: CommandRegistrar = (program) => {
  addPrintingCommand(program, 'init [TEMPLATE]', 'write huddle.yaml from a template: pair by default').action(
    async (template: string | undefined, _options, command) => {
      const { initTeamFile } = await import('../../features/teams/init-team-file');
      const files = initTeamFile(process.cwd(), template ?? 'pair', getEnvironment());
      if (getOptions(command).json) printJson({ files });
      else console.log('Wrote huddle.yaml. Edit it if you like, then run huddle.');
    },
  );
  addPrintingCommand(
    program,
    'check [FILE|TEMPLATE]',
    'check a team file, and list what it would run',
  ).action((source: string | undefined, _options, command) => checkTeamFile(source, getOptions(command)));
  addPrintingCommand(program, 'roles [ROLE]', "list the roles, or print one's prompt").action(
    (name, _options, command) => printRoles(name, getOptions(command)),
  );
};
