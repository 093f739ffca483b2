import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';
import { createRepository, startTeam } from './support/repository';

const readText = (path) => readFileSync(path, 'utf8');

test('a worktree is set up before its pane starts, and its messages name its commit', async () => {
  const sandbox = createSandbox();
  const { runGit, getWorktree } = createRepository(sandbox, {
    '.gitignore': '.env\nsecret\nbuilt\n',
    'api/a.ts': 'a\n',
  });
  sandbox.writeFile('project/.env', 'KEY=1');
  sandbox.writeFile('project/secret', 'stays');
  const dev = sandbox.createScriptedAgent('dev', [{ when: 'Report', steps: [{ say: '@lead It is in.' }] }]);
  const lead = sandbox.createScriptedAgent('lead');
  await startTeam(sandbox, {
    worktrees: {
      copy: ['.env'],
      setup: `echo installing; test -e ${sandbox.getPath('fixed')} && cat .env >> built`,
    },
    panes: { dev: { run: dev.command, worktree: 'auth', cwd: 'api' }, lead: { run: lead.command } },
  });
  await sandbox.waitForPaneText('dev', /installing\s+huddle: The set-up command ended with status 1/);
  expect(dev.readLogEntries()).toEqual([]);

  sandbox.writeFile('fixed');
  const screen = sandbox.openHuddle();
  await screen.waitForText('⎇ auth');
  screen.type(ENTER);
  const auth = getWorktree('auth');
  expect((await sandbox.waitForPaneState('dev', 'idle')).cwd).toBe(auth.getPath('api'));
  expect(readText(auth.getPath('built'))).toBe('KEY=1');
  expect(existsSync(auth.getPath('secret'))).toBe(false);
  expect(runGit('status', '--porcelain')).toBe('');

  auth.runGit('commit', '--allow-empty', '--message=Work');
  await sandbox.runHuddle(['send', '@dev Report']);
  expect(await lead.waitForInput('It is in.')).toContain(
    `branch auth, at commit ${runGit('rev-parse', 'auth').slice(0, 10)}`,
  );
});

test('a reused worktree keeps its work, and one without work is fast-forwarded', async () => {
  const sandbox = createSandbox();
  const { runGit, getWorktree } = createRepository(sandbox);
  const panes = { idle: { run: 'cat', worktree: true }, busy: { run: 'cat', worktree: 'feature/busy' } };
  await startTeam(sandbox, { panes });
  const busy = getWorktree('feature+busy');
  busy.runGit('commit', '--allow-empty', '--message=Work');
  await sandbox.runHuddle(['down']);
  runGit('commit', '--allow-empty', '--message=Later');
  await startTeam(sandbox, { panes });
  expect([getWorktree('idle'), busy].map((tree) => tree.runGit('log', '-1', '--format=%s'))).toEqual([
    'Later',
    'Work',
  ]);

  const file = sandbox.writeFile('project/main.yaml', { panes: { third: { run: 'cat', worktree: 'main' } } });
  expect((await sandbox.runHuddle(['up', '--team', file])).stderr).toContain(
    'The branch main is checked out in',
  );
});

