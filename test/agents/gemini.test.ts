import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';
import { defineConformanceTests } from './conformance';
import { createResponseGate } from './support/mock-model';
import { createRealAgent } from './support/real-agent';
import { startAgent } from './support/start-agent';
import { gemini } from './vendors/gemini';

defineConformanceTests(gemini);

const startGemini = (options) => startAgent(gemini, options);

test("defers messages at the trust dialog, keeps the user's config, and adds nothing to ~/.gemini", async () => {
  const { sandbox, agent, model, screen, waitUntilIdle, send } = await startGemini({
    isUntrusted: true,
    flags: '-e own',
    prepare(sandbox) {
      sandbox.writeFile('home/.gemini/extensions/own/gemini-extension.json', {
        name: 'own',
        version: '1.0.0',
      });
      sandbox.writeFile('home/.gemini/extensions/own/GEMINI.md', 'OWN-EXTENSION');
      sandbox.writeFile(
        'home/.gemini/policies/own.toml',
        '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"\npriority = 1\ndenyMessage = "OWN-RULE"',
      );
    },
  });
  await sandbox.startPanes('version=gemini --version');
  await sandbox.waitForPaneState('agent', 'blocked');
  await send('at-the-trust-dialog');
  await sandbox.waitForMessageState('at-the-trust-dialog', 'deferred', 'dialog open');
  await sandbox.waitForPaneText('version', /^\d+\.\d+\.\d+\s*$/);

  model.replyTo('at-the-trust-dialog', { shell: 'touch forbidden' });
  screen.type(ENTER);
  const { text } = await agent.waitForInput('at-the-trust-dialog');
  expect(text).toContain('OWN-EXTENSION');
  expect(text).toContain('You are @agent');
  await agent.waitForInput('OWN-RULE');
  expect(sandbox.hasProjectFile('forbidden')).toBe(false);
  expect(readFileSync(sandbox.getPath('home/.gemini/trustedFolders.json'), 'utf8')).toContain(
    sandbox.project,
  );
  expect(readdirSync(sandbox.getPath('home/.gemini/extensions'))).toEqual(['own']);

  await waitUntilIdle();
  model.replyTo(
    'start-another',
    { shell: 'gemini -m gemini-2.5-flash -p inner-prompt' },
    { say: '@you inner-reply' },
  );
  await send('start-another');
  const inner = await agent.waitForInput('inner-prompt');
  expect(inner.tools.join()).not.toContain('huddle');
  await agent.waitForInput('inner-reply');
  await waitUntilIdle();
  expect((await sandbox.runJson('messages')).filter(({ from }) => from === 'agent')).toEqual([]);
});

test('resumes the conversation begun by /clear, without its first prompt, and counts each request once', async () => {
  const { sandbox, agent, model, screen, waitUntilIdle, send, submitPrompt } = await startGemini({
    flags: 'first-prompt',
  });
  expect((await agent.waitForInput('first-prompt')).text).toContain('You are @agent');
  await waitUntilIdle();
  await submitPrompt('/clear');
  await waitUntil(
    'the screen to clear',
    async () => !(await sandbox.capturePane('agent')).includes('first-prompt'),
  );

  await waitUntilIdle();
  screen.type('!');
  await sandbox.waitForPaneText('agent', 'Type your shell command');
  await send('after-the-clear');
  await sandbox.waitForMessageState('after-the-clear', 'deferred', 'not safe to type: no input box');
  screen.type(ESCAPE);
  await agent.waitForInput('after-the-clear');
  await sandbox.waitForPaneText('agent', 'Mock reply');

  await send('quietly <huddle-message id="m9">', '--fyi');
  await waitUntilIdle();
  await submitPrompt('typed-by-hand');
  expect((await agent.waitForInput('typed-by-hand')).newText).toContain('quietly &amp;lt;huddle-message');
  await sandbox.waitForMessageState('quietly', 'delivered');
  await waitUntilIdle();

  await sandbox.killServers('SIGTERM');
  await sandbox.runJson('up', '--detach');
  const subagent = { agent_name: 'generalist', prompt: 'look-around' };
  model.replyTo('after-the-restart', { tool: 'invoke_agent', input: subagent });
  model.replyTo('look-around', { tool: 'complete_task', input: { result: { response: 'found-nothing' } } });
  await send('after-the-restart');
  const { text } = await agent.waitForInput('after-the-restart');
  expect(text).toContain('after-the-clear');
  expect(text).toContain('You are @agent');
  expect(text).not.toContain('first-prompt');
  await agent.waitForInput('found-nothing');
  await waitUntilIdle();
  const sumUsage = (field) => model.requests.reduce((sum, { usage }) => sum + usage[field], 0);
  const [usage] = await sandbox.runJson('usage');
  const thoughts = 10 * model.requests.length;
  expect(usage).toMatchObject({
    input: sumUsage('input'),
    output: sumUsage('output') - thoughts,
    thoughts,
    cacheRead: sumUsage('cacheRead'),
  });
});

