// Usage: node worktree-driver.js OPERATION BRANCH [CRASH_INDEX], in a project.
// Runs one operation of the worktree service, and kills itself before its side effect number CRASH_INDEX.
import childProcess from 'node:child_process';
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { WorktreeService } from '../../src/features/worktrees/worktree-service';
import { UserError } from '../../src/lib/errors';
import { requireTree } from '../../src/lib/git/working-tree';

const [operation, branch, crashIndex] = process.argv.slice(2);

let effectCount = 0;
for (const [owner, names] of [
  [childProcess, ['spawn']],
  [fs, ['renameSync']],
  [fs.promises, ['rename', 'rm', 'unlink']],
]) {
  for (const name of names) {
    const original = owner[name];
    owner[name] = (...args) => {
      if (String(effectCount++) === crashIndex) process.kill(process.pid, 'SIGKILL');
      return original(...args);
    };
  }
}

const cwd = process.cwd();
const paneRegistry = Object.assign(new EventEmitter(), { all: [] });
const service = new WorktreeService({ rootDirectory: cwd, fallbackDirectory: '' }, paneRegistry, {
  sendNotice() {},
});

const OPERATIONS = {
  async open() {
    const spec = { name: 'pane', run: 'cat', cwd, worktree: { name: branch } };
    return (await service.provisionWorktree(spec, process.env, new AsyncDisposableStack())).cwd;
  },
  async merge() {
    const report = (await service.listTreeReports()).find((candidate) => candidate.branch === branch);
    if (!report) return;
    const tree = requireTree(report.path);
    await service.mergeWorktree(tree, await service.planMerge(tree), process.env);
  },
  clean: () => service.cleanWorktrees(undefined),
};

OPERATIONS[operation]().then(
  (result) => console.log(JSON.stringify({ result })),
  (error) => {
    if (!(error instanceof UserError)) throw error;
    console.log(JSON.stringify({ error: error.message }));
  },
);