test('the changes view sends a comment, merges what it showed, and delegates a conflict', async () => {
  const sandbox = createSandbox();
  const { runGit, getWorktree } = createRepository(sandbox, { 'a.txt': 'one\ntwo\n', 'mine.txt': 'mine\n' });
  const [ann, bob] = [sandbox.createScriptedAgent('ann'), sandbox.createScriptedAgent('bob')];
  await startTeam(sandbox, {
    panes: { ann: { run: ann.command, worktree: true }, bob: { run: bob.command, worktree: true } },
  });
  getWorktree('ann').writeFile('a.txt', 'one\nANN\n');
  getWorktree('ann').runGit('commit', '--all', '--message=Ann');
  getWorktree('ann').writeFile('new $(file).txt', 'fresh\n');
  getWorktree('bob').writeFile('a.txt', 'one\nBOB\n');
  sandbox.writeFile('project/mine.txt', 'my draft\n');

  const screen = sandbox.openHuddle([], { cols: 80, rows: 24 });
  await screen.waitForText('⎇ ann');
  screen.typeAfterPrefix('g');
  await screen.waitForText(/\[ann @ann\][\s\S]*M a.txt[\s\S]*\? new \$\(file\).txt[\s\S]*2 \+ANN/);
  screen.type(`${ENTER}jjjcWhy capitals?${ENTER}`);
  expect(await ann.waitForInput('Why capitals?')).toMatch(
    /^\[via huddle\] About .*\/ann\/a.txt, line 2, which reads "ANN"/,
  );

  screen.type(`${ESCAPE}m`);
  await screen.waitForText('Merge ann into main? That changes 2 files');
  getWorktree('ann').writeFile('late.txt', 'unseen\n');
  screen.type('y');
  await screen.waitForText('changed while you looked');
  screen.type('m');
  await screen.waitForText('That changes 3 files');
  screen.type('y');
  await screen.waitForText('No changes.');
  expect(readText(sandbox.getPath('project/a.txt'))).toBe('one\nANN\n');
  expect(runGit('status', '--porcelain')).toBe('M mine.txt');
  expect(getWorktree('ann').runGit('status', '--porcelain')).toBe('');

  const getTreeStates = () =>
    [runGit, getWorktree('bob').runGit].flatMap((runGit) => [
      runGit('rev-parse', 'HEAD'),
      runGit('diff'),
      runGit('status'),
    ]);
  const statesBefore = getTreeStates();
  screen.type('\t');
  await screen.waitForText('+BOB');
  screen.type('m');
  await screen.waitForText('bob conflicts with main in a.txt');
  screen.type(`yh${ENTER}`);
  await bob.waitForInput('merge main into bob');
  expect(getTreeStates()).toEqual(statesBefore);

  // A merge does not overwrite the user's uncommitted changes.
  getWorktree('bob').runGit('checkout', 'a.txt');
  getWorktree('bob').writeFile('mine.txt', 'theirs\n');
  const statesBeforeRefusal = getTreeStates();
  screen.type('m');
  await screen.waitForText('Merge bob into main?');
  screen.type('y');
  await screen.waitForText('git merge: Your local changes');
  expect(getTreeStates()).toEqual(statesBeforeRefusal);

  // A conflicting stash leaves conflict markers, but no merge in progress.
  getWorktree('bob').runGit('stash');
  getWorktree('bob').writeFile('mine.txt', 'second thoughts\n');
  getWorktree('bob').runGit('commit', '--all', '--message=Bob');
  expect(() => getWorktree('bob').runGit('stash', 'pop')).toThrow();
  screen.type('m');
  await screen.waitForText('unresolved conflicts in mine.txt');
});

