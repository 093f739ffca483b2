import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { encodeClick, findTextPosition } from './support/mouse-events';
import { createRepository, startTeam } from './support/repository';

const [FOCUS_OUT, FOCUS_IN] = ['\x1b[O', '\x1b[I'];

async function attachToShellPane(sandbox) {
  await sandbox.startPanes('shell=sh');
  const screen = sandbox.openHuddle();
  await screen.waitForText('1 shell');
  return screen;
}

test('the inbox marks no message as read while the window has no focus', async () => {
  const sandbox = createSandbox();
  const screen = await attachToShellPane(sandbox);
  screen.typeAfterPrefix(`i${FOCUS_OUT}`);
  await screen.waitForText('No messages yet');
  await sandbox.runHuddle(['send', '@you while-away']);
  await screen.waitForText('m1 from script to @you');
  expect(await sandbox.runJson('messages')).toMatchObject([{ state: 'deferred', reason: 'unread' }]);
  screen.type(FOCUS_IN);
  await screen.waitForText('delivered: you read it in the inbox');
  await screen.waitForText(/❯ ✓ delivered/);
});

test('the inbox keeps its selected message when a state change removes it from the filter', async () => {
  const sandbox = createSandbox();
  const screen = await attachToShellPane(sandbox);
  await sandbox.startPanes('other=sh');
  await sandbox.runHuddle(['send', '@shell first']);
  await sandbox.runHuddle(['send', '@other second']);
  screen.typeAfterPrefix(`:inbox.deferred${ENTER}`);
  await screen.waitForText('m2 from script to @other');
  process.kill((await sandbox.runJson('ls'))[1].pid, 'SIGKILL');
  await screen.waitForText(/❯ ✕ undelivered m2[\s\S]*deferred +m1/);
  screen.type('rj');
  await screen.waitForText(/m1 from script to @shell[\s\S]*r release/);
});

test('the empty queue names a pane that is blocked on its own dialog, and focuses it', async () => {
  const sandbox = createSandbox();
  const screen = await attachToShellPane(sandbox);
  screen.typeAfterPrefix('a');
  await screen.waitForText('Nothing needs you.');
  await sandbox.startPanes(
    `asker=${sandbox.installScript('asker', `printf '\\033]7501;state=blocked\\007'; exec cat`)}`,
  );
  await screen.waitForText('At a dialog: @asker.');
  screen.type('p');
  await screen.waitForText('┏ 2 asker');
});

test('a click outside a list selects nothing, and a click on an item selects it', async () => {
  const screen = await attachToShellPane(createSandbox());
  screen.typeAfterPrefix(':');
  await screen.waitForText('Open the inbox');
  screen.type(`${encodeClick({ ...findTextPosition(screen, 'Open the inbox'), col: 2 })}show the k`);
  await screen.waitForText('> show the k');
  await screen.waitForText('❯ Show the keys');
  screen.type(encodeClick(findTextPosition(screen, 'Show the keys')));
  await screen.waitForText('Keys: press');
});

test('a pane that is slow to open closes no other dialog', async () => {
  const sandbox = createSandbox();
  createRepository(sandbox);
  const hook = `#!/bin/sh\nuntil test -e ${sandbox.getPath('go')}; do sleep 0.05; done\n`;
  sandbox.writeFile('project/.git/hooks/post-checkout', hook, { mode: 0o755 });
  const screen = await attachToShellPane(sandbox);
  screen.typeAfterPrefix('c');
  await screen.waitForText('Another command');
  screen.type(`j${ENTER}slow\t\t\t\tbranch${ENTER}`);
  screen.typeAfterPrefix('m@shell still');
  await screen.waitForText('@shell still');
  sandbox.writeFile('go');
  await screen.waitForText('┏ 2 slow');
  screen.type(' writing');
  await screen.waitForText('@shell still writing');
});

