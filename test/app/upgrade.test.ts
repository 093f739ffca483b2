import { cpSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox, ROOT } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';

const NOTICE = 'Another version of huddle still runs this workspace';

/** Starts a shell and an agent under a server with another build id, then points `sandbox` at the current build. */
async function startOlderServer() {
  const sandbox = createSandbox();
  cpSync(join(ROOT, 'dist'), sandbox.getPath('old/dist'), {
    recursive: true,
    filter: (file) => !/\.cache/.test(file),
  });
  symlinkSync(join(ROOT, 'node_modules'), sandbox.getPath('old/node_modules'));
  const bundle = readdirSync(sandbox.getPath('old/dist')).find((name) => /^server-\w+\.js$/.test(name));
  renameSync(sandbox.getPath('old/dist', bundle), sandbox.getPath('old/dist/server-OLD.js'));
  const loader = readFileSync(sandbox.getPath('old/dist/server.js'), 'utf8');
  sandbox.writeFile('old/dist/server.js', loader.replace(bundle, 'server-OLD.js'));

  const currentCommand = sandbox.huddle;
  const agent = sandbox.createScriptedAgent('agent');
  sandbox.huddle = [process.execPath, sandbox.getPath('old/dist/cli.js')];
  await sandbox.startPanes('shell=sh', agent.paneArgument);
  expect((await sandbox.runHuddle(['ls'])).stderr).toBe('');
  const panes = await sandbox.runJson('ls');
  sandbox.huddle = currentCommand;
  sandbox.installHuddle();
  return { sandbox, agent, pids: panes.map(({ pid }) => pid), server: sandbox.listServers()[0].pid };
}

test('a new client says that an older server runs, and attaches with every pane alive', async () => {
  const { sandbox, pids, server } = await startOlderServer();
  const listResult = await sandbox.runHuddle(['ls', '--json']);
  expect(listResult).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(`${NOTICE}.*kill ${server},`),
  });
  expect(await sandbox.runHuddle(['complete', '--', 'capture'])).toMatchObject({
    stdout: expect.stringContaining('shell'),
    stderr: '',
  });
  expect((await sandbox.runHuddle(['doctor'])).stdout).toMatch(
    new RegExp(`note +workspace +${NOTICE}.*\n +Remedy: .*kill ${server},`),
  );

  const screen = sandbox.openHuddle([]);
  await screen.waitForText(new RegExp(`${NOTICE}[\\s\\S]*Press Enter to attach`));
  screen.type(ENTER);
  await screen.waitForText('undelivered');
  screen.type(`huddle ls; echo listed-$((6*7))${ENTER}`);
  await screen.waitForText('listed-42');
  const { input: shellText } = await sandbox.waitForPaneText('shell', 'listed-42');
  expect(shellText).not.toContain('kill');
  expect((await sandbox.runJson('ls')).map(({ pid }) => pid)).toEqual(pids);
});

test('restarting the server as advised runs the new version, with the agents resumed', async () => {
  const { sandbox, agent } = await startOlderServer();
  await sandbox.killServers('SIGTERM');
  await sandbox.attachClient();
  expect(await sandbox.runHuddle(['send', '@agent after-the-upgrade', '--wait'])).toMatchObject({
    status: 0,
    stderr: '',
  });
  await agent.waitForInput('after-the-upgrade');
});
