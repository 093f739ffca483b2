import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { createSandbox, ROOT } from '../support/sandbox';
import { waitUntil } from '../support/wait-until';
import { createRepository, openWorkingTree } from './support/repository';
import { createWorktreeCommands } from './support/worktree-commands';

const readText = (path) => readFileSync(path, 'utf8');
const SETUP = { copy: ['.env'], setup: 'echo done > built' };

function createProject(files = {}) {
  const sandbox = createSandbox();
  const project = createRepository(sandbox, { '.gitignore': '.env\nbuilt\n', 'a.txt': 'a\n', ...files });
  project.main.writeFile('.env', 'KEY=1');
  const installHook = (name, script) =>
    project.main.writeFile(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { sandbox, ...project, installHook, huddle: createWorktreeCommands(sandbox) };
}

function expectNoWorktree({ sandbox, runGit }) {
  expect(runGit('branch', '--format=%(refname:short)')).toBe('main');
  expect(runGit('worktree', 'list').split('\n')).toHaveLength(1);
  expect(existsSync(sandbox.getPath('project.worktrees'))).toBe(false);
}

async function expectCompleteRetry({ huddle, getWorktree }) {
  const auth = getWorktree('auth');
  expect(await huddle.up(['auth'], { worktrees: SETUP })).toEqual([auth.getPath()]);
  expect(['a.txt', '.env', 'built'].map((name) => readText(auth.getPath(name)))).toEqual([
    'a\n',
    'KEY=1',
    'done\n',
  ]);
  expect(auth.runGit('status', '--porcelain', '--branch')).toBe('## auth');
  expect(auth.runGit('worktree', 'list')).not.toContain('locked');
}

test("the project's test runner does not find a worktree's tests", async () => {
  const { sandbox, huddle, getWorktree } = createProject({ 'pass.test.js': "test('passes', () => {});\n" });
  await huddle.up(['auth']);
  getWorktree('auth').writeFile('fail.test.js', "test('fails', () => { throw new Error(); });\n");
  const args = [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'list', '--filesOnly'];
  const output = execFileSync(process.execPath, args, {
    cwd: sandbox.project,
    env: sandbox.env,
    encoding: 'utf8',
  });
  expect(output.trim()).toBe('pass.test.js');
});

test("a repository inside another gets its worktrees in huddle's data directory", async () => {
  const { sandbox, runGit } = createProject();
  runGit('clone', '.', 'inner');
  expect(await createWorktreeCommands(sandbox, 'project/inner').up(['auth'])).toEqual([
    sandbox.getPath('huddle/worktrees/inner/auth'),
  ]);
});

test("a directory that has a new worktree's name is left alone", async () => {
  const { huddle, getWorktree } = createProject();
  getWorktree('auth').writeFile('mine.txt', 'mine');
  expect(await huddle.up(['auth'])).toEqual([getWorktree('auth-2').getPath()]);
  expect(readText(getWorktree('auth').getPath('mine.txt'))).toBe('mine');
});

test('a copied symbolic link that leaves the project keeps its target', async () => {
  const { sandbox, main, huddle, getWorktree } = createProject();
  renameSync(main.getPath('.env'), sandbox.getPath('shared.env'));
  symlinkSync('../shared.env', main.getPath('.env'));
  await expectCompleteRetry({ huddle, getWorktree });
});

test.each([
  ['a bare clone with a tree for each branch', 'clone/main', ['clone', '--bare', '.', '../clone/.bare']],
  [
    'a separate git directory in the project',
    'clone',
    ['clone', '--separate-git-dir=../clone/.bare', '.', '../clone'],
  ],
  [
    'a separate git directory elsewhere',
    'clone',
    ['clone', '--separate-git-dir=../store.git', '.', '../clone'],
  ],
])('%s works as any clone does', async (_layout, directory, cloneArgs) => {
  const { sandbox, runGit } = createProject();
  if (cloneArgs[1].includes('.bare')) {
    runGit('clone', '.', '../clone');
    runGit('-C', '../clone', 'init', '--separate-git-dir=.bare');
    sandbox.writeFile('clone/.bare/info/exclude', '.bare\n');
  } else runGit(...cloneArgs);
  if (directory === 'clone/main') {
    sandbox.writeFile('clone/.git', 'gitdir: ./.bare\n');
    runGit('-C', '../clone', 'worktree', 'add', 'main');
  }
  const main = openWorkingTree(sandbox, directory);
  main.writeFile('.env', 'KEY=2');
  const huddle = createWorktreeCommands(sandbox, directory);
  await huddle.up(['auth'], { worktrees: SETUP });
  const auth = openWorkingTree(sandbox, `${directory}.worktrees/auth`);
  expect(readText(auth.getPath('.env'))).toBe('KEY=2');
  auth.commitFile('feature.txt');
  const expected = [{ branch: 'auth', panes: ['pane0'], work: 'it has unmerged commits' }];
  expect(await huddle.list()).toMatchObject(expected);
  expect(await createWorktreeCommands(sandbox, `${directory}.worktrees/auth`).list()).toMatchObject(expected);
  const screen = await sandbox.attachClient([], { cwd: main.getPath() });
  screen.typeAfterPrefix('g');
  await screen.waitForText('feature.txt');
  main.runGit('merge', 'auth');
  expect((await huddle.clean()).auth).toMatchObject({ removed: true });
});

test('a branch that exists only on a remote is tracked, and several remotes must agree', async () => {
  const { sandbox, runGit, main, huddle, getWorktree } = createProject();
  const remoteCommit = runGit('rev-parse', 'HEAD');
  for (const remote of ['origin', 'fork']) {
    runGit('init', '--bare', sandbox.getPath(remote));
    runGit('remote', 'add', remote, sandbox.getPath(remote));
  }
  runGit('push', 'origin', 'main:fix/login', 'main:both');
  main.commitFile('later.txt');
  runGit('push', 'fork', 'main:both');

  for (let run = 0; run < 2; run++) {
    await huddle.up(['fix/login']);
    expect(getWorktree('fix+login').runGit('rev-parse', 'HEAD', '--abbrev-ref', '@{upstream}')).toBe(
      `${remoteCommit}\norigin/fix/login`,
    );
    await huddle.down();
  }
  expect((await huddle.tryUp(['both'])).stderr).toContain('differs between the remotes fork and origin');
  expect((await huddle.tryUp(['origin/both'])).stderr).toContain('write both to track it');
  runGit('config', 'checkout.defaultRemote', 'fork');
  await huddle.up(['both']);
  expect(runGit('rev-parse', '--abbrev-ref', 'both@{upstream}')).toBe('fork/both');
});

test("a failing hook leaves nothing behind, and hooks get the caller's environment", async () => {
  const project = createProject();
  const { sandbox, huddle, installHook } = project;
  await sandbox.startPanes('shell=cat');
  installHook('post-checkout', `env > ${sandbox.getPath('hook.env')}; echo "no licence" >&2; exit 1`);
  const { status, stderr } = await huddle.tryUp(['auth'], { env: { CALLER_VARIABLE: 'set' } });
  expect([status, stderr]).toEqual([1, expect.stringContaining('post-checkout hook failed: no licence')]);
  expectNoWorktree(project);
  expect(readText(sandbox.getPath('hook.env'))).toContain('CALLER_VARIABLE=set');
  expect(readText(sandbox.getPath('hook.env'))).not.toMatch(/GIT_(LITERAL_PATHSPECS|OPTIONAL_LOCKS)/);
  await huddle.down();
  installHook('post-checkout', 'true');
  await expectCompleteRetry(project);
});

test('a failing filter leaves nothing behind', async () => {
  const project = createProject({ '.gitattributes': 'a.txt filter=broken\n' });
  const { runGit, huddle } = project;
  runGit('config', 'filter.broken.required', 'true');
  runGit('config', 'filter.broken.clean', 'cat');
  runGit('config', 'filter.broken.smudge', 'echo no key >&2; false');
  expect((await huddle.tryUp(['auth'])).stderr).toMatch(/Cannot create the worktree auth.*no key/s);
  expectNoWorktree(project);
  runGit('config', 'filter.broken.smudge', 'cat');
  await expectCompleteRetry(project);
});

test('a retry completes a creation that a crash interrupted', async () => {
  const project = createProject();
  const { sandbox, huddle, installHook } = project;
  installHook(
    'post-checkout',
    `rm "$0"; touch ${sandbox.getPath('started')}; while [ -e ${sandbox.getPath('started')} ]; do sleep 0.05; done`,
  );
  const firstRun = huddle.tryUp(['auth'], { worktrees: SETUP });
  await waitUntil('the hook to start', () => existsSync(sandbox.getPath('started')));
  await sandbox.killServers();
  rmSync(sandbox.getPath('started'));
  await firstRun;
  await expectCompleteRetry(project);
});

test.each([
  ['an unknown program', ['auth'], 'no-such-program', 'no such program'],
  ['a missing script', ['auth'], './missing.sh', 'not an executable file'],
  ['another pane with an unusable branch', ['auth', 'main'], 'cat', 'is checked out in'],
])('refusing %s leaves no worktree or branch', async (_cause, branches, run, expectedError) => {
  const project = createProject();
  expect((await project.huddle.tryUp(branches, { run })).stderr).toContain(expectedError);
  expectNoWorktree(project);
});

test('git-crypt decrypts in a worktree, which can be reviewed and cleaned', async ({ skip }) => {
  skip(!which.sync('git-crypt', { path: '/usr/bin:/bin', nothrow: true }), 'needs git-crypt');
  const { sandbox, runGit, main, huddle, getWorktree } = createProject({
    '.gitattributes': 'secret filter=git-crypt diff=git-crypt\n',
  });
  runGit('crypt', 'init');
  main.commitFile('secret', 'password=hunter2\n');
  await huddle.up(['auth']);
  const auth = getWorktree('auth');
  expect(readText(auth.getPath('secret'))).toBe('password=hunter2\n');
  auth.commitFile('secret', 'password=hunter3\n');
  expect(runGit('cat-file', 'blob', 'auth:secret')).toContain('GITCRYPT');
  const screen = await sandbox.attachClient();
  screen.typeAfterPrefix('g');
  await screen.waitForText(/hunter2[\s\S]*hunter3/);
  runGit('merge', 'auth');
  expect((await huddle.clean()).auth).toMatchObject({ removed: true, kept: null });
  expect(existsSync(main.getPath('.git/git-crypt/keys/default'))).toBe(true);
});

test("a branch does not get another branch's worktree whose directory has its name", async () => {
  const { huddle, getWorktree } = createProject();
  getWorktree('auth').writeFile('mine.txt', 'mine');
  const [authPath, otherPath] = await huddle.up(['auth', 'auth-2']);
  expect(otherPath).not.toBe(authPath);
  expect(execFileSync('git', ['branch', '--show-current'], { cwd: otherPath, encoding: 'utf8' })).toBe(
    'auth-2\n',
  );
});

test("a file that has the name of the worktrees' directory is left alone", async () => {
  const { sandbox, huddle } = createProject();
  sandbox.writeFile('project.worktrees', 'mine');
  expect(await huddle.up(['auth'])).toEqual([sandbox.getPath('huddle/worktrees/project/auth')]);
});

test("a worktree's subdirectory uses the worktree's team file, or else the main tree's uncommitted one", async () => {
  const { sandbox, main, huddle, getWorktree } = createProject({ 'api/a.txt': 'a\n' });
  await huddle.up(['auth']);
  const checkTeam = () => sandbox.runHuddle(['check'], { cwd: getWorktree('auth').getPath('api') });
  sandbox.writeFile('project.worktrees/huddle.yaml', { panes: { outside: { run: 'cat' } } });
  main.writeFile('huddle.yaml', { panes: { shared: { run: 'cat' } } });
  expect((await checkTeam()).stdout).toContain('shared');
  getWorktree('auth').writeFile('huddle.yaml', { panes: { local: { run: 'cat' } } });
  expect((await checkTeam()).stdout).toContain('local');
});
