import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import type { UserTerminal } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';
import { createRepository, openWorkingTree } from './support/repository';
import { createWorktreeCommands } from './support/worktree-commands';

/** A project whose worktree `auth` has one commit, with the changes view open on it. */
async function openChangesView() {
  const sandbox = createSandbox();
  const { runGit, main, getWorktree } = createRepository(sandbox, {
    '.gitignore': '*.log\n',
    'mine.txt': 'mine\n',
  });
  await createWorktreeCommands(sandbox).up(['auth']);
  const auth = getWorktree('auth');
  auth.commitFile('committed.txt');
  let screen: UserTerminal;
  async function attachAndOpenChanges() {
    screen = await sandbox.attachClient([], { cols: 160, rows: 40, env: { TERMINAL_VARIABLE: 'set' } });
    screen.typeAfterPrefix('g');
    await screen.waitForText('committed.txt');
  }
  await attachAndOpenChanges();
  return {
    sandbox,
    runGit,
    main,
    auth,
    attachAndOpenChanges,
    installHook: (name, script) =>
      main.writeFile(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
    getState: () =>
      [main, auth].map(
        (tree) => tree.runGit('status', '--porcelain=2', '--branch', '--ignored') + tree.runGit('diff'),
      ),
    async expectRefusal(expectedText) {
      screen.type('m');
      await screen.waitForText(expectedText);
    },
    async merge(expectedText = '') {
      screen.type('m');
      await screen.waitForText('Merge auth into main?');
      screen.type('y');
      if (expectedText) await screen.waitForText(expectedText);
    },
  };
}

test.each(['pre-commit', 'commit-msg', 'pre-merge-commit'])(
  'a failing %s hook is shown and changes nothing',
  async (hookName) => {
    const { runGit, main, auth, installHook, getState, merge } = await openChangesView();
    main.writeFile('mine.txt', 'my draft\n');
    auth.writeFile('staged.txt', 'staged\n');
    auth.runGit('add', 'staged.txt');
    auth.writeFile('key.txt', 'SECRET\n');
    installHook(
      hookName,
      'if git diff --cached --name-only | xargs grep -l SECRET >/dev/null; then echo "found a secret"; exit 1; fi',
    );
    const stateBefore = getState();
    await merge('found a secret');
    expect(getState()).toEqual(stateBefore);
    expect(existsSync(main.getPath('.git/MERGE_HEAD'))).toBe(false);

    auth.writeFile('key.txt', 'harmless\n');
    await merge('Merged auth into main');
    expect([runGit('status', '--porcelain'), auth.runGit('status', '--porcelain')]).toEqual([
      'M mine.txt',
      '',
    ]);
    expect(readFileSync(main.getPath('key.txt'), 'utf8')).toBe('harmless\n');
  },
);

test("hooks run in git's order with the terminal's environment, also from an ignored hooks directory", async () => {
  const { sandbox, runGit, main, auth, merge } = await openChangesView();
  runGit('config', 'core.hooksPath', 'hooks.log');
  const script = `#!/bin/sh\necho "$(basename "$0") $TERMINAL_VARIABLE$GIT_LITERAL_PATHSPECS" >> ${sandbox.getPath('calls')}\n`;
  const expectedOrder = [
    'pre-commit',
    'commit-msg',
    'post-commit',
    'pre-merge-commit',
    'commit-msg',
    'post-merge',
  ];
  for (const name of expectedOrder) main.writeFile(`hooks.log/${name}`, script, { mode: 0o755 });
  auth.writeFile('new.txt', 'new\n');
  await merge('Merged auth into main');
  expect(readFileSync(sandbox.getPath('calls'), 'utf8')).toBe(
    expectedOrder.map((name) => `${name} set\n`).join(''),
  );
});

test.each([
  ['without hooks', false],
  ['with hooks', true],
])('commits are signed %s, and a failed signature changes nothing', async (_title, hasHooks) => {
  const { sandbox, runGit, auth, installHook, getState, merge } = await openChangesView();
  if (hasHooks) installHook('commit-msg', 'true');
  const keyPath = sandbox.getPath('signing-key');
  runGit('config', 'gpg.format', 'ssh');
  runGit('config', 'user.signingKey', keyPath);
  runGit('config', 'commit.gpgSign', 'true');
  const stateBefore = getState();
  await merge('signing-key');
  expect(getState()).toEqual(stateBefore);

  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', keyPath]);
  auth.writeFile('new.txt', 'new\n');
  await merge('Merged auth into main');
  for (const commit of ['main', 'main^2'])
    expect(runGit('cat-file', 'commit', commit)).toContain('BEGIN SSH SIGNATURE');
});

test('a merge with hooks overwrites no ignored file and commits nothing that the user staged', async () => {
  const { runGit, main, auth, installHook, getState, merge } = await openChangesView();
  installHook('commit-msg', 'true');
  auth.writeFile('run.log', 'theirs');
  auth.runGit('add', '--force', 'run.log');
  main.writeFile('run.log', 'mine');
  const stateBefore = getState();
  await merge('would overwrite run.log');
  expect(getState()).toEqual(stateBefore);
  expect(readFileSync(main.getPath('run.log'), 'utf8')).toBe('mine');

  main.writeFile('mine.txt', 'staged\n');
  runGit('add', 'mine.txt');
  await merge('staged changes to mine.txt');
  expect(runGit('status', '--porcelain')).toBe('M  mine.txt');
});

test('a retry completes a merge that a crash interrupted', async () => {
  const { sandbox, runGit, installHook, attachAndOpenChanges, merge } = await openChangesView();
  const marker = sandbox.getPath('started');
  installHook(
    'commit-msg',
    `rm "$0"; echo $PPID > ${marker}.tmp; mv ${marker}.tmp ${marker}; while [ -e ${marker} ]; do sleep 0.05; done`,
  );
  await merge();
  await waitUntil('the hook to start', () => existsSync(marker));
  await sandbox.killServers();
  process.kill(Number(readFileSync(marker, 'utf8')), 'SIGKILL');
  rmSync(marker);
  await sandbox.startPanes('shell=cat');
  await attachAndOpenChanges();
  await merge('Merged auth into main');
  expect([runGit('status', '--porcelain'), runGit('log', '-1', '--format=%s')]).toEqual([
    '',
    "Merge branch 'auth'",
  ]);
});

test('a nested repository or an unpushed submodule commit is refused by name', async () => {
  const { sandbox, runGit, auth, expectRefusal, merge } = await openChangesView();
  const openNested = (name) => openWorkingTree(sandbox, `project.worktrees/auth/${name}`);
  auth.runGit('init', 'tools/empty');
  await expectRefusal('tools/empty is a nested git repository');
  rmSync(auth.getPath('tools'), { recursive: true });

  auth.runGit('init', 'inner');
  openNested('inner').commitFile('code.txt');
  auth.runGit('add', 'inner');
  auth.runGit('commit', '--message=Add a gitlink');
  await expectRefusal('inner is a nested git repository');
  auth.runGit('rm', '--cached', 'inner');
  rmSync(auth.getPath('inner'), { recursive: true });

  runGit('clone', '--bare', '.', '../library');
  auth.runGit('submodule', 'add', sandbox.getPath('library'), 'lib');
  openNested('lib').commitFile('unpushed.txt');
  await expectRefusal('The submodule lib is at a commit that only this worktree has');
  openNested('lib').runGit('push');
  await merge('Merged auth into main');
});

test('a refused merge keeps the edits that assume-unchanged hides in the main tree', async () => {
  const { runGit, main, auth, installHook, merge } = await openChangesView();
  installHook('commit-msg', 'true');
  main.commitFile('local.conf', 'default\n');
  main.writeFile('local.conf', 'my setting\n');
  runGit('update-index', '--assume-unchanged', 'local.conf');
  main.writeFile('mine.txt', 'my draft\n');
  auth.commitFile('mine.txt', 'theirs\n');
  await merge('Nothing was merged');
  expect(['local.conf', 'mine.txt'].map((name) => readFileSync(main.getPath(name), 'utf8'))).toEqual([
    'my setting\n',
    'my draft\n',
  ]);
});

test.each([
  ['leaves them unstaged', 'true'],
  ['stages them', 'git add committed.txt'],
])('a hook that edits merged files, %s and fails changes nothing', async (_title, stageCommand) => {
  const { runGit, main, auth, installHook, getState, merge } = await openChangesView();
  main.writeFile('mine.txt', 'my draft\n');
  main.commitFile('notes');
  auth.runGit('merge', 'main');
  auth.runGit('rm', 'notes');
  auth.commitFile('notes/now-a-directory.txt');
  installHook(
    'pre-merge-commit',
    `echo formatted >> committed.txt; ${stageCommand}; echo reformatted; exit 1`,
  );
  const stateBefore = getState();
  await merge('reformatted');
  expect(getState()).toEqual(stateBefore);
  expect(existsSync(main.getPath('.git/MERGE_HEAD'))).toBe(false);
  expect(runGit('show', 'refs/huddle/backup@{1}:committed.txt')).toBe('work\nformatted');
});

test('with submodule.recurse, a merge that moves a submodule is undone after a failing hook, and then succeeds', async () => {
  const { sandbox, runGit, auth, installHook, getState, merge } = await openChangesView();
  runGit('clone', '.', '../library');
  runGit('submodule', 'add', sandbox.getPath('library'), 'lib');
  runGit('commit', '--message=Add a submodule');
  auth.runGit('merge', 'main');
  openWorkingTree(sandbox, 'library').commitFile('release.txt');
  auth.runGit('submodule', 'update', '--init', '--remote');
  runGit('config', 'submodule.recurse', 'true');
  installHook('pre-merge-commit', 'echo "tests failed"; exit 1');
  const stateBefore = getState();
  await merge('tests failed');
  expect(getState()).toEqual(stateBefore);
  installHook('pre-merge-commit', 'true');
  await merge('Merged auth into main');
});
