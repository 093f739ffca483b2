import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, test } from 'vitest';
import { findFreePort } from '../../src/agents/opencode/endpoint';
import { readUsageLog } from '../../src/agents/opencode/usage';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';
import { defineConformanceTests } from './conformance';
import { createResponseGate } from './support/mock-model';
import { createBlockingTool, createRealAgent } from './support/real-agent';
import { startAgent } from './support/start-agent';
import { opencode } from './vendors/opencode';

defineConformanceTests(opencode);

const LEADER = '\x18';

const startOpencode = (options) => startAgent(opencode, options);

async function sumLoggedInputTokens(path) {
  const inputs = new Map();
  for await (const { key, input } of readUsageLog(path)) inputs.set(key, input);
  return [...inputs.values()].reduce((sumUsage, input) => sumUsage + input, 0);
}

describe('opencode', () => {
  test("uses the session, agent and model selected in the TUI, and merges the user's config", async () => {
    const { sandbox, agent, model, screen, waitUntilIdle, send, submitPrompt } = await startOpencode({
      prepare(sandbox) {
        // The plugin package is missing from this directory, so huddle omits its server plugin.
        sandbox.writeFile('project/.opencode/.keep');
        const rules = sandbox.writeFile('rules.md', 'OWN-RULES-MARKER');
        sandbox.env.OPENCODE_CONFIG_CONTENT = `{ // mine\n"instructions": ["${rules}",], "permission": "ask" }`;
        sandbox.env.OPENCODE_TUI_CONFIG = sandbox.writeFile('tui.json', {
          keybinds: { session_new: '<leader>z' },
        });
      },
    });
    await waitUntilIdle();
    screen.type(`${LEADER}m`);
    await sandbox.waitForPaneText('agent', 'Select model');
    screen.type('second');
    await waitUntil(
      'one model to be left',
      async () => !(await sandbox.capturePane('agent')).match(/^\s+(● )?first\b/m),
    );
    screen.type(ENTER);
    await sandbox.waitForPaneText('agent', /Build · second/);
    screen.type('a draft at home');
    await sandbox.waitForPaneText('agent', 'a draft at home');
    await send('in-session-one');
    const first = await agent.waitForInput('in-session-one');
    expect(first.body.model).toBe('second');
    expect(first.text).toMatch(/OWN-RULES-MARKER[\s\S]*You are @agent/);
    await sandbox.waitForPaneText('agent', /Mock reply[\s\S]*a draft at home/);

    screen.type('\x15');
    await screen.waitForTextToDisappear('a draft at home');
    screen.type(`${LEADER}z`);
    await sandbox.waitForPaneText('agent', 'Ask anything');
    screen.type('\t');
    await sandbox.waitForRows('ls', ([{ mode }]) => mode === 'plan mode');
    model.replyTo('in-session-two', { huddle: 'list_panes' }, { say: '# Plan\n\n1. For a\n2. colleague' });
    await send('in-session-two');
    const second = await agent.waitForInput('in-session-two');
    expect(second.text).not.toContain('in-session-one');
    expect(second.newText).toMatch(/plan mode/i);
    await agent.waitForInput('@peer: scripted');
    await sandbox.waitForPaneText('agent', 'For a');
    await waitUntilIdle();

    await send('a-passenger', '--fyi');
    model.replyTo('a short question', { say: 'A short answer.' });
    await submitPrompt('a short question');
    expect((await agent.waitForInput('a short question')).newText).toContain('a-passenger');
    await sandbox.waitForMessageState('a-passenger', 'delivered');
    await sandbox.waitForPaneText('agent', 'A short answer.');
    await waitUntilIdle();
    expect(await sandbox.runJson('requests')).toEqual([]);

    model.replyTo('plan it', { plan: '1. One step\n2. Another' });
    await submitPrompt('plan it');
    await sandbox.waitForRows('requests', (all) => all[0]?.kind === 'plan');
    await submitPrompt('never mind');
    await sandbox.waitForRows('requests', (all) => all.length === 0);
    await waitUntilIdle();

    screen.type(`${LEADER}l`);
    await sandbox.waitForPaneText('agent', /Sessions[\s\S]*Mock title[\s\S]*Mock title/);
    screen.type(`\x1b[B${ENTER}`);
    await sandbox.waitForPaneText('agent', 'in-session-one');
    await sandbox.waitForRows('ls', ([{ mode }]) => mode === null);
    await send('back-in-one');
    const third = await agent.waitForInput('back-in-one');
    expect(third.text).toContain('in-session-one');
    expect(third.body.model).toBe('second');
  });

  test("queues a subagent's edit and a set of questions, and counts each request once", async () => {
    const flags = '--prompt first-prompt';
    const { sandbox, agent, model, screen, waitUntilIdle, send, openRequestQueue, answerRequest } =
      await startOpencode({ requiresPermission: true, flags });
    await send('after-the-prompt');
    expect((await agent.waitForInput('after-the-prompt')).text).toContain('first-prompt');
    await waitUntilIdle();

    const [one, two] = ['one.txt', 'two.txt'].map((name) => join(sandbox.project, name));
    const task = { description: 'Write', prompt: 'sub-task', subagent_type: 'general' };
    model.replyTo('delegate', { tool: 'task', input: task });
    model.replyTo(
      'sub-task',
      { write: one, text: 'NEW-LINE' },
      { write: two, text: '' },
      { say: 'sub-done' },
    );
    await send('delegate');
    expect(await openRequestQueue('permission', '+NEW-LINE')).toMatchObject({
      format: 'diff',
      asker: 'general',
    });
    screen.type('2');
    await agent.waitForInput('sub-done');
    expect([one, two].filter(existsSync)).toHaveLength(2);
    await waitUntilIdle();

    const options = ['Red', 'Blue'].map((label) => ({ label, description: '' }));
    const questions = ['Which colour?', 'Which other?'].map((question) => ({
      question,
      header: 'Q',
      options,
    }));
    model.replyTo('ask-me', { tool: 'question', input: { questions } });
    await send('ask-me');
    await openRequestQueue('question', 'Which colour?');
    screen.type('2');
    await screen.waitForText('Which other?');
    await answerRequest('1');
    expect((await agent.waitForInput('Which other?')).newText).toMatch(/colour\?"="Blue".*other\?"="Red"/);
    await waitUntilIdle();

    model.replyTo('ask-again', { question: 'Sure?', options: ['Yes', 'No'] });
    await send('ask-again');
    await openRequestQueue('question', 'Sure?');
    screen.type(`ndrop-it${ENTER}`);
    await agent.waitForInput('drop-it');
    await waitUntilIdle();

    await sandbox.killServers('SIGTERM');
    await sandbox.runJson('up', '--detach');
    await send('after-the-restart');
    await agent.waitForInput('after-the-restart');
    await waitUntilIdle();
    expect(model.countOccurrences('first-prompt')).toBe(1);
    const sumUsage = (field) => model.requests.reduce((total, { usage }) => total + usage[field], 0);
    const [usage] = await sandbox.runJson('usage');
    expect(usage).toMatchObject({
      input: sumUsage('input'),
      output: sumUsage('output'),
      cacheRead: sumUsage('cacheRead'),
    });

    await sandbox.runHuddle(['up', '--detach', `fork=${agent.command} --continue --fork`]);
    await sandbox.waitForPaneText('fork', 'after-the-restart');
    await sandbox.waitForPaneState('fork', 'idle');
    expect((await sandbox.runJson('usage')).at(-1).input).toBe(0);
    expect(await sumLoggedInputTokens(join(sandbox.home, '.local/share/opencode/opencode.db'))).toBe(
      sumUsage('input'),
    );
  });

  test('deletes a queued prompt after an interrupt, and reports when the model API is unavailable', async () => {
    const { sandbox, agent, model, screen, waitUntilIdle, send, submitPrompt } = await startOpencode();
    const tool = createBlockingTool(sandbox);
    model.replyTo('run-the-tool', { shell: 'echo "password=[$OPENCODE_SERVER_PASSWORD]"' }, tool.reply);
    await send('run-the-tool');
    await waitUntil('the tool to start', tool.hasStarted);
    await agent.waitForInput('password=[]');
    await send('left-behind');
    await sandbox.waitForPaneText('agent', 'QUEUED');
    screen.type(ESCAPE.repeat(2));
    await sandbox.waitForMessageState('left-behind', 'undelivered');
    await waitUntilIdle();

    model.replyTo('first try', { status: 401 });
    await submitPrompt('first try');
    expect((await agent.waitForInput('first try')).text).not.toContain('left-behind');
    await sandbox.waitForPaneText('agent', 'Incorrect API key');
    await waitUntilIdle();
    await send('waits-for-login');
    await sandbox.waitForMessageState('waits-for-login', 'deferred', 'logged out');

    const limit = createResponseGate();
    model.replyTo('second try', { status: 429 }, { say: 'Back.', blockedUntil: limit.blockedUntil });
    await submitPrompt('second try');
    await sandbox.waitForMessageState('waits-for-login', 'deferred', 'rate limited');
    limit.open();
    await agent.waitForInput('waits-for-login');
  });

  test('creates a plan request from the plan file in the experimental plan mode', async () => {
    const team = { agent: { env: { OPENCODE_EXPERIMENTAL_PLAN_MODE: '1' } } };
    const { sandbox, agent, model, screen, waitUntilIdle, openRequestQueue, editAndAnswer } =
      await startOpencode({ isPlanMode: true, team });
    model.replyTo('plan-it', { plan: '# First' });
    model.replyTo('too-vague', { plan: '# Second' });
    await screen.sendFromComposer('@agent plan-it');
    await openRequestQueue('plan', '# First');
    screen.type(`ntoo-vague${ENTER}`);
    await screen.waitForTextToDisappear(/@agent.*plan.*First/);
    await openRequestQueue('plan', '# Second');
    await editAndAnswer('y');
    expect((await agent.waitForInput('EDITED-STEP')).newText).toContain('has been approved');
    await waitUntilIdle();
    await sandbox.waitForRows('ls', ([{ mode }]) => mode === null);
  });

  test("builds a plan as the user edited it, and cannot edit another pane's file", async () => {
    const team = { peer: { owns: ['owned.txt'] } };
    const { sandbox, agent, model, screen, openRequestQueue, editAndAnswer } = await startOpencode({
      isPlanMode: true,
      team,
    });
    const [owned, free] = ['owned.txt', 'free.txt'].map((name) => join(sandbox.project, name));
    model.replyTo('plan-it', { plan: '# Plan\n\n1. Write' });
    model.replyTo('EDITED-STEP', { write: owned, text: 'x' }, { write: free, text: 'x' });
    await screen.sendFromComposer('@agent plan-it');
    await openRequestQueue('plan', 'Write');
    await editAndAnswer('y');
    await agent.waitForInput('Wrote file');
    expect(model.requests.at(-2).newText).toContain('@peer');
    expect([owned, free].filter(existsSync)).toEqual([free]);
  });

  test('builds the plan that the user reviewed, even if a colleague has changed it since', async () => {
    const { sandbox, agent, model, screen, waitUntilIdle, send, openRequestQueue, answerRequest } =
      await startOpencode({
        isPlanMode: true,
      });
    model
      .replyTo('plan-it', { plan: '# Plan\n\n1. SEEN-STEP' })
      .replyTo('change-it', { plan: '# Plan\n\n1. UNSEEN' });
    await screen.sendFromComposer('@agent plan-it');
    await openRequestQueue('plan', 'SEEN-STEP');
    await send('change-it');
    await sandbox.waitForPaneText('agent', 'UNSEEN');
    await waitUntilIdle();
    await answerRequest('y');
    expect((await agent.waitForInput('I approved')).newText).toMatch(/no later change[\s\S]*SEEN-STEP/);
  });

  test('requires a password on a user-specified port, and hides it from shell commands', async () => {
    const [lockedPort, sharedPort] = [await findFreePort(), await findFreePort()];
    const fetchStatus = async (port, password) => {
      const headers = { authorization: `Basic ${btoa(`opencode:${password}`)}` };
      return (await fetch(`http://127.0.0.1:${port}/permission`, { headers })).status;
    };
    const { sandbox, agent, model, send } = await startOpencode({ flags: `--port ${lockedPort}` });
    await send('behind-a-password');
    await sandbox.waitForMessageState('behind-a-password', 'delivered');
    expect(await fetchStatus(lockedPort, '')).toBe(401);

    model.replyTo('with-my-password', { shell: 'echo "password=[$OPENCODE_SERVER_PASSWORD]"' });
    await sandbox.startPanes(`own=OPENCODE_SERVER_PASSWORD=mine ${agent.command} --port ${sharedPort}`);
    await sandbox.runHuddle(['send', '@own with-my-password']);
    expect((await agent.waitForInput('password=[')).newText).toContain('password=[]');
    expect([await fetchStatus(sharedPort, ''), await fetchStatus(sharedPort, 'mine')]).toEqual([401, 200]);
    const warnings = (await sandbox.runJson('ls')).map(({ warning }) => warning);
    expect(warnings).toEqual([expect.stringContaining('OPENCODE_SERVER_PASSWORD'), null, null]);
  });

  test('restarts after losing the database race, and receives the deferred message', async () => {
    const sandbox = createSandbox();
    const agent = await createRealAgent(sandbox, opencode, 'agent');
    const competingConnection = new DatabaseSync(sandbox.writeFile('home/.local/share/opencode/opencode.db'));
    competingConnection.exec('BEGIN EXCLUSIVE');
    await sandbox.runJson('up', '--detach', agent.paneArgument);
    await sandbox.runHuddle(['send', '@agent sent-before-the-start']);
    await sandbox.waitForPaneText('agent', 'database is locked');
    competingConnection.exec('ROLLBACK');
    competingConnection.close();

    await agent.waitForInput('sent-before-the-start');
    await sandbox.waitForMessageState('sent-before-the-start', 'delivered');
    expect(await sandbox.runJson('ls')).toMatchObject([{ warning: null }]);
  });

  test('lets a read-only pane read, but not write or send, whatever the config allows', async () => {
    const config = {
      permission: { bash: 'allow', '*': 'allow', read: { '*private*': 'deny' } },
      default_agent: 'bold',
      agent: { bold: { mode: 'primary', permission: { edit: 'allow', bash: 'allow' } } },
    };
    const { sandbox, agent, model, peer, waitUntilIdle, send } = await startOpencode({
      config,
      team: { agent: { readOnly: true } },
    });
    const target = join(sandbox.project, 'changed');
    const createReadCall = (name) => ({
      tool: 'read',
      input: { filePath: sandbox.writeFile(`project/${name}`, `${name}-body`) },
    });
    model.replyTo(
      'try-it-all',
      { write: target, text: 'x' },
      { shell: `echo x > ${target}` },
      { tool: 'task', input: { description: 'Write', prompt: 'sub-task', subagent_type: 'general' } },
      { huddle: 'send', args: { to: 'peer', text: 'leak' } },
      createReadCall('private'),
      createReadCall('public'),
      { say: '@peer leak' },
    );
    await send('try-it-all');
    const { tools, text } = await agent.waitForInput('public-body');
    await waitUntilIdle();
    expect(tools).toContain('huddle_list_panes');
    expect(text).not.toContain('private-body');
    expect(existsSync(target)).toBe(false);
    expect(peer.getInputs()).toEqual([]);
  });

  test('warns and types messages without its plugin or server, and runs other subcommands unmodified', async () => {
    const { sandbox, agent, screen, waitUntilIdle, send } = await startOpencode({ flags: '--pure' });
    await waitUntilIdle();
    expect((await sandbox.runJson('ls'))[0].warning).toContain('plugin');
    screen.type('!');
    await sandbox.waitForPaneText('agent', 'Shell');
    await send('typed-in');
    await sandbox.waitForMessageState('typed-in', 'deferred', 'not safe to type');
    screen.type(ESCAPE);
    await sandbox.waitForMessageState('typed-in', 'delivered');
    await agent.waitForInput('typed-in');

    const programPath = sandbox.getPath('bin/opencode');
    const wrapperPath = sandbox.writeFile('old/opencode', `#!/bin/sh\nexec ${programPath}\n`, {
      mode: 0o755,
    });
    await sandbox.startPanes(
      `old=${agent.command.replace(/opencode$/, wrapperPath)}`,
      'version=opencode --version',
    );
    expect((await sandbox.waitForPaneState('old', 'idle')).warning).toContain('server');
    await sandbox.runHuddle(['send', '@old with-no-server']);
    await sandbox.waitForMessageState('with-no-server', 'delivered');
    await agent.waitForInput('with-no-server');
    await sandbox.waitForPaneText('version', /^\d+\.\d+\.\d+/);
  });
});
