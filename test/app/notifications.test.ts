import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';

const [UP, DOWN] = ['\x1b[A', '\x1b[B'];
const PERMISSION = {
  kind: 'permission',
  title: 'Run it',
  text: 'ls',
  format: 'text',
  choices: [{ id: 'yes', label: 'Yes' }],
};

const listNotifications = (screen) =>
  [...screen.output.matchAll(/\x1b\]9;(.*?)\x1b\\/g)].map(([, text]) => text);

test('the composer completes names, recalls sent messages, uses the editor and keeps the draft', async () => {
  const sandbox = createSandbox();
  const [builder, bugs] = [sandbox.createScriptedAgent('builder'), sandbox.createScriptedAgent('bugs')];
  await sandbox.startPanes(builder.paneArgument, bugs.paneArgument);
  const editor = sandbox.installScript('edit', String.raw`printf '\nfrom the editor\n' >> "$1"`);
  const screen = sandbox.openHuddle([], { env: { EDITOR: editor } });
  await screen.waitForText('2 bugs');
  screen.typeAfterPrefix('mbu\t\t@b\tfirst\x1b\rsecond\x07');
  await screen.waitForText(/@bugs @builder first +│.*\n.*│ second +│.*\n.*│ from the editor/);
  screen.type(ENTER);
  for (const agent of [builder, bugs]) await agent.waitForInput('first\nsecond\nfrom the editor');

  screen.typeAfterPrefix(`m@bugs unsent${UP}`);
  await screen.waitForText('│ @bugs @builder first');
  screen.type(DOWN);
  await screen.waitForText('│ @bugs unsent');
  screen.type(`${UP}${ESCAPE}`);
  await screen.waitForTextToDisappear('sent as your own words');
  screen.typeAfterPrefix('m');
  await screen.waitForText('│ @bugs unsent');
});

test('activity in an unfocused pane is marked and notified once, and one key focuses that pane', async () => {
  const sandbox = createSandbox();
  const asker = sandbox.createScriptedAgent('asker', [{ when: '', steps: [{ ask: PERMISSION }] }]);
  const worker = sandbox.createScriptedAgent('worker', [{ when: '', steps: [{ say: 'Done.' }] }]);
  await sandbox.startPanes('shell=sh', worker.paneArgument, asker.paneArgument);
  const screen = sandbox.openHuddle();
  await screen.waitForText('3 asker');
  await sandbox.runHuddle(['send', '@worker go']);
  await screen.waitForText(/2 worker .*★ finished/);
  await sandbox.runHuddle(['send', '@asker go']);
  await screen.waitForText('1 needs you');

  screen.typeAfterPrefix('j');
  await screen.waitForText('┏ 3 asker');
  screen.typeAfterPrefix('j');
  await screen.waitForText('┏ 2 worker');
  await screen.waitForTextToDisappear('★');
  await expect
    .poll(() => listNotifications(screen))
    .toEqual(['project: @worker finished', 'project: @asker needs you']);

  // The focused pane also counts as unfocused while the terminal window has no focus.
  screen.type('\x1b[O');
  await sandbox.runHuddle(['send', '@worker again']);
  await screen.waitForText(/2 worker .*★ finished/);
  screen.type('\x1b[I');
  await screen.waitForTextToDisappear('★');
});

test('one key switches to the workspace that has a pending request', async () => {
  const sandbox = createSandbox();
  const asker = sandbox.createScriptedAgent('asker', [{ when: '', steps: [{ ask: PERMISSION }] }]);
  const cwd = sandbox.getPath('billing');
  sandbox.writeFile('billing/file');
  await sandbox.runHuddle(['up', '--detach', asker.paneArgument], { cwd });
  const screen = sandbox.openHuddle(['up', 'shell=sh']);
  await screen.waitForText('1 shell');
  await sandbox.runHuddle(['send', '@asker go'], { cwd });
  await screen.waitForText('1 in other workspaces');
  screen.typeAfterPrefix('w');
  await screen.waitForText(/billing .*1 needs you/);
  screen.type(ENTER);
  await screen.waitForText('┏ 1 asker');
  await screen.waitForStatusBar(/1 needs you.*billing/);

  screen.typeAfterPrefix(`w../nowhere${ENTER}`);
  await screen.waitForText('There is no folder');
  screen.typeAfterPrefix(`w../project${ENTER}`);
  await screen.waitForText('┏ 1 shell');
  await sandbox.runHuddle(['down'], { cwd });
  await screen.waitForStatusBar(/^(?!.*other workspaces).*undelivered/);
});
