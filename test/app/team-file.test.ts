import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox, ROOT } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';

/** Installs a scripted agent as the only agent. It runs the script that is named after its pane. */
function installScriptedAgent(sandbox) {
  sandbox.installScript(
    'huddle-scripted-agent',
    `exec node '${ROOT}dist/scripted-agent.js' "${sandbox.rootDirectory}/$HUDDLE_PANE.json"`,
  );
}

test('every member gets its role, the whole brief, its directory, variables and first prompt', async () => {
  const sandbox = createSandbox();
  const brief = Array.from({ length: 2000 }, (_, line) => `Constraint ${line}.`).join('\n');
  sandbox.writeFile('project/ARCH.md', brief);
  sandbox.writeFile('project/web/index.html');
  const lead = sandbox.createScriptedAgent('lead');
  sandbox.writeFile('project/team.yaml', {
    brief: { file: 'ARCH.md' },
    panes: {
      lead: { run: lead.command, role: 'lead', prompt: 'Start with the login.', inbound: 'hold' },
      web: { run: 'echo "$PORT in $PWD"; cat', cwd: 'web', env: { PORT: 3000 } },
    },
  });
  await sandbox.startPanes('--team', 'team.yaml', 'extra=cat');

  const { briefing } = await lead.waitForLogEntry('briefing');
  expect(briefing).toContain('You lead the team');
  expect(briefing).toContain(brief);
  expect(await lead.waitForInput('Start with the login.')).toContain('approves nothing');
  await sandbox.waitForPaneText('web', `3000 in ${sandbox.project}/web`);
  expect((await sandbox.runJson('ls')).map(({ name }) => name)).toEqual(['lead', 'web', 'extra']);
});

test('a discovered team file runs nothing until the user approves it, and asks again when it changes', async () => {
  const sandbox = createSandbox();
  const hasRun = (name) => existsSync(sandbox.getPath('project', name));
  const writeTeamFile = (name) =>
    sandbox.writeFile('project/huddle.yaml', `panes:\n  a: { run: "touch ${name}; cat" }\n`);
  writeTeamFile('first');
  expect(await sandbox.runHuddle(['up', '--detach'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--team huddle.yaml'),
  });

  const screen = sandbox.openHuddle([], { cols: 80, rows: 24 });
  await screen.waitForText('touch first; cat');
  writeTeamFile('swapped');
  screen.type(`${ENTER}y`);
  await screen.waitForText('changed while you read it');
  expect([hasRun('first'), hasRun('swapped')]).toEqual([false, false]);
  await screen.close();

  const secondScreen = sandbox.openHuddle();
  await secondScreen.waitForText('touch swapped; cat');
  secondScreen.type('y');
  await sandbox.waitForRows('ls', () => hasRun('swapped'));
  await sandbox.runHuddle(['down']);
  await secondScreen.exited;
  expect(await sandbox.runJson('up', '--detach')).toMatchObject([{ name: 'a' }]);
  await sandbox.runHuddle(['down']);

  writeTeamFile('third');
  expect((await sandbox.runHuddle(['up', '--detach'])).status).toBe(2);
  expect(hasRun('third')).toBe(false);
});

test('a command that cannot run is named by its line, and nothing starts', async () => {
  const sandbox = createSandbox();
  sandbox.writeFile('project/huddle.yaml', 'panes:\n  a: { run: touch ran }\n  b: { run: cluade }\n');
  const { status, stderr } = await sandbox.runHuddle(['up', '--detach', '--team', 'huddle.yaml']);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^huddle: huddle.yaml:3:13: panes.b.run: Cannot run "cluade".*\n$/);
  expect(existsSync(sandbox.getPath('project/ran'))).toBe(false);
});

test("in a pair, the planner's messages wait until the builder has an approved plan", async () => {
  const sandbox = createSandbox();
  installScriptedAgent(sandbox);
  const plan = { kind: 'plan', title: 'Login', text: 'Add the login page.' };
  const sendAsUser = { call: 'message.tell', args: { to: 'builder', text: 'Just start.' } };
  sandbox.createScriptedAgent('planner', [{ when: 'plan it', steps: [sendAsUser, { ask: plan }] }]);
  const builder = sandbox.createScriptedAgent('builder');
  expect((await sandbox.runHuddle(['init'])).status).toBe(0);
  expect(readFileSync(sandbox.getPath('project/huddle.yaml'), 'utf8')).toContain(
    'run: huddle-scripted-agent',
  );
  expect((await sandbox.runHuddle(['init'])).stderr).toContain('already exists');

  const screen = sandbox.openHuddle(['up', '--team', 'pair']);
  await screen.waitForText(/Scripted agent[\s\S]*Scripted agent/);
  await screen.sendFromComposer('@planner plan it');
  await sandbox.waitForMessageState('Just start.', 'deferred', 'held: until @builder has an approved plan');
  await sandbox.waitForRows('requests', (requests) => requests.some(({ kind }) => kind === 'plan'));
  screen.typeAfterPrefix('a');
  await screen.waitForText('Add the login page.');
  screen.type('y');
  await builder.waitForInput('Just start.');
  expect(builder.getInputs()[0]).toContain('I approved this plan');
});

test('the launcher opens a pane with two keys, or with a role and a directory', async () => {
  const sandbox = createSandbox();
  installScriptedAgent(sandbox);
  const reviewer = sandbox.createScriptedAgent('reviewer');
  sandbox.writeFile('project/web/index.html');
  const screen = sandbox.openHuddle([], { cols: 80, rows: 24 });
  await screen.waitForText('Team: pair');
  screen.type(`j${ENTER}${ENTER}`);
  await sandbox.waitForPaneState('shell', 'unknown');
  await screen.waitForTextToDisappear('New pane');

  screen.typeAfterPrefix('c');
  await screen.waitForText('Team: pair');
  screen.type(`${ENTER}\t\treviewer\tweb${ENTER}`);
  expect((await reviewer.waitForLogEntry('briefing')).briefing).toContain('You review');
  expect((await sandbox.waitForPaneState('reviewer', 'idle')).cwd).toBe(sandbox.getPath('project/web'));
});

test('nothing runs that the user was not shown', async () => {
  const sandbox = createSandbox();
  sandbox.writeFile(
    'project/huddle.yaml',
    'worktrees: { setup: touch later }\npanes: { a: { run: cat, env: { A: b c } } }',
  );
  expect((await sandbox.runHuddle(['check'])).stdout).toMatch(/A='b c' cat[\s\S]*touch later/);
  await sandbox.openHuddle([], { cols: 80, rows: 24 }).waitForText(/runs first +touch later/);

  sandbox.writeFile('project/long.yaml', { panes: { a: { run: `cat ${'-'.repeat(300)}; touch hidden` } } });
  expect((await sandbox.runHuddle(['check', 'long.yaml'])).stdout).toContain('touch hidden');

  sandbox.writeFile('project/verify', 'panes: { planted: { run: cat } }');
  const listPaneNames = async (source) => (await sandbox.runJson('check', source)).map(({ name }) => name);
  expect(await listPaneNames('verify')).toEqual(['writer', 'checker']);
  expect(await listPaneNames('./verify')).toEqual(['planted']);
});

test('init does not hide a huddle.yml', async () => {
  const sandbox = createSandbox();
  sandbox.writeFile('project/huddle.yml', 'panes: { a: { run: cat } }');
  expect((await sandbox.runHuddle(['init'])).stderr).toContain('huddle.yml already exists');
});
