import which from 'which';
import type { PaneReport } from '../../actions/panes';
import { AGENTS } from '../../agents';
import type { AgentAdapter } from '../../agents/contract';
import { findTeamFile, readTeamFile } from '../../features/teams/team-file';
import type { VersionMismatch } from '../../ipc/version';
import { runChild } from '../../lib/child-process';
import { describeError } from '../../lib/errors';
import { isLibcAvailable } from '../../lib/libc';
import { BINDABLE_ACTION_NAMES } from '../../tui/actions/bindings';
import { detectColorDepth } from '../../tui/renderer/color-depth';
import { loadSettings } from '../../workspace/config/load-settings';
import { listEditFiles } from '../../workspace/edit-files';
import type { WorkspacePaths } from '../../workspace/paths';

/** A `note` limits huddle, and a `problem` disables part of it. These fields are printed by `--json`. */
export type DoctorCheck = {
  readonly topic: string;
  readonly level: 'ok' | 'note' | 'problem';
  readonly finding: string;
  readonly remedy?: string;
};

/** The first version with `git merge-tree --write-tree`, which computes a merge without a working tree. */
const MIN_GIT_VERSION = [2, 38] as const;
const COMMAND_TIMEOUT_MS = 30_000;
const NOT_INSTALLED = 'not installed';

async function readCommandOutput(program: string, args: readonly string[]): Promise<string> {
  const { stdout, stderr } = await runChild(program, args, { timeout: COMMAND_TIMEOUT_MS });
  return stdout + stderr;
}

function checkTerminal(): DoctorCheck[] {
  const { env, stdout } = process;
  const topic = 'terminal';
  if (!stdout.isTTY || env.TERM === 'dumb') {
    return [
      { topic, level: 'note', finding: 'this is not one', remedy: 'run huddle doctor where you run huddle' },
    ];
  }
  const size = `${stdout.columns}x${stdout.rows}`;
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG || 'C';
  const notes = [
    (stdout.columns < 80 || stdout.rows < 24) && {
      finding: `it is ${size}`,
      remedy: 'make it 80x24 or more',
    },
    !/utf-?8/i.test(locale) && {
      finding: `the locale ${locale} is not UTF-8`,
      remedy: 'set LANG=C.UTF-8, or "ascii: true" in the config',
    },
    env.TMUX !== undefined && {
      finding: 'it is inside tmux',
      remedy: 'for Shift+Enter and copying, set -s extended-keys on and set -s set-clipboard on',
    },
  ];
  return [
    {
      topic,
      level: 'ok',
      finding: `${env.TERM}, ${size}, colours: ${detectColorDepth(env as Record<string, string>)}`,
    },
    ...notes.flatMap((note): DoctorCheck[] => (note ? [{ topic, level: 'note', ...note }] : [])),
  ];
}

async function checkGit(): Promise<DoctorCheck> {
  const finding = (await readCommandOutput('git', ['--version']).catch(() => NOT_INSTALLED)).trim();
  const [major = 0, minor = 0] = finding.match(/\d+/g)?.map(Number) ?? [];
  if (major > MIN_GIT_VERSION[0] || (major === MIN_GIT_VERSION[0] && minor >= MIN_GIT_VERSION[1]))
    return { topic: 'git', level: 'ok', finding };
  return {
    topic: 'git',
    level: 'note',
    finding,
    remedy: `install git ${MIN_GIT_VERSION.join('.')} or later, for worktrees and merging`,
  };
}

function checkFile(topic: string, validate: () => string): DoctorCheck {
  try {
    return { topic, level: 'ok', finding: validate() };
  } catch (error) {
    return { topic, level: 'problem', finding: describeError(error), remedy: 'correct that line' };
  }
}

function checkFiles({ configDirectory, root }: WorkspacePaths): DoctorCheck[] {
  const cwd = process.cwd();
  const teamFile = findTeamFile(cwd, root);
  const config = checkFile('config', () => {
    loadSettings(configDirectory, BINDABLE_ACTION_NAMES);
    return `no mistake in ${configDirectory}`;
  });
  if (!teamFile) return [config];
  const team = checkFile('team file', () => {
    readTeamFile(teamFile, { cwd, configDirectory, env: {} });
    return `no mistake in ${teamFile}`;
  });
  return [config, team];
}

