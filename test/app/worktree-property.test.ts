import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { buildSync } from 'esbuild';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT, Sandbox } from '../support/sandbox';
import { createRepository, openWorkingTree } from './support/repository';

const SEED = Number(process.env.WORKTREE_SEED ?? 1);
const RUN_COUNT = Number(process.env.WORKTREE_RUNS ?? 6);

/** Each writes `token` in `tree`, and none overwrites an earlier token. */
const WRITES = {
  edit: (tree, token) => tree.writeFile('tracked.txt', `${token}\n`, { flag: 'a' }),
  create: (tree, token) => tree.writeFile(`src/${token}`, token),
  ignore: (tree, token) => tree.writeFile(`data/${token}`, token),
  commit(tree, token) {
    tree.writeFile(token, token);
    tree.runGit('add', token);
    tree.runGit('commit', '--message=Work');
  },
  stageAndDelete(tree, token) {
    tree.writeFile(token, token);
    tree.runGit('add', token);
    rmSync(tree.getPath(token));
  },
  moveIgnored(tree, token, main) {
    main.writeFile(`${token}.d/file`, token);
    renameSync(main.getPath(`${token}.d`), tree.getPath(`${token}.d`));
  },
  copyIntoDependencies: (tree, token) => tree.writeFile(`node_modules/${token}`, token),
  stash(tree, token) {
    tree.writeFile(token, token);
    tree.runGit('stash', '--include-untracked', '--', token);
  },
  commitDetached(tree, token) {
    tree.runGit('checkout', '--detach');
    WRITES.commit(tree, token);
    tree.runGit('checkout', '-');
  },
  nestRepository(tree, token) {
    tree.runGit('init', `${token}.d`);
    tree.writeFile(`${token}.d/file`, token);
  },
};

const branch = fc.constantFrom('one', 'one', 'two');
const crashIndex = fc.option(fc.noBias(fc.nat(60)), { freq: 2 });
const step = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      kind: fc.constant('write'),
      branch,
      write: fc.constantFrom(...Object.keys(WRITES)),
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({ kind: fc.constant('open'), branch, crashIndex: fc.noBias(fc.nat(20)) }),
  },
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('merge'), branch, crashIndex }) },
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('clean'), branch, crashIndex }) },
  {
    weight: 3,
    arbitrary: fc.record({ kind: fc.constantFrom('rename', 'copy', 'switch', 'toggleDetached') }),
  },
);

/** The content of every file in `directories`, and of every object that a ref, a reflog or an index reaches. */
function readReachableContent(sandbox, project) {
  const directories = readdirSync(sandbox.rootDirectory).filter(
    (name) => name === project || name.endsWith('.worktrees'),
  );
  const script = `grep -rh --exclude-dir=.git token ${directories.join(' ')}
    cd ${project} && git rev-list --all --reflog --indexed-objects --objects --no-object-names | git cat-file --batch`;
  return execFileSync('sh', ['-c', script], {
    cwd: sandbox.rootDirectory,
    env: sandbox.env,
    encoding: 'latin1',
  });
}

function runScenario(sandbox, driverPath, steps, hasHooks) {
  const { main } = createRepository(sandbox, {
    '.gitignore': 'data\nnode_modules\n*.d\n',
    'tracked.txt': '',
  });
  if (hasHooks) main.writeFile('.git/hooks/commit-msg', '#!/bin/sh\n', { mode: 0o755 });
  /** The first is the current one. */
  const projects = [{ name: 'project', tokens: [] }];

  function runOperation(...args) {
    const options = { cwd: sandbox.getPath(projects[0].name), env: sandbox.env, encoding: 'utf8' };
    const { stdout, stderr, signal } = spawnSync(
      process.execPath,
      [driverPath, ...args.map(String)],
      options,
    );
    expect(stderr).toBe('');
    return signal ? {} : JSON.parse(stdout);
  }

  /** Returns undefined only for the documented refusal of a worktree whose owner is ambiguous. */
  function openWorktree(name) {
    const { result, error } = runOperation('open', name);
    if (projects.length > 1 && error?.includes('no longer links to this repository')) return undefined;
    expect(error).toBeUndefined();
    const tree = openWorkingTree(sandbox, relative(sandbox.rootDirectory, result));
    expect(tree.runGit('rev-parse', '--git-common-dir')).toBe(sandbox.getPath(projects[0].name, '.git'));
    return tree;
  }

  /** Consecutive writes share a tree, since each operation costs a process. */
  const openTrees = new Map();
  for (const [index, { kind, ...args }] of steps.entries()) {
    const [project] = projects;
    const mainTree = openWorkingTree(sandbox, project.name);
    const newName = `project${index}`;
    if (kind !== 'write') openTrees.clear();
    if (kind === 'write') {
      const tree = openTrees.getOrInsertComputed(args.branch, openWorktree);
      const token = `token-${index}-end`;
      if (!tree) continue;
      WRITES[args.write](tree, token, mainTree);
      project.tokens.push(token);
    } else if (kind === 'rename') {
      renameSync(mainTree.getPath(), sandbox.getPath(newName));
      project.name = newName;
    } else if (kind === 'copy') {
      execFileSync('cp', ['-a', mainTree.getPath(), sandbox.getPath(newName)]);
      projects.unshift({ name: newName, tokens: [] });
    } else if (kind === 'switch') projects.push(projects.shift());
    else if (kind === 'toggleDetached') {
      const target = mainTree.runGit('branch', '--show-current') ? ['--detach', 'one'] : ['main'];
      spawnSync('git', ['checkout', ...target], { cwd: mainTree.getPath(), env: sandbox.env });
    } else {
      runOperation(kind, args.branch, args.crashIndex);
      for (const { name, tokens } of projects) {
        const content = readReachableContent(sandbox, name);
        expect(
          tokens.filter((token) => !content.includes(token)),
          `lost from ${name} at step ${index}`,
        ).toEqual([]);
      }
    }
  }
  for (const name of ['one', 'two']) {
    const tree = openWorktree(name);
    if (tree) expect(existsSync(tree.getPath('.gitignore')), `${name} is checked out`).toBe(true);
  }
}

test('no sequence of writes, renames, copies, merges, cleanups and crashes loses a byte', {
  timeout: RUN_COUNT * 60_000,
}, async () => {
  const buildDirectory = mkdtempSync(join(tmpdir(), 'huddle-driver-'));
  onTestFinished(() => rmSync(buildDirectory, { recursive: true }));
  const driverPath = join(buildDirectory, 'driver.cjs');
  buildSync({
    entryPoints: [join(ROOT, 'test/app/worktree-driver.ts')],
    bundle: true,
    platform: 'node',
    outfile: driverPath,
  });
  const steps = fc.array(step, { minLength: 14, maxLength: 14 });
  await fc.assert(
    fc.asyncProperty(steps, fc.boolean(), async (scenario, hasHooks) => {
      const sandbox = new Sandbox();
      try {
        runScenario(sandbox, driverPath, scenario, hasHooks);
      } finally {
        await sandbox.dispose();
      }
    }),
    { seed: SEED, numRuns: RUN_COUNT, unbiased: true, endOnFailure: true },
  );
});
