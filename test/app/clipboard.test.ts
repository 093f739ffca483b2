import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';

const COPY_COUNT = 200;

/** A pane that copies NAME-1 to NAME-200 by OSC 52 once `gate` returns. */
function createCopyingPane(sandbox, name, gate) {
  const sequences = Array.from(
    { length: COPY_COUNT },
    (_, index) => `\x1b]52;c;${btoa(`${name}-${index + 1}`)}\x07`,
  );
  const file = sandbox.writeFile(`${name}.txt`, sequences.join(''));
  return `${name}=${sandbox.installScript(name, `${gate}; cat ${file}; echo ${name}-copied; exec cat`)}`;
}

test('only the focused pane writes the clipboard, and a burst is coalesced', async () => {
  const sandbox = createSandbox();
  const [startFile, systemClipboard] = [sandbox.getPath('start'), sandbox.writeFile('clipboard')];
  sandbox.installScript('wl-copy', `echo "$(cat)" >> ${systemClipboard}`);
  sandbox.installScript('pbcopy', 'exec wl-copy');
  await sandbox.startPanes(
    createCopyingPane(sandbox, 'focused', 'read line'),
    createCopyingPane(sandbox, 'unfocused', `until [ -e ${startFile} ]; do sleep 0.05; done`),
  );
  const screen = await sandbox.attachClient([], { env: { WAYLAND_DISPLAY: 'none' } });
  sandbox.writeFile('start');
  await screen.waitForText('unfocused-copied');
  screen.type(ENTER);

  const readSystemCopies = () => readFileSync(systemClipboard, 'utf8').split('\n').slice(0, -1);
  const readTerminalCopies = () =>
    [...screen.output.matchAll(/\x1b\]52;c;([^\x07]*)\x07/g)].map(([, text]) => atob(text));
  for (const readCopies of [readSystemCopies, readTerminalCopies]) {
    await waitUntil('the last copy', () => readCopies().includes('focused-200'));
    expect(readCopies().filter((text) => !text.startsWith('focused-'))).toEqual([]);
    expect(readCopies().length).toBeLessThan(10);
  }
});
