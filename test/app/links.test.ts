import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { waitUntil } from '../support/wait-until';
import { encodeCtrlClick, encodeDrag, findTextPosition, getClipboardText } from './support/mouse-events';

/** Installs a program that records its arguments, and returns a function that waits for them. */
function installRecorder(sandbox, name) {
  const file = sandbox.getPath(`${name}.args`);
  sandbox.installScript(name, `printf '%s\\n' "$@" > ${file}.new && mv ${file}.new ${file}`);
  return async () => {
    await waitUntil(`${name} to run`, () => existsSync(file));
    return readFileSync(file, 'utf8').trimEnd().split('\n');
  };
}

test('Ctrl+click passes a wrapped URL to the browser as one argument', async () => {
  const sandbox = createSandbox();
  const waitForArguments = installRecorder(sandbox, 'xdg-open');
  const url = `https://example.test/${'long/'.repeat(20)}$(touch+x);end`;
  const output = sandbox.writeFile('output', `See ${url}.\n`);
  const screen = sandbox.openHuddle(['up', `log=cat ${output} -`], {
    cols: 80,
    rows: 24,
    env: { DISPLAY: ':0' },
  });
  await screen.waitForText(';end');
  screen.type(encodeCtrlClick(findTextPosition(screen, ';end')));
  expect(await waitForArguments()).toEqual([url]);
});

test('without a desktop the URL is copied, and copy mode opens a file at its line', async () => {
  const sandbox = createSandbox();
  const waitForArguments = installRecorder(sandbox, 'my-editor');
  const file = sandbox.writeFile('project/-$HOME.ts');
  const output = sandbox.writeFile('output', '-$HOME.ts:12:5 failed\nhttps://example.test/a\nmissing.ts:3\n');
  const screen = sandbox.openHuddle(['up', `log=cat ${output} -`], { env: { EDITOR: 'my-editor --wait' } });
  await screen.waitForText('missing.ts');
  screen.type(encodeCtrlClick(findTextPosition(screen, 'example')));
  await waitUntil('the URL to be copied', () => getClipboardText(screen) === 'https://example.test/a');
  screen.type(encodeCtrlClick(findTextPosition(screen, 'missing')));
  await screen.waitForText('There is no web address here, and no file');
  screen.typeAfterPrefix('[go');
  expect(await waitForArguments()).toEqual(['--wait', '+12', file]);
  await screen.waitForText('failed');
});

test('a reflow clears the selection', async () => {
  const sandbox = createSandbox();
  const screen = sandbox.openHuddle(['up', 'log=echo selected text; cat']);
  await screen.waitForText(/┃selected text/);
  const start = findTextPosition(screen, '┃selected');
  const isHighlighted = () => screen.xterm.buffer.active.getLine(start.row).getCell(2).isInverse();
  screen.type(encodeDrag({ ...start, col: 1 }, { ...start, col: 8 }));
  await waitUntil('the selection', isHighlighted);
  screen.resize(100, 30);
  await waitUntil(
    'the selection to clear',
    () => screen.getLines()[start.row].endsWith('┃') && !isHighlighted(),
  );
});

test('the M key of a Russian layout opens the composer', async () => {
  const screen = await createSandbox().startAndAttach('shell=cat');
  screen.typeAfterPrefix('ь');
  await screen.waitForText('sent as your own words');
});
