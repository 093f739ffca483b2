import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';
import { createRealAgent } from './support/real-agent';
import { VENDORS } from './vendors';
import { claude } from './vendors/claude';

const CONTINUE_ARGUMENTS = {
  claude: '--continue',
  codex: 'resume --last',
  gemini: '--resume',
  opencode: '--continue',
};

test.each(VENDORS)('$kind started in a shell pane is treated as an agent until it exits', async (vendor) => {
  const sandbox = createSandbox();
  const { command, waitForInput } = await createRealAgent(sandbox, vendor, 'work');
  const programOffset = command.search(new RegExp(`(?<=^| )${vendor.kind}( |$)`));
  sandbox.writeFile(
    'home/.bashrc',
    `export PS1='ready> ' PATH=${sandbox.getPath('bin')}:$PATH ${command.slice(0, programOffset)}`,
  );
  const waitForAgentKind = (kind, state) =>
    sandbox.waitForRows('ls', ([pane]) => pane.agent === kind && pane.state === state);
  const screen = sandbox.openHuddle(['up', 'work=bash']);
  await screen.waitForText('ready>');
  screen.type(`${vendor.kind} --version; echo status $?${ENTER}`);
  await screen.waitForText(/\d+\.\d+\.\d+[\s\S]*status 0/);

  screen.type(command.slice(programOffset) + ENTER);
  await waitForAgentKind(vendor.kind, 'idle');
  await screen.sendFromComposer('@work first-words');
  expect((await waitForInput('first-words')).text).toContain('You are @work');
  await sandbox.waitForMessageState('first-words', 'delivered');
  await screen.waitForText('Mock reply.');
  await waitForAgentKind(vendor.kind, 'idle');

  await sandbox.killServers();
  const reattached = sandbox.openHuddle();
  await reattached.waitForText('1 work');
  await sandbox.runHuddle(['send', '@work after-the-restart']);
  expect((await waitForInput('after-the-restart')).text).toContain('first-words');
  await sandbox.waitForMessageState('after-the-restart', 'delivered');
  await waitForAgentKind(vendor.kind, 'idle');

  reattached.paste(vendor.kind === 'opencode' ? '/exit' : '/quit');
  await reattached.waitForText(/[>❯›┃*] +\/(exit|quit)/);
  reattached.type(ENTER);
  await waitForAgentKind('command', 'unknown');
  reattached.type(`echo back-$((6*7))${ENTER}`);
  await reattached.waitForText('back-42');

  reattached.type(`${command.slice(programOffset)} ${CONTINUE_ARGUMENTS[vendor.kind]}${ENTER}`);
  await waitForAgentKind(vendor.kind, 'idle');
  await sandbox.runHuddle(['send', '@work continued-by-hand']);
  expect((await waitForInput('continued-by-hand')).text).toContain('first-words');
});

test('Claude Code continues after Ctrl+Z in a pane that has no shell', async () => {
  const sandbox = createSandbox();
  const agent = await createRealAgent(sandbox, claude, 'agent');
  await sandbox.startPanes(agent.paneArgument);
  const screen = sandbox.openHuddle();
  await screen.waitForText('1 agent');
  screen.type('\x1a');
  await screen.sendFromComposer('@agent still-there');
  await agent.waitForInput('still-there');
});
