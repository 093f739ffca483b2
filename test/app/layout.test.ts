import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { encodeClick, encodeDrag, encodeWheelUp, findTextPosition } from './support/mouse-events';

const waitForFocus = (screen, name) => screen.waitForText(new RegExp(`┏ \\d+ ${name} `));

test('keys split, resize, swap, zoom, rename and change the layout', async () => {
  const sandbox = createSandbox();
  const screen = sandbox.openHuddle(['up', 'one=sh', 'two=sh']);
  await waitForFocus(screen, 'one');
  screen.typeAfterPrefix('\x1b[1;2C\x1b[1;2C');
  await screen.waitForText(/^.{108}╭ 2 two/);
  screen.type(`stty size${ENTER}`);
  await screen.waitForText('47 106');

  screen.typeAfterPrefix('}');
  await screen.waitForText(/^╭ 2 two.*┏ 1 one/);
  screen.typeAfterPrefix('-');
  await waitForFocus(screen, 'shell');
  await expect
    .poll(() => findTextPosition(screen, '┏ 3 shell').col - findTextPosition(screen, '╭ 1 one').col)
    .toBe(0);

  screen.typeAfterPrefix(`,two${ENTER}`);
  await screen.waitForText('"two" is taken');
  screen.type(`\x15third${ENTER}`);
  await waitForFocus(screen, 'third');
  expect((await sandbox.runJson('ls')).map(({ name }) => name)).toEqual(['one', 'two', 'third']);

  screen.typeAfterPrefix('z');
  await screen.waitForTextToDisappear(' 2 two ');
  screen.typeAfterPrefix(';');
  await screen.waitForText(/┏ 1 one .*zoomed/);
  screen.typeAfterPrefix(`:layout columns${ENTER}`);
  await screen.waitForText(/^╭ 2 two.*┏ 1 one.*╭ 3 third/);
  screen.typeAfterPrefix(' ');
  await screen.waitForText('Layout: rows');
  screen.typeAfterPrefix('n');
  await waitForFocus(screen, 'two');
});

test('the mouse focuses, drags a border, opens a count, and reaches a program that enables mouse reporting', async () => {
  const sandbox = createSandbox();
  const listener = String.raw`listener=printf '\033[?1002;1006;1004hready\n'; stty -icanon -echo; cat -v`;
  const screen = sandbox.openHuddle(['up', 'one=sh', listener]);
  await screen.waitForText('ready');
  screen.type(encodeClick({ col: 110, row: 5 }));
  await waitForFocus(screen, 'listener');
  screen.type(
    encodeClick({ col: 111, row: 6 }) + encodeWheelUp({ col: 101, row: 1 }) + encodeClick({ col: 5, row: 5 }),
  );
  await screen.waitForText('│^[[I^[[<0;11;6M^[[<0;11;6m^[[<64;1;1M^[[O');

  screen.type(encodeDrag({ col: 100, row: 10 }, { col: 70, row: 10 }));
  await screen.waitForText(/^.{70}╭ 2 listener/);

  await sandbox.runHuddle(['send', '@nobody hello there']);
  await screen.waitForText('1 undelivered');
  screen.type(encodeClick(findTextPosition(screen, '1 undelivered')));
  await screen.waitForText(/Inbox ─+ undelivered[\s\S]*hello there/);
  screen.type(ESCAPE);
  await screen.waitForTextToDisappear('Inbox');
});

test('an agent in a short tile keeps a usable terminal height, and the tile shows its latest rows', async () => {
  const sandbox = createSandbox();
  const agent = sandbox.createScriptedAgent('agent', [{ when: '', steps: [{ say: 'My answer.' }] }]);
  await sandbox.startPanes('one=cat', agent.paneArgument, 'three=cat', 'four=cat');
  const screen = sandbox.openHuddle([], { cols: 80, rows: 24 });
  await screen.waitForText('2 agent');
  await screen.sendFromComposer('@agent hello');
  await screen.waitForText(/│● My answer.*\n.*\n.*│❯ Type here/);
  await sandbox.waitForPaneText('agent', /^(.*\n){23}❯/);
});

test('all 32 panes are visible at 80x24, and each can be focused by a click or by name', async () => {
  const sandbox = createSandbox();
  const names = Array.from({ length: 32 }, (_, index) => `p${index + 1}x`);
  await sandbox.startPanes(...names.map((name) => `${name}=cat`));
  const screen = sandbox.openHuddle([], { cols: 80, rows: 24 });
  for (const name of names) await screen.waitForText(name);
  screen.type(encodeClick(findTextPosition(screen, 'p23x')));
  await waitForFocus(screen, 'p23x');
  screen.typeAfterPrefix(`:@p31x${ENTER}`);
  await waitForFocus(screen, 'p31x');
  for (const name of names) await screen.waitForText(name);
});
