import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { createRepository, openWorkingTree } from './support/repository';
import { createWorktreeCommands } from './support/worktree-commands';

const STAGED_AND_UNTRACKED = 'A  staged.txt\n?? notes.txt';

/** A project with a stopped workspace and the worktree `auth` in `parentDirectory`. */
async function createProject(parentDirectory = 'project.worktrees') {
  const sandbox = createSandbox();
  const { runGit, main } = createRepository(sandbox);
  if (parentDirectory === 'project.worktrees') {
    const huddle = createWorktreeCommands(sandbox);
    await huddle.up(['auth']);
    await huddle.down();
  } else {
    // What an earlier release wrote.
    main.writeFile('.git/info/exclude', '/.huddle/worktrees/\n');
    runGit('worktree', 'add', '.huddle/worktrees/auth');
    main.writeFile('.git/worktrees/auth/huddle-made', 'auth');
    main.writeFile('.git/worktrees/auth/huddle-ready', '');
  }
  const auth = openWorkingTree(sandbox, `${parentDirectory}/auth`);
  function addWork() {
    auth.writeFile('staged.txt', 'staged\n');
    auth.runGit('add', 'staged.txt');
    auth.writeFile('notes.txt', 'notes\n');
  }
  const copyProject = () => execFileSync('cp', ['-a', sandbox.project, sandbox.getPath('copy')]);
  return { sandbox, runGit, auth, addWork, copyProject };
}

/** The path and checksum of every file in `directories`. */
function listChecksums(...directories) {
  return execFileSync('find', [...directories, '-type', 'f', '-exec', 'cksum', '{}', '+'], {
    encoding: 'utf8',
  });
}

describe.each([
  ['beside the project', 'project.worktrees', 'project.worktrees', 'copy.worktrees'],
  ['inside the project', 'project/.huddle/worktrees', 'renamed/.huddle/worktrees', 'copy/.huddle/worktrees'],
])('a worktree %s', (_location, parentDirectory, parentAfterRename, parentInCopy) => {
  test('keeps its files and index when the project is renamed', async () => {
    const { sandbox, addWork } = await createProject(parentDirectory);
    addWork();
    renameSync(sandbox.project, sandbox.getPath('renamed'));
    const auth = openWorkingTree(sandbox, `${parentAfterRename}/auth`);
    expect(await createWorktreeCommands(sandbox, 'renamed').up(['auth'])).toEqual([auth.getPath()]);
    expect(auth.runGit('status', '--porcelain')).toBe(STAGED_AND_UNTRACKED);
  });

  test('is never touched from a copy of the project', async () => {
    const { sandbox, auth, copyProject } = await createProject(parentDirectory);
    copyProject();
    const checksumsBefore = listChecksums(sandbox.project, auth.getPath());
    const huddle = createWorktreeCommands(sandbox, 'copy');
    await huddle.clean();
    const [cwd] = await huddle.up(['auth']);
    expect([sandbox.getPath(parentInCopy, 'auth'), sandbox.getPath('copy.worktrees/auth')]).toContain(cwd);
    expect((await huddle.clean()).auth).toMatchObject({ removed: true });
    expect(listChecksums(sandbox.project, auth.getPath())).toBe(checksumsBefore);
  });

  test('gives a copy of the project its staged work', async () => {
    const { sandbox, addWork, copyProject } = await createProject(parentDirectory);
    addWork();
    copyProject();
    const auth = openWorkingTree(sandbox, `${parentInCopy}/auth`);
    expect(await createWorktreeCommands(sandbox, 'copy').up(['auth'])).toEqual([auth.getPath()]);
    expect(auth.runGit('status', '--porcelain')).toContain('A  staged.txt');
  });
});

test('a worktree that moves together with the project is found, with its submodule', async () => {
  const { sandbox, runGit, auth, addWork } = await createProject();
  runGit('clone', '.', '../library');
  auth.runGit('submodule', 'add', sandbox.getPath('library'), 'lib');
  auth.runGit('commit', '--message=Add a submodule');
  addWork();
  mkdirSync(sandbox.getPath('moved'));
  renameSync(sandbox.project, sandbox.getPath('moved/renamed'));
  renameSync(sandbox.getPath('project.worktrees'), sandbox.getPath('moved/project.worktrees'));
  const movedAuth = openWorkingTree(sandbox, 'moved/project.worktrees/auth');
  expect(await createWorktreeCommands(sandbox, 'moved/renamed').list()).toMatchObject([
    { path: movedAuth.getPath() },
  ]);
  expect(movedAuth.runGit('status', '--porcelain')).toBe(STAGED_AND_UNTRACKED);
  expect(movedAuth.runGit('-C', 'lib', 'rev-parse', '--show-toplevel')).toBe(movedAuth.getPath('lib'));
});

test('a copy does not adopt the worktree of an original that was renamed since', async () => {
  const { sandbox, auth, addWork, copyProject } = await createProject();
  addWork();
  copyProject();
  renameSync(sandbox.project, sandbox.getPath('renamed'));
  const checksumsBefore = listChecksums(sandbox.getPath('copy'), auth.getPath());
  const copyCommands = createWorktreeCommands(sandbox, 'copy');
  expect((await copyCommands.tryUp(['auth'])).stderr).toContain('Nothing was changed');
  expect(listChecksums(sandbox.getPath('copy'), auth.getPath())).toBe(checksumsBefore);
  await copyCommands.down();
  expect(await createWorktreeCommands(sandbox, 'renamed').up(['auth'])).toEqual([auth.getPath()]);
});

test('a deleted worktree is checked out again with its staged work, unless it is locked', async () => {
  const { sandbox, runGit, auth, addWork } = await createProject();
  addWork();
  runGit('worktree', 'lock', auth.getPath());
  rmSync(auth.getPath(), { recursive: true });
  const huddle = createWorktreeCommands(sandbox);
  expect((await huddle.tryUp(['auth'])).stderr).toContain('is locked');
  runGit('worktree', 'unlock', auth.getPath());
  await huddle.up(['auth']);
  expect(readFileSync(auth.getPath('staged.txt'), 'utf8')).toBe('staged\n');
});