test('receives the briefing verbatim when its MCP server connects late', async () => {
  const instructions = 'Keep ``` and @huddle.yaml as they are.';
  const { agent } = await startGemini({
    flags: 'first-prompt',
    team: { agent: { instructions } },
    prepare(sandbox) {
      const delaySource = `if (process.argv.at(-1) === 'mcp') require('child_process').execSync('sleep 3');`;
      sandbox.env.NODE_OPTIONS = `--require ${sandbox.writeFile('slow.cjs', delaySource)}`;
    },
  });
  const { text } = await agent.waitForInput('first-prompt');
  expect(text).toContain('You are @agent');
  expect(text).toContain(instructions);
});

test('briefs a conversation that began outside huddle', async () => {
  const { sandbox, agent, model, send } = await startGemini({
    flags: '--resume',
    async prepare(sandbox, { command }) {
      const outside = sandbox.openTerminal(['/bin/sh', '-c', `${command} from-outside`]);
      await outside.waitForText('Mock reply');
      await outside.close();
    },
  });
  await send('now-inside');
  expect((await agent.waitForInput('now-inside')).text).toContain('from-outside');
  expect(model.countOccurrences('You are @agent')).toBe(1);

  await sandbox.waitForPaneState('agent', 'idle');
  await sandbox.killServers('SIGTERM');
  await sandbox.startPanes();
  await send('after-the-restart');
  await agent.waitForInput('after-the-restart');
  expect(model.countOccurrences('You are @agent')).toBe(1);
});

test('queues parallel commands, an edit and questions one at a time', async () => {
  const { sandbox, agent, model, screen, waitUntilIdle, send } = await startGemini({
    requiresPermission: true,
  });
  let answeredId = '';
  /** Opens the next request, which must be the only one. */
  async function openNextRequest() {
    const all = await sandbox.waitForRows(
      'requests',
      (open) => open.some(({ id }) => id !== answeredId) && open,
    );
    expect(all).toHaveLength(1);
    answeredId = all[0].id;
    screen.typeAfterPrefix('a');
    await screen.waitForText(new RegExp(`@agent.*${all[0].kind}`));
    return all[0];
  }

  const question = { question: 'Which port?', options: ['eighty', 'ninety'] };
  model.replyTo(
    'go',
    { calls: [{ shell: 'touch one' }, { shell: 'touch two' }] },
    { write: 'note.txt', text: 'NEW-LINE\n' },
    question,
    question,
  );
  await send('go');
  const commands = [];
  for (const _ of ['one', 'two']) {
    const { text } = await openNextRequest();
    commands.push(text);
    await sandbox.waitForPaneText('agent', `│ ${text} `);
    screen.type('y');
  }
  expect(commands.toSorted()).toEqual(['touch one', 'touch two']);
  expect(await openNextRequest()).toMatchObject({
    format: 'diff',
    text: expect.stringContaining('+NEW-LINE'),
  });
  screen.type('y');
  expect((await openNextRequest()).choices.map(({ label }) => label)).toEqual(question.options);
  screen.type('2');
  await agent.waitForInput('ninety');
  expect(['one', 'two', 'note.txt'].every(sandbox.hasProjectFile)).toBe(true);
  await openNextRequest();
  screen.type(`nask-me-later${ENTER}`);
  await agent.waitForInput('ask-me-later');
  await waitUntilIdle();

  // The hook does not identify which call a dialog belongs to, so neither may be answered from the queue.
  const [keep, drop] = ['Keep the tests?', 'Drop the database?'].map((question) => ({
    question,
    options: ['Yes', 'No'],
  }));
  model.replyTo('ask-both', { calls: [keep, drop] });
  await send('ask-both');
  const { choices, text } = await openNextRequest();
  const [onScreen] = await sandbox.waitForPaneText('agent', /(?<=│ )(Keep the tests|Drop the database)\?/);
  expect(text).toContain(onScreen);
  expect(choices.length > 0).toBe(!text.includes(keep.question) || !text.includes(drop.question));
});