async function checkAgent({ title: topic, program, requirements }: AgentAdapter): Promise<DoctorCheck[]> {
  if (!program || !requirements) return [];
  if (!(await which(program, { nothrow: true }))) return [{ topic, level: 'ok', finding: NOT_INSTALLED }];
  const remedy = `install version ${requirements.testedVersion}, which huddle is tested with`;
  try {
    const [versionOutput, help] = await Promise.all([
      readCommandOutput(program, ['--version']),
      readCommandOutput(program, requirements.helpArguments),
    ]);
    const version = /\d+\.\d+\.\d+/.exec(versionOutput)?.[0] ?? 'an unknown version';
    const missingFlags = requirements.flags.filter((flag) => !help.includes(flag));
    if (missingFlags.length > 0)
      return [
        {
          topic,
          level: 'problem',
          finding: `${version} lacks ${missingFlags.join(', ')}, which its channels need`,
          remedy,
        },
      ];
    if (version === requirements.testedVersion)
      return [{ topic, level: 'ok', finding: `${version}, with its channels` }];
    return [
      {
        topic,
        level: 'note',
        finding: `${version} has its channels' flags, and is untested`,
        remedy: `if its frame shows a warning, ${remedy}`,
      },
    ];
  } catch (error) {
    return [{ topic, level: 'problem', finding: `it does not run: ${describeError(error)}`, remedy }];
  }
}

async function checkAgents(): Promise<DoctorCheck[]> {
  const checks = (await Promise.all(AGENTS.map(checkAgent))).flat();
  if (checks.some(({ finding }) => finding !== NOT_INSTALLED)) return checks;
  const remedy = 'install one of them; huddle demo and plain commands need none';
  return [...checks, { topic: 'agents', level: 'note', finding: 'none is on PATH', remedy }];
}

/** The client cannot name a kept file when its terminal has closed. */
function checkKeptEdits(): DoctorCheck[] {
  return listEditFiles().map((file) => ({
    topic: 'editor',
    level: 'note',
    finding: `a text from your editor is kept in ${file}`,
    remedy: 'copy what you need, then delete the file',
  }));
}

function checkProcessTags(): DoctorCheck[] {
  if (isLibcAvailable()) return [];
  const finding = "this build lacks node:ffi, so a pane's commands are recognised only by their environment";
  return [{ topic: 'Node', level: 'note', finding, remedy: "install Node's latest official build" }];
}

type WorkspaceStatusReader = () => Promise<{
  readonly panes: readonly PaneReport[];
  readonly versionMismatch?: VersionMismatch;
}>;

/** Some problems, such as disabled hooks, are detectable only in a running pane. */
function checkPane({ name, agent, warning }: PaneReport): DoctorCheck[] {
  const remedy = `see docs/agents/${agent}.md, then restart the pane`;
  return warning ? [{ topic: `@${name}`, level: 'problem', finding: warning, remedy }] : [];
}

async function checkWorkspace(readWorkspaceStatus: WorkspaceStatusReader): Promise<DoctorCheck[]> {
  const topic = 'workspace';
  try {
    const { panes, versionMismatch } = await readWorkspaceStatus();
    const server: DoctorCheck[] = versionMismatch ? [{ topic, level: 'note', ...versionMismatch }] : [];
    return [...server, ...panes.flatMap(checkPane)];
  } catch (error) {
    return [{ topic, level: 'problem', finding: describeError(error) }];
  }
}

export async function runDoctorChecks(
  paths: WorkspacePaths,
  readWorkspaceStatus: WorkspaceStatusReader,
): Promise<DoctorCheck[]> {
  const [git, agents, workspace] = await Promise.all([
    checkGit(),
    checkAgents(),
    checkWorkspace(readWorkspaceStatus),
  ]);
  return [
    ...checkTerminal(),
    git,
    ...checkFiles(paths),
    ...checkProcessTags(),
    ...agents,
    ...workspace,
    ...checkKeptEdits(),
  ];
}
