import { existsSync, globSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';

const KEPT_NOTICE = /Your text is kept in (\S+\.md)/;

/** Opens the composer's editor, which has saved "long text" and runs `lastCommand` after Enter. */
async function openEditor(lastCommand = 'true') {
  const sandbox = createSandbox();
  await sandbox.startPanes('echo=cat');
  const editor = sandbox.installScript(
    'edit',
    `echo long text > "$1"; echo editing; read line; ${lastCommand}`,
  );
  const screen = await sandbox.attachClient([], { env: { EDITOR: editor } });
  screen.typeAfterPrefix('m');
  await screen.waitForText('sent as your own words');
  screen.type('\x07');
  await screen.waitForText('editing');
  return { sandbox, screen };
}

async function readKeptText(screen) {
  await screen.exited;
  return readFileSync(KEPT_NOTICE.exec(screen.getText())[1], 'utf8');
}

async function detachFromComposer(screen) {
  screen.type(ESCAPE);
  await screen.waitForTextToDisappear('sent as your own words');
  screen.typeAfterPrefix('d');
}

test.for([
  ['huddle down', (sandbox) => sandbox.runHuddle(['down'])],
  ['SIGTERM', (sandbox) => sandbox.killServers('SIGTERM')],
  ['SIGKILL', (sandbox) => sandbox.killServers('SIGKILL')],
])('the text is kept, and the client prints its path, when %s stops the server', async ([, stopServer]) => {
  const { sandbox, screen } = await openEditor('echo saved later >> "$1"');
  await stopServer(sandbox);
  await waitUntil('the server to exit', () => sandbox.listServers().length === 0);
  screen.type(ENTER);
  expect(await readKeptText(screen)).toBe('long text\nsaved later\n');
});

test('the text is kept when the client is terminated', async () => {
  const { screen } = await openEditor();
  screen.pty.kill('SIGTERM');
  expect(await readKeptText(screen)).toBe('long text\n');
});

test('the text is kept when the terminal closes, and doctor prints its path', async () => {
  const { sandbox, screen } = await openEditor();
  await screen.close();
  const [, file] = /note +editor +.* (\S+\.md)/.exec((await sandbox.runHuddle(['doctor'])).stdout);
  expect(readFileSync(file, 'utf8')).toBe('long text\n');
});

test.for([
  ['fails', 'exit 1'],
  ['is killed', 'kill -KILL $$'],
  ['saves bytes that are not UTF-8', `printf '\\377' >> "$1"`],
])('the text is kept when the editor %s', async ([, lastCommand]) => {
  const { screen } = await openEditor(lastCommand);
  screen.type(ENTER);
  await screen.waitForText('Your text is kept in');
  await detachFromComposer(screen);
  expect(await readKeptText(screen)).toContain('long text\n');
});

test('the text is kept when the server cannot store it', async () => {
  const sandbox = createSandbox();
  await sandbox.startPanes('echo=cat');
  const editor = sandbox.installScript(
    'edit',
    `echo 'hops: 3' > "$1"; mkdir ${sandbox.getPath('huddle/config.yaml')}`,
  );
  const screen = await sandbox.attachClient([], { env: { EDITOR: editor } });
  screen.typeAfterPrefix(':');
  screen.type('edit the settings');
  await screen.waitForText('Edit the settings and keys');
  screen.type(ENTER);
  const editsDirectory = sandbox.getPath('huddle/edits');
  const readEdits = () => globSync(`${editsDirectory}/*/*.md`).map((file) => readFileSync(file, 'utf8'));
  await waitUntil('the editor to run', () => existsSync(sandbox.getPath('huddle/config.yaml')));
  await screen.waitForText('undelivered');
  screen.typeAfterPrefix('d');
  await screen.exited;
  expect(readEdits()).toEqual(['hops: 3\n']);
});

test('an edit that reaches the server leaves no file', async () => {
  const { sandbox, screen } = await openEditor();
  screen.type(ENTER);
  await screen.waitForText('long text');
  await detachFromComposer(screen);
  expect(await screen.exited).toBe(0);
  expect(screen.getText()).not.toMatch(KEPT_NOTICE);
  expect(readdirSync(sandbox.getPath('huddle/edits'))).toEqual([]);
});
