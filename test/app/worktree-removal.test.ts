import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { waitUntil } from '../support/wait-until';
import { createRepository, openWorkingTree } from './support/repository';
import { createWorktreeCommands } from './support/worktree-commands';

function createProject(files = {}) {
  const sandbox = createSandbox();
  const project = createRepository(sandbox, {
    '.gitignore': 'data\nnode_modules\n*.log\n',
    'api/a.txt': 'a\n',
    ...files,
  });
  return { sandbox, ...project, huddle: createWorktreeCommands(sandbox) };
}

function listFiles(directory) {
  return execFileSync('find', ['.', '!', '-type', 'd'], { cwd: directory, encoding: 'utf8' })
    .split('\n')
    .filter(Boolean)
    .sort();
}

test('ignored files are kept however they arrived, and only reproducible ones are deleted', async () => {
  const { sandbox, main, huddle, getWorktree } = createProject();
  for (const name of ['data/moved', 'node_modules/moved/file', 'same.log', 'linked.log'])
    main.writeFile(name, name);
  sandbox.writeFile('early/file', 'early');
  const setup = `mkdir node_modules; for name in pristine patched; do echo $name > node_modules/$name; done
    touch ${sandbox.getPath('started')}; until [ -e ${sandbox.getPath('resume')} ]; do sleep 0.02; done`;
  const auth = getWorktree('auth');
  const starting = huddle.up(['auth'], { worktrees: { copy: ['same.log'], setup } });
  await waitUntil('the setup to start', () => existsSync(sandbox.getPath('started')));
  auth.writeFile('during-setup.log', 'mine');
  renameSync(sandbox.getPath('early'), auth.getPath('node_modules/early'));
  sandbox.writeFile('resume');
  await starting;

  renameSync(main.getPath('data'), auth.getPath('data'));
  symlinkSync(auth.getPath('data'), main.getPath('data'));
  renameSync(main.getPath('node_modules/moved'), auth.getPath('node_modules/moved'));
  auth.writeFile('node_modules/patched', 'PATCHED\n');
  symlinkSync(main.getPath('linked.log'), auth.getPath('linked.log'));

  const { kept } = (await huddle.clean()).auth;
  expect(listFiles(kept)).toEqual([
    './data/moved',
    './during-setup.log',
    './linked.log',
    './node_modules/early/file',
    './node_modules/moved/file',
    './node_modules/patched',
  ]);
  expect(readlinkSync(join(kept, 'linked.log'))).toBe(main.getPath('linked.log'));
});

test('what git status does not show is kept: a repository in a tracked directory, and filtered content', async () => {
  const { runGit, huddle, getWorktree } = createProject({
    '.gitattributes': '*.nb filter=strip\n',
    'a.nb': 'code\n',
    'b.nb': 'code\n',
  });
  runGit('config', 'filter.strip.clean', 'grep -v output');
  await huddle.up(['auth']);
  const auth = getWorktree('auth');
  auth.runGit('init', 'api');
  auth.runGit('-C', 'api', 'commit', '--allow-empty', '--message=Only here');
  auth.writeFile('a.nb', 'code\noutput\n');
  auth.runGit('add', 'a.nb');
  const { kept } = (await huddle.clean()).auth;
  expect(runGit('-C', join(kept, 'api'), 'log', '--format=%s')).toBe('Only here');
  expect(readFileSync(join(kept, 'a.nb'), 'utf8')).toBe('code\noutput\n');
  expect(existsSync(join(kept, 'b.nb'))).toBe(false);
});

test.each([
  ['detached at it', ['--detach', 'auth']],
  ['on it too', ['--ignore-other-worktrees', 'auth']],
])('an unmerged branch stays when the main tree is %s', async (_state, checkoutArgs) => {
  const { runGit, huddle, getWorktree } = createProject();
  await huddle.up(['auth', 'unused']);
  getWorktree('auth').commitFile('feature.txt');
  runGit('checkout', ...checkoutArgs);
  expect(await huddle.clean()).toMatchObject({
    auth: { reason: 'it has unmerged commits' },
    unused: { removed: true },
  });
  expect(runGit('log', '-1', '--format=%s', 'auth')).toBe('feature.txt');
});