test('no way of closing or cleaning up loses work', async () => {
  const sandbox = createSandbox();
  const { runGit, main, getWorktree } = createRepository(sandbox, {
    '.gitignore': '.env\ndeps\n',
    'a.txt': 'a\n',
  });
  sandbox.writeFile('project/.env', 'KEY=1');
  runGit('config', 'status.showUntrackedFiles', 'no');
  runGit('branch', 'theirs');
  function squashMerge(name) {
    runGit('merge', '--squash', name);
    runGit('commit', `--message=${name}`);
  }
  const keptCases = {
    edited: ['uncommitted', (tree) => tree.writeFile('a.txt', 'work\n')],
    staged: ['uncommitted', (tree) => [tree.writeFile('b.txt', 'work\n'), tree.runGit('add', 'b.txt')]],
    untracked: ['untracked', (tree) => tree.writeFile('deep/b.txt', 'work\n')],
    hidden: [
      'overlook',
      (tree) => [tree.runGit('update-index', '--assume-unchanged', 'a.txt'), tree.writeFile('a.txt', 'x')],
    ],
    unmerged: ['unmerged', (tree) => tree.commitFile('c.txt')],
    detached: ['unmerged', (tree) => [tree.runGit('checkout', '--detach'), tree.commitFile('d.txt')]],
    reverted: ['unmerged', (tree) => [tree.commitFile('e.txt'), tree.runGit('revert', '--no-edit', 'HEAD')]],
    continued: [
      'unmerged',
      (tree) => [tree.commitFile('f.txt'), squashMerge('continued'), tree.commitFile('f.txt', ' work\n')],
    ],
    nested: [
      'another repository',
      (tree) => [
        tree.runGit('init', 'inner'),
        tree.runGit('-C', 'inner', 'commit', '--allow-empty', '--message=Work'),
        tree.runGit('add', 'inner'),
        tree.runGit('commit', '--message=inner'),
        runGit('merge', '--no-edit', 'nested'),
      ],
    ],
    hollow: [
      'files in the submodule lib',
      (tree) => [
        tree.runGit('update-index', '--add', '--cacheinfo', `160000,${runGit('rev-parse', 'HEAD')},lib`),
        tree.runGit('commit', '--message=lib'),
        runGit('merge', '--no-edit', 'hollow'),
        tree.writeFile('lib/new.c', 'work\n'),
      ],
    ],
    locked: ['locked', (tree) => runGit('worktree', 'lock', tree.getPath())],
  };
  const removedCases = {
    unused: () => {},
    theirs: () => {},
    merged: (tree) => [tree.commitFile('g.txt'), runGit('merge', '--no-edit', 'merged')],
    squashed: (tree) => [tree.commitFile('h.txt'), tree.commitFile('i.txt'), squashMerge('squashed')],
    rewritten(tree) {
      tree.commitFile('j.txt');
      squashMerge('rewritten');
      main.commitFile('j.txt', 'later\n');
    },
    ignored: (tree) => tree.writeFile('.env', 'KEY=work'),
  };
  const names = [...Object.keys(keptCases), ...Object.keys(removedCases)];
  const panes = Object.fromEntries(names.map((name) => [name, { run: 'cat', worktree: true }]));
  await startTeam(sandbox, { worktrees: { copy: ['.env'], setup: 'touch deps; sleep 0.05' }, panes });
  for (const [name, [, applyChange]] of Object.entries(keptCases)) applyChange(getWorktree(name));
  for (const [name, applyChange] of Object.entries(removedCases)) applyChange(getWorktree(name));
  const getKeptStates = () =>
    Object.keys(keptCases).map((name) =>
      getWorktree(name).runGit('status', '-uall', '--porcelain=2', '--branch'),
    );
  const statesBefore = getKeptStates();

  expect(await sandbox.runHuddle(['worktrees', 'clean', 'unused'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('in use by @unused'),
  });
  const screen = sandbox.openHuddle();
  await screen.waitForText('edited');
  screen.typeAfterPrefix('x');
  await screen.waitForText('Close @edited?');
  screen.type('y');
  await sandbox.waitForRows('ls', (open) => open.length < names.length);
  await sandbox.runHuddle(['down']);
  await waitUntil('the server to end', () => sandbox.listServers().length === 0);
  expect(readdirSync(getWorktree('').getPath())).toHaveLength(names.length);

  const results = Object.fromEntries(
    (await sandbox.runJson('worktrees', 'clean')).map((result) => [result.branch, result]),
  );
  for (const [name, [reason]] of Object.entries(keptCases))
    expect(results[name].reason, name).toContain(reason);
  expect(getKeptStates()).toEqual(statesBefore);
  for (const name of Object.keys(removedCases))
    expect([name, results[name].reason, existsSync(getWorktree(name).getPath())]).toEqual([
      name,
      null,
      false,
    ]);
  expect(runGit('branch', '--list', ...Object.keys(removedCases))).toBe('theirs');
  expect(results.unused.kept).toBe(null);
  expect(readdirSync(results.ignored.kept)).toEqual(['.env']);
  expect(readText(join(results.ignored.kept, '.env'))).toBe('KEY=work');
});