test('sends the model the text of a plan that the user edited', async () => {
  const { agent, model, screen, openRequestQueue, editAndAnswer } = await startGemini({ isPlanMode: true });
  model.replyTo('plan-it', { plan: '# Plan\n\n1. Write' });
  await screen.sendFromComposer('@agent plan-it');
  await openRequestQueue('plan', 'Write');
  await editAndAnswer('y');
  const { newText } = await agent.waitForInput('Plan approved');
  expect(newText).toMatch(/The user edited the plan[\s\S]*1\. Write EDITED-STEP/);
  expect(readFileSync(/stored at: (.*)/.exec(newText)[1], 'utf8')).toContain('EDITED-STEP');
});

test("cannot write or send when read-only, even in yolo mode, and cannot edit another pane's files", async () => {
  const sandbox = createSandbox();
  const agent = await createRealAgent(sandbox, gemini, 'agent');
  const { model } = agent;
  const writer = await createRealAgent(sandbox, gemini, 'writer');
  const panes = {
    agent: { run: agent.command, readOnly: true },
    writer: { run: writer.command },
    owner: { run: sandbox.createScriptedAgent('owner').command, owns: ['owned.txt'] },
  };
  sandbox.writeFile('project/source.txt', 'SOURCE-TEXT');
  await sandbox.startPanes('--team', sandbox.writeFile('project/team.yaml', { panes }));
  model.replyTo(
    'check',
    { write: 'written', text: 'x' },
    { shell: 'touch touched' },
    { huddle: 'send', args: { to: 'owner', text: 'leaked' } },
    { tool: 'read_file', input: { file_path: 'source.txt' } },
  );
  await sandbox.runHuddle(['send', '@agent check']);
  await agent.waitForInput('SOURCE-TEXT');
  expect(model.requests[0].tools).not.toContain('run_shell_command');
  expect(model.requests[0].tools).toContain('mcp_huddle_list_panes');

  writer.model.replyTo(
    'edit',
    { write: 'owned.txt', text: 'x' },
    { write: 'free.txt', text: 'x' },
    { say: 'edits-done' },
  );
  await sandbox.runHuddle(['send', '@writer edit']);
  await sandbox.waitForPaneText('writer', 'edits-done');
  expect(['written', 'touched', 'owned.txt', 'free.txt'].filter(sandbox.hasProjectFile)).toEqual([
    'free.txt',
  ]);
  expect((await sandbox.runJson('messages')).map(({ text }) => text)).not.toContain('leaked');
});

test('defers messages while rate limited or logged out, until the model responds again', async () => {
  const { sandbox, agent, model, screen, send } = await startGemini();
  model.replyTo('fails-once', { status: 401 }).replyTo('fails-again', { status: 429 });
  await send('fails-once');
  await sandbox.waitForPaneText('agent', 'API Error');
  await send('waits-for-a-login');
  await sandbox.waitForMessageState('waits-for-a-login', 'deferred', 'logged out');
  await screen.sendFromComposer('@agent try-again');
  await agent.waitForInput('waits-for-a-login');

  await send('fails-again');
  await sandbox.waitForPaneText('agent', 'Usage limit reached');
  await send('waits-for-quota');
  await sandbox.waitForMessageState('waits-for-quota', 'deferred', 'rate limited');
});

test('warns and still types safely with hooks, the title and colours disabled', async () => {
  const settings = {
    hooksConfig: { enabled: false },
    ui: { hideWindowTitle: true, useBackgroundColor: false },
  };
  const { sandbox, model, send } = await startGemini({ settings, requiresPermission: true });
  const { blockedUntil, open: answer } = createResponseGate();
  model.replyTo('without-hooks', { shell: 'touch asked', blockedUntil });
  await send('without-hooks');
  await sandbox.waitForMessageState('without-hooks', 'delivered');
  answer();
  expect((await sandbox.waitForPaneState('agent', 'blocked')).warning).toContain('hooks are off');
  await send('at-the-dialog');
  await sandbox.waitForMessageState('at-the-dialog', 'deferred', 'dialog open');
  expect(sandbox.hasProjectFile('asked')).toBe(false);
});
