import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';
import {
  encodeClick,
  encodeDrag,
  encodeWheelUp,
  findTextPosition,
  getClipboardText,
} from './support/mouse-events';

const waitForClipboardText = (screen, text) =>
  waitUntil(
    `${text} to be copied`,
    () => getClipboardText(screen) === text,
    () => getClipboardText(screen),
  );

test('a scrolled view keeps its position, and the mouse copies within one pane to both clipboards', async () => {
  const sandbox = createSandbox();
  const [resumeFile, systemClipboard] = [sandbox.getPath('more'), sandbox.getPath('clipboard')];
  sandbox.installScript(
    'wl-copy',
    `cat > ${systemClipboard}.new && mv ${systemClipboard}.new ${systemClipboard}`,
  );
  const log = `log=seq -f 'row %g /a/path' 300; until [ -e ${resumeFile} ]; do sleep 0.05; done; seq 500; cat`;
  const screen = sandbox.openHuddle(['up', log, 'other=yes neighbour | head -40; cat'], {
    env: { WAYLAND_DISPLAY: 'w' },
  });
  await screen.waitForText('row 300 ');
  screen.type(encodeWheelUp({ col: 5, row: 5 }, 20));
  await screen.waitForText('↑ 60 back');
  const initialPosition = findTextPosition(screen, 'row 200 ');
  sandbox.writeFile('more');
  await screen.waitForText('↑ 560 back');
  await expect.poll(() => findTextPosition(screen, 'row 200 ')).toEqual(initialPosition);

  screen.type(
    encodeDrag(
      { ...initialPosition, col: initialPosition.col + 4 },
      { col: 150, row: initialPosition.row + 1 },
    ),
  );
  await waitForClipboardText(screen, '200 /a/path\nrow 201 /a/path');
  await waitUntil('the system clipboard', () => existsSync(systemClipboard));
  expect(readFileSync(systemClipboard, 'utf8')).toBe('200 /a/path\nrow 201 /a/path');
  screen.type(encodeClick({ ...initialPosition, col: 12 }).repeat(2));
  await waitForClipboardText(screen, '/a/path');

  screen.typeAfterPrefix(']');
  await screen.waitForText(/┃500 .*\n┃\/a\/path /);
});

test('a search of all panes scrolls to the match, and a selection can be sent to an agent', async () => {
  const sandbox = createSandbox();
  const builder = sandbox.createScriptedAgent('builder');
  const tests = String.raw`tests=printf 'FAIL old\nFAIL 漢字 login.spec\n  at line 7\n'; seq 9000; cat`;
  await sandbox.startPanes(builder.paneArgument, tests);
  const screen = sandbox.openHuddle([], { cols: 100, rows: 24 });
  await screen.waitForText('9000');
  screen.typeAfterPrefix('/fail');
  await screen.waitForText('No match.');
  screen.type('\t');
  await screen.waitForText(/2 found[\s\S]*tests +FAIL 漢字 login.spec/);
  screen.type(ENTER);
  await screen.waitForText('Match 1/2');
  screen.type('n');
  await screen.waitForText('Match 2/2');
  screen.type('Nwvey');
  await waitForClipboardText(screen, '漢字');
  await screen.waitForText('9000');

  screen.typeAfterPrefix('[gjVjs');
  await screen.waitForText('From the screen of tests:');
  screen.type(`b\tfix this${ENTER}`);
  expect(await builder.waitForInput('fix this')).toContain('```\nFAIL 漢字 login.spec\n  at line 7\n```');

  screen.typeAfterPrefix('\x1b[5~');
  await screen.waitForText(/↑ \d+ back/);
  screen.type(ESCAPE);
  await screen.waitForTextToDisappear(/↑ \d+ back/);
});