test("commits that only a removed worktree's reflog had stay in a reflog", async () => {
  const { runGit, huddle, getWorktree } = createProject();
  await huddle.up(['auth']);
  const auth = getWorktree('auth');
  auth.runGit('checkout', '--detach');
  auth.commitFile('experiment.txt');
  auth.runGit('checkout', 'auth');
  expect((await huddle.clean()).auth.removed).toBe(true);
  expect(runGit('log', '--walk-reflogs', '--format=%s', 'refs/huddle/backup')).toContain('experiment.txt');
  expect(runGit('log', '--all', '--format=%s')).toBe('Start');
});

test('an initialized submodule blocks removal only if it holds work', async () => {
  const { sandbox, runGit, huddle, getWorktree } = createProject();
  runGit('clone', '.', '../library');
  runGit('submodule', 'add', sandbox.getPath('library'), 'lib');
  runGit('commit', '--message=Add a submodule');
  function commitOnSideBranch(lib) {
    lib.runGit('checkout', '-b', 'side');
    lib.commitFile('side.txt');
    lib.runGit('checkout', '-');
  }
  const changes = {
    unchanged: () => {},
    ignored: (lib) => lib.writeFile('run.log', 'mine'),
    edited: (lib) => lib.writeFile('api/a.txt', 'edit'),
    stashed: (lib) => [lib.writeFile('api/a.txt', 'edit'), lib.runGit('stash')],
    branched: commitOnSideBranch,
    deinitialized: (lib) => [commitOnSideBranch(lib), lib.runGit('-C', '..', 'submodule', 'deinit', 'lib')],
  };
  await huddle.up(Object.keys(changes), { worktrees: { setup: 'git submodule update --init' } });
  for (const [name, change] of Object.entries(changes))
    change(openWorkingTree(sandbox, `project.worktrees/${name}/lib`));
  const unpushed = { reason: 'it has unpushed commits or a stash in the submodule lib' };
  const results = await huddle.clean();
  expect(results).toMatchObject({
    unchanged: { removed: true, kept: null },
    ignored: { removed: true },
    edited: { reason: 'it has uncommitted changes' },
    stashed: unpushed,
    branched: unpushed,
    deinitialized: unpushed,
  });
  expect(listFiles(results.ignored.kept)).toEqual(['./lib/run.log']);
  expect(existsSync(getWorktree('unchanged').getPath())).toBe(false);
});

test('a worktree that a pane used but huddle did not make stays listed, and is not removed', async () => {
  const { sandbox, runGit, huddle } = createProject();
  runGit('worktree', 'add', '.claude/worktrees/feat');
  runGit('worktree', 'add', '../unrelated');
  await sandbox.startPanes(
    '--team',
    sandbox.writeFile('team.yaml', { panes: { dev: { run: 'cat', cwd: 'project/.claude/worktrees/feat' } } }),
  );
  openWorkingTree(sandbox, 'project/.claude/worktrees/feat').commitFile('feature.txt');
  expect(await huddle.clean()).toMatchObject({ feat: { reason: 'huddle did not make it' } });
  expect(await huddle.list()).toMatchObject([{ branch: 'feat', panes: [], work: 'it has unmerged commits' }]);
});

test('an unchanged submodule that is pinned to a commit on no branch does not block removal', async () => {
  const { sandbox, runGit } = createProject();
  runGit('clone', '.', '../library');
  const library = openWorkingTree(sandbox, 'library');
  library.runGit('checkout', '--detach');
  library.commitFile('release.txt');
  library.runGit('tag', 'v2');
  library.runGit('checkout', 'main');
  runGit('submodule', 'add', library.getPath(), 'lib');
  runGit('-C', 'lib', 'checkout', 'v2');
  runGit('commit', '--all', '--message=Add a submodule');
  runGit('clone', '.', '../clone');
  const cloneCommands = createWorktreeCommands(sandbox, 'clone');
  await cloneCommands.up(['auth'], { worktrees: { setup: 'git submodule update --init' } });
  expect(await cloneCommands.clean()).toMatchObject({ auth: { removed: true } });
});
