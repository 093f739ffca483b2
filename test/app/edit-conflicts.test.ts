import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';
import { createRepository, startTeam } from './support/repository';

/** A scripted agent that edits with its own tool, or stays working while the test simulates a shell command's edit. */
function createEditingAgent(sandbox, name, files) {
  const agent = sandbox.createScriptedAgent(name, [
    ...files.map((file) => ({ when: `Edit ${file}`, steps: [{ write: file, text: `${name}\n` }] })),
    ...[1, 2].map((runTurn) => ({
      when: `Shell ${runTurn}`,
      steps: [{ awaitFile: sandbox.getPath(`${name}-${runTurn}`) }],
    })),
  ]);
  async function runTurn(text, duringTurn = () => {}) {
    await sandbox.runHuddle(['send', `@${name} ${text}`, '--wait']);
    duringTurn();
    await sandbox.waitForPaneState(name, 'idle');
  }
  return {
    ...agent,
    editWithTool: (file) => runTurn(`Edit ${file}`),
    editWithShell: (number, duringTurn) =>
      runTurn(`Shell ${number}`, () => [duringTurn(), sandbox.writeFile(`${name}-${number}`)]),
  };
}

async function listMessagesToUser(sandbox) {
  return (await sandbox.runJson('messages')).filter(({ to }) => to === 'you').map(({ text }) => text);
}

test('in one tree, the user and both agents are notified of each collision once', async () => {
  const sandbox = createSandbox();
  const { runGit } = createRepository(sandbox, { 'a.txt': '', 'b.txt': '', 'c.txt': '' });
  const [ann, bob] = ['ann', 'bob'].map((name) =>
    createEditingAgent(sandbox, name, ['a.txt', 'b.txt', 'c.txt']),
  );
  await sandbox.startPanes(ann.paneArgument, bob.paneArgument);
  sandbox.writeFile('project/c.txt', "the human's\n");
  await ann.editWithTool('a.txt');
  await bob.editWithTool('a.txt');
  for (const agent of [ann, bob]) await agent.waitForInput('@ann and @bob both changed a.txt');
  await ann.editWithTool('a.txt');
  await bob.editWithTool('c.txt');

  await bob.editWithTool('b.txt');
  await ann.editWithShell(1, () => [
    sandbox.writeFile('project/b.txt', 'by sed\n'),
    runGit('commit', 'b.txt', '--message=b'),
  ]);
  await bob.waitForInput('both changed b.txt');
  expect(await listMessagesToUser(sandbox)).toEqual([
    'Collision: @ann and @bob both changed a.txt, in one folder.',
    'Collision: @bob and @ann both changed b.txt, in one folder.',
  ]);
});

test("across worktrees, a shell's edit collides too, and merged work does not", async () => {
  const sandbox = createSandbox();
  const { runGit, getWorktree } = createRepository(sandbox, { 'a.txt': '', 'b.txt': '' });
  const [ann, bob] = ['ann', 'bob'].map((name) => createEditingAgent(sandbox, name, ['a.txt', 'b.txt']));
  await startTeam(sandbox, {
    panes: { ann: { run: ann.command, worktree: true }, bob: { run: bob.command, worktree: true } },
  });
  await ann.editWithTool('a.txt');
  getWorktree('ann').runGit('commit', '--all', '--message=a');
  runGit('merge', 'ann');
  await bob.editWithShell(1, () => getWorktree('bob').runGit('merge', 'main'));
  await bob.editWithTool('a.txt');

  await ann.editWithTool('b.txt');
  await bob.editWithShell(2, () => getWorktree('bob').runGit('rm', 'b.txt'));
  for (const agent of [ann, bob]) await agent.waitForInput('both changed b.txt');
  expect(await listMessagesToUser(sandbox)).toEqual([
    'Collision: @ann and @bob both changed b.txt, in the trees ann and bob.',
  ]);
});

test('an edit to an owned file is refused through a hook, and reported afterwards without one', async () => {
  const sandbox = createSandbox();
  const { getWorktree } = createRepository(sandbox, { 'app/(auth)/a.txt': '', 'app/(auth)/open.md': '' });
  const files = ['a.txt', 'open.md', 'new.txt'];
  const [owner, bob] = ['owner', 'bob'].map((name) => createEditingAgent(sandbox, name, files));
  await startTeam(sandbox, {
    panes: {
      shell: { run: 'PS1="ready> " sh', ready: '^ready> $' },
      owner: { run: owner.command, cwd: 'app/(auth)', worktree: true, owns: ['./app/(auth)/', '!**/*.md'] },
      bob: { run: bob.command, cwd: 'app/(auth)', worktree: true },
    },
  });
  await bob.editWithTool('new.txt');
  await bob.editWithTool('open.md');
  await owner.editWithTool('a.txt');
  const listWriteRefusals = (agent) =>
    agent
      .readLogEntries()
      .filter((entry) => entry.write)
      .map(({ refusal }) => refusal);
  await waitUntil('the writes', () => listWriteRefusals(bob).length + listWriteRefusals(owner).length === 3);
  expect(listWriteRefusals(bob)).toEqual([expect.stringContaining('belongs to @owner'), undefined]);
  expect(listWriteRefusals(owner)).toEqual([undefined]);
  expect(existsSync(getWorktree('bob').getPath('app/(auth)/new.txt'))).toBe(false);

  await bob.editWithShell(1, () => getWorktree('bob').writeFile('app/(auth)/new.txt', 'anyway\n'));
  await bob.waitForInput('@bob changed app/(auth)/new.txt, which @owner owns');
  const screen = sandbox.openHuddle();
  await screen.waitForText('ready>');
  screen.type(`echo x > 'app/(auth)/typed.txt'${ENTER}`);
  await sandbox.waitForMessageState('@shell changed app/(auth)/typed.txt, which @owner owns', 'deferred');
  expect(await listMessagesToUser(sandbox)).toHaveLength(2);
});
