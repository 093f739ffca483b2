import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE, LIGHT } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';

function waitForBorderColor(screen, color) {
  const getBorderColor = () =>
    `#${screen.xterm.buffer.active.getLine(0).getCell(0).getFgColor().toString(16).padStart(6, '0')}`;
  return waitUntil(`the border color ${color}`, () => getBorderColor() === color, getBorderColor);
}

test('keys and theme follow the config, and an error names its line and changes nothing', async () => {
  const sandbox = createSandbox();
  const screen = sandbox.openHuddle(['up', 'one=sh', 'two=sh'], { colors: LIGHT });
  await waitForBorderColor(screen, '#0b57c2');

  sandbox.writeFile('huddle/themes/mine.json', { dark: false, colors: { accent: '#123456' } });
  const validConfig = 'prefix: Ctrl+A\ntheme: mine\nkeys:\n  help: z\ndirectKeys:\n  focus.next: alt+n\n';
  sandbox.writeFile('huddle/config.yaml', validConfig);
  await waitForBorderColor(screen, '#123456');
  await screen.waitForText('^A z help');

  sandbox.writeFile('huddle/config.yaml', validConfig.replace('help', 'hlep'));
  await screen.waitForText('config.yaml:4:9: keys.hlep: there is no such action. Did you mean "help"?');
  screen.type('\x1bn');
  await screen.waitForText('┏ 2 two');
  screen.type('\x01z');
  await screen.waitForText(/Alt\+N +Focus the next pane/);
  screen.type(ESCAPE);

  sandbox.writeFile('huddle/config.yaml', `# Mine.\n${validConfig}`);
  await screen.waitForTextToDisappear('no such action');
  screen.type(`\x1b1\x01:choose a theme${ENTER}`);
  await screen.waitForText('contrast-light');
  screen.type(`paper${ENTER}`);
  await waitForBorderColor(screen, '#96400a');
  expect(readFileSync(sandbox.getPath('huddle/config.yaml'), 'utf8')).toBe(
    `# Mine.\n${validConfig.replace('mine', 'paper')}`,
  );
});

test("a pane that starts with no terminal attached receives the last terminal's colours", async () => {
  const sandbox = createSandbox();
  await waitForBorderColor(sandbox.openHuddle(['up', 'one=sh'], { colors: LIGHT }), '#0b57c2');
  await sandbox.runHuddle([
    '-w',
    'other',
    'up',
    '--detach',
    String.raw`asks=printf '\033]11;?\007'; sleep 600`,
  ]);
  const hasLightBackgroundReply = async () =>
    (await sandbox.runHuddle(['-w', 'other', 'capture', 'asks'])).stdout.includes('rgb:ffff/ffff/ffff');
  await waitUntil('the light background', hasLightBackgroundReply);
});

test('with NO_COLOR and ascii, the chrome has no colour and no non-ASCII character', async () => {
  const sandbox = createSandbox();
  sandbox.writeFile('huddle/config.yaml', 'ascii: true\n');
  await sandbox.startPanes('one=sh', 'two=sh');
  await sandbox.runHuddle(['send', '@nobody hello']);
  const screen = sandbox.openHuddle([], { cols: 80, rows: 24, env: { NO_COLOR: '1' } });
  await screen.waitForText('# 1 one');
  for (const [key, title] of [
    ['i', 'Inbox'],
    ['m', 'Message'],
    [':', 'Palette'],
    ['?', 'Keys:'],
    ['[', 'Scroll'],
  ]) {
    screen.typeAfterPrefix(key);
    await screen.waitForText(title);
  }
  expect(screen.output.match(/[^\0-\x7f]/g)).toBeNull();
  expect(screen.output).not.toMatch(/\x1b\[[\d;]*\b[34]8[;:]/);
});
