import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Helpers for the working tree at `directory`, which is relative to the sandbox. */
export function openWorkingTree(sandbox, directory) {
  const tree = {
    getPath: (file = '') => sandbox.getPath(directory, file),
    writeFile: (file, text, options = {}) => sandbox.writeFile(join(directory, file), text, options),
    runGit: (...args) =>
      execFileSync('git', args, {
        cwd: tree.getPath(),
        env: sandbox.env,
        encoding: 'utf8',
        stdio: 'pipe',
      }).trim(),
    commitFile(file, text = 'work\n') {
      tree.writeFile(file, text);
      tree.runGit('add', file);
      tree.runGit('commit', `--message=${file}`);
    },
  };
  return tree;
}

/** Makes the sandbox's project a git repository with `files` committed. */
export function createRepository(sandbox, files = { 'README.md': 'Hello.\n' }) {
  sandbox.writeFile(
    'home/.gitconfig',
    '[user]\nname = Test\nemail = test@example.invalid\n[protocol "file"]\nallow = always\n',
  );
  const main = openWorkingTree(sandbox, 'project');
  main.runGit('init', '--initial-branch=main');
  for (const [name, text] of Object.entries(files)) main.writeFile(name, text);
  main.runGit('add', '.');
  main.runGit('commit', '--message=Start');
  return {
    main,
    runGit: main.runGit,
    getWorktree: (name) => openWorkingTree(sandbox, `project.worktrees/${name}`),
  };
}

/** Starts a team from a file that git does not count as a change. */
export function startTeam(sandbox, team) {
  sandbox.writeFile('project/.git/info/exclude', 'huddle.yaml\n', { flag: 'a' });
  return sandbox.startPanes('--team', sandbox.writeFile('project/huddle.yaml', team));
}
