import { expect } from 'vitest';
import { waitUntil } from '../../support/wait-until';

/** Runs huddle's worktree commands in `directory`, which is relative to the sandbox. */
export function createWorktreeCommands(sandbox, directory = 'project') {
  const cwd = sandbox.getPath(directory);
  async function runJson(...args) {
    const { stdout, stderr } = await sandbox.runHuddle([...args, '--json'], { cwd });
    expect(stdout, stderr).not.toBe('');
    return JSON.parse(stdout);
  }
  const commands = {
    /** Runs `up` with one pane for each of `branches`, and resolves to the command's result. */
    tryUp(branches, { worktrees = undefined, run = 'cat', env = {} } = {}) {
      const panes = branches.map((worktree, index) => [`pane${index}`, { run, worktree, cwd }]);
      const file = sandbox.writeFile('team.yaml', { worktrees, panes: Object.fromEntries(panes) });
      return sandbox.runHuddle(['up', '--detach', '--team', file], { cwd, env });
    },
    /** Resolves to the panes' working directories, once they have started. */
    async up(branches, options = {}) {
      expect(await commands.tryUp(branches, options)).toMatchObject({ status: 0 });
      const panes = await waitUntil('the panes to start', async () => {
        const rows = await runJson('ls');
        return rows.every(({ state }) => state !== 'starting') && rows;
      });
      return panes.map((pane) => pane.cwd);
    },
    async down() {
      await sandbox.runHuddle(['down'], { cwd });
      await waitUntil('the server to exit', () => sandbox.listServers().length === 0);
    },
    list: () => runJson('worktrees'),
    /** Ends the panes, and resolves to the results of `worktrees clean` by branch. */
    async clean() {
      await commands.down();
      const results = await runJson('worktrees', 'clean');
      await commands.down();
      return Object.fromEntries(results.map((result) => [result.branch, result]));
    },
  };
  return commands;
}