test('the claims view keeps a valid selection when the list shrinks, and the palette requests the sign-off', async () => {
  const sandbox = createSandbox();
  sandbox.writeFile('project/notes.md', 'The room is approved.');
  sandbox.writeFile('project/report.md', 'We have a room.');
  const screen = await attachToShellPane(sandbox);
  const startClaims = (...args) =>
    sandbox.runHuddle(['claims', 'start', 'notes.md', '--final', 'report.md', ...args]);
  await startClaims('--claim', 'First.', '--claim', 'Second.');
  screen.typeAfterPrefix('vj');
  await screen.waitForText(/❯ c2 .*Second/);
  await startClaims('--new', '--claim', 'Only.');
  await screen.waitForText(/❯ c1 .*Only/);

  screen.type(`scI saw it${ENTER}${ESCAPE}`);
  screen.typeAfterPrefix(`:claims.sign-off${ENTER}`);
  await screen.waitForText(/sign-off · report.md[\s\S]*y approve/);
});

test('an unparsable source list stays in its prompt, with a suggested fix', async () => {
  const screen = await attachToShellPane(createSandbox());
  screen.typeAfterPrefix(`vnnotes\${.md${ENTER}`);
  await screen.waitForText(/Put a name with a \$ in single quotes[\s\S]*Source files and folders notes/);
});

test('a click is not handled as an arrow key, and a comment quotes a line of its own file only', async () => {
  const sandbox = createSandbox();
  createRepository(sandbox);
  sandbox.writeFile('project/a.txt', 'from-a\n');
  sandbox.writeFile('project/b.txt', 'from-b\n');
  const agent = sandbox.createScriptedAgent('agent');
  await sandbox.startPanes(agent.paneArgument);
  const screen = sandbox.openHuddle();
  await screen.waitForText('1 agent');
  screen.typeAfterPrefix('g');
  await screen.waitForText('+from-a');
  screen.type(`${ENTER}${encodeClick(findTextPosition(screen, '+from-a'))}jcfirst${ENTER}`);
  expect(await agent.waitForInput('first')).toContain('a.txt, line 1, which reads "from-a"');

  screen.type(`${ESCAPE}j${ENTER}jcsecond${ENTER}`);
  expect(await agent.waitForInput('second')).toMatch(/b\.txt(?!.*from-a)/);
});

test('a large change is listed at once, and then counted', async () => {
  const sandbox = createSandbox();
  const names = Array.from({ length: 600 }, (_, index) => `file${1000 + index}`);
  createRepository(sandbox, Object.fromEntries(names.map((name) => [name, 'old\n'])));
  for (const name of names) sandbox.writeFile(`project/${name}`, name === 'file1001' ? 'old\n' : 'new\n');
  const screen = await attachToShellPane(sandbox);
  screen.typeAfterPrefix('g');
  await screen.waitForText(/599 files uncommitted[\s\S]*file1000 +\+1 -1 .*\n.*file1002[\s\S]*\+new/);
});

test('the palette cleans up the worktrees, and reports those it keeps', async () => {
  const sandbox = createSandbox();
  const { getWorktree } = createRepository(sandbox);
  const pane = { run: 'cat', worktree: true };
  await startTeam(sandbox, { panes: { done: pane, busy: pane } });
  const screen = sandbox.openHuddle();
  await screen.waitForText('1 done');
  screen.typeAfterPrefix('xy');
  await screen.waitForText('1 busy');
  screen.typeAfterPrefix(`:worktree.clean${ENTER}`);
  await screen.waitForText(/busy stays: it is in use by @busy.* Removed the worktree done/);
  expect(['done', 'busy'].map((name) => existsSync(getWorktree(name).getPath()))).toEqual([false, true]);
});

test.each([
  ["task's title", 'tn', ['task', 'list']],
  ["task's result", 'td', ['task', 'show', 't1']],
  ['claim', 'va', ['claims']],
  ["claim's reason", 'vsc', ['claims', 'export']],
])('a half-typed %s survives a detach', async (_title, keys, readArgs) => {
  const sandbox = createSandbox();
  sandbox.writeFile('project/notes.md', 'The room is approved.');
  const screen = await attachToShellPane(sandbox);
  await sandbox.runHuddle(['task', 'add', 'Schema']);
  await sandbox.runHuddle(['claims', 'start', 'notes.md', '--final', 'report.md', '--claim', 'First.']);
  screen.typeAfterPrefix(`${keys}Half of`);
  await screen.waitForText('Half of');
  screen.typeAfterPrefix('d');
  await screen.exited;

  const nextScreen = await sandbox.attachClient();
  nextScreen.typeAfterPrefix(`${keys} the text${ENTER}`);
  await expect
    .poll(async () => JSON.stringify(await sandbox.runJson(...readArgs)))
    .toContain('Half of the text');
});
