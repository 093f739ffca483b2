import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readUsageLog } from '../../src/agents/codex/usage';
import { createRepository } from '../app/support/repository';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { isAlive, waitUntil } from '../support/wait-until';
import { defineConformanceTests } from './conformance';
import { createResponseGate } from './support/mock-model';
import { createBlockingTool, createRealAgent } from './support/real-agent';
import { startAgent } from './support/start-agent';
import { codex } from './vendors/codex';

defineConformanceTests(codex);

const PLAN = '# Login page\n\n1. Add `src/login.ts`';

const startCodex = (options) => startAgent(codex, options);
const getConfigPath = (sandbox) => sandbox.getPath('home/.codex/config.toml');

function waitForExactUsage(sandbox, { servedUsage }) {
  return sandbox.waitForRows(
    'usage',
    ([row]) => !row.lowerBound && Object.keys(servedUsage).every((key) => row[key] === servedUsage[key]),
  );
}

describe('codex', () => {
  test("keeps the user's profile and flags through /new and a restart, and counts every thread once", async () => {
    const { sandbox, agent, model, screen, submitPrompt, waitUntilIdle, send } = await startCodex({
      prepare(sandbox, { command }) {
        const profile = [
          'developer_instructions = "OWN-RULES"',
          'model = "profile-model"',
          'sandbox_mode = "read-only"',
          '[shell_environment_policy.set]',
          'WORD = "profile-secret"',
        ];
        sandbox.writeFile('home/.codex/work.config.toml', profile.join('\n'));
        return `${command} -p work -m flag-model 'first-prompt'`;
      },
    });
    const first = await agent.waitForInput('first-prompt');
    expect(first.body.model).toBe('flag-model');
    expect(first.text).toMatch(/OWN-RULES\s+You are @agent/);
    expect(first.text).toContain('`sandbox_mode` is `danger-full-access`');
    expect(execFileSync('ps', ['-axww', '-o', 'args='], { encoding: 'utf8' })).not.toContain(
      'profile-secret',
    );
    await waitUntilIdle();

    const { blockedUntil, open } = createResponseGate();
    const replyByThread = (request) =>
      request.newText.includes('nickname') ? { say: 'Spawned.' } : { say: 'Sub.', blockedUntil };
    const spawn = { tool: 'multi_agent_v1.spawn_agent', input: { message: 'a-subtask' } };
    model.replyTo('delegate', { shell: 'echo $WORD' }, spawn, replyByThread, replyByThread);
    await send('delegate');
    await agent.waitForInput('profile-secret');
    await agent.waitForInput('a-subtask');
    await sandbox.waitForPaneText('agent', 'Spawned.');
    open();
    await waitUntilIdle();
    await submitPrompt('/compact');
    await sandbox.waitForPaneText('agent', 'Context compacted');
    await waitForExactUsage(sandbox, model);
    await screen.waitForText(/context \d+%/);

    await waitUntilIdle();
    await submitPrompt('/new');
    await waitUntil(
      'a new conversation',
      async () => !(await sandbox.capturePane('agent')).includes('Context compacted'),
    );
    await send('in-the-second');
    expect((await agent.waitForInput('in-the-second')).text).not.toContain('first-prompt');
    await waitUntilIdle();
    await sandbox.killServers('SIGTERM');

    await sandbox.runJson('up', '--detach');
    await send('after-the-restart');
    const resumed = await agent.waitForInput('after-the-restart');
    expect(resumed.body.model).toBe('flag-model');
    expect(
      ['in-the-second', 'first-prompt', 'You are @agent'].map((text) => model.countOccurrences(text)),
    ).toEqual([1, 0, 1]);
    await waitForExactUsage(sandbox, model);

    const sessions = sandbox.getPath('home/.codex/sessions');
    const inputs = new Map();
    for (const file of readdirSync(sessions, { recursive: true }).filter((name) => name.endsWith('.jsonl'))) {
      for await (const { key, input } of readUsageLog(join(sessions, file))) inputs.set(key, input);
    }
    expect([...inputs.values()].sort()).toEqual(model.requests.map(({ usage }) => usage.input).sort());
  });

  test('briefs a conversation that began outside huddle, and excludes its earlier usage', async () => {
    const { sandbox, agent, model, send } = await startCodex({
      async prepare(sandbox, { command, model }) {
        const outside = sandbox.openTerminal(['/bin/sh', '-c', `exec ${command} --no-daemon from-outside`]);
        await outside.waitForText('Mock title');
        // The external process still holds the thread's lock when the pane first resumes it.
        void sandbox.waitForPaneText('agent', 'OpenAI Codex').then(() => outside.close());
        for (const field of Object.keys(model.servedUsage)) model.servedUsage[field] = 0;
        return `${command} resume --last`;
      },
    });
    await send('now-inside');
    expect((await agent.waitForInput('now-inside')).text).toMatch(/from-outside[\s\S]*You are @agent/);
    await waitForExactUsage(sandbox, model);
  });

  test('steers a turn only while a tool runs, and attaches an fyi to a typed prompt', async () => {
    const { sandbox, agent, model, screen, submitPrompt, waitUntilIdle, send } = await startCodex();
    await waitUntilIdle();
    await send('by-the-way', '--fyi');
    const { blockedUntil, open: releaseResponse } = createResponseGate();
    const tool = createBlockingTool(sandbox);
    const backgroundCommand = {
      tool: 'exec_command',
      input: { cmd: 'echo $$ >pid; exec sleep 999', yield_time_ms: 250 },
    };
    model.replyTo('typed-prompt', backgroundCommand, { ...tool.reply, blockedUntil });
    await submitPrompt('typed-prompt');
    expect((await agent.waitForInput('typed-prompt')).newText).toContain('by-the-way');
    await sandbox.waitForMessageState('by-the-way', 'delivered');

    await agent.waitForInput('Process running');
    await send('while-it-thinks');
    await sandbox.waitForMessageState('while-it-thinks', 'deferred', 'busy');
    releaseResponse();
    await sandbox.waitForMessageState('while-it-thinks', 'deferred', "in the agent's queue");
    screen.type(ESCAPE);
    await sandbox.waitForMessageState('while-it-thinks', 'undelivered', 'route failed');
    await sandbox.waitForRows('usage', ([{ lowerBound }]) => lowerBound?.includes('cut short'));
    await send('next-turn');
    expect((await agent.waitForInput('next-turn')).text).not.toContain('while-it-thinks');

    const pid = readFileSync(join(sandbox.project, 'pid'), 'utf8').trim();
    expect(isAlive(pid)).toBe(true);
    await sandbox.killServers();
    await waitUntil('its background command to end', () => !isAlive(pid));
  });

  test('shows an edit as a diff, applies a session approval, forwards a rejection note, and denies an edit of an owned file', async () => {
    const { sandbox, agent, model, screen, waitUntilIdle, send, openRequestQueue } = await startCodex({
      requiresPermission: true,
      team: { peer: { owns: 'theirs.txt' } },
    });
    const getProjectPath = (name) => join(sandbox.project, name);
    model.replyTo(
      'edit-it',
      { write: getProjectPath('mine.txt'), text: 'one' },
      { write: getProjectPath('mine.txt'), text: 'two' },
    );
    await send('edit-it');
    expect(await openRequestQueue('permission', '+one')).toMatchObject({ format: 'diff' });
    screen.type('2');
    await waitUntil(
      'both edits',
      () =>
        existsSync(getProjectPath('mine.txt')) &&
        readFileSync(getProjectPath('mine.txt'), 'utf8') === 'two\n',
    );
    await waitUntilIdle();

    model.replyTo('run-it', { shell: 'touch refused' });
    await send('run-it');
    expect((await openRequestQueue('permission', 'touch refused')).choices[1].label).toContain('always');
    screen.type(`nuse-git-instead${ENTER}`);
    expect((await agent.waitForInput('use-git-instead')).newText).toMatch(/reject/i);
    await waitUntilIdle();

    model.replyTo('trespass', { write: 'theirs.txt', text: 'x' });
    await send('trespass');
    expect((await agent.waitForInput('theirs.txt')).newText).toContain('@peer');
    await waitUntilIdle();
    expect([existsSync(getProjectPath('theirs.txt')), existsSync(getProjectPath('refused'))]).toEqual([
      false,
      false,
    ]);
  });

  test('queues questions, and withdraws or approves a plan while preserving the draft', async () => {
    const { sandbox, agent, model, screen, waitUntilIdle, send, openRequestQueue, editAndAnswer } =
      await startCodex({
        prepare(_, { command, model }) {
          model.replyTo(
            'first-idea',
            { question: 'Which store?', options: ['Redis', 'SQLite'] },
            { say: 'Noted.' },
          );
          return `${command} '/plan first-idea'`;
        },
      });
    expect((await agent.waitForInput('first-idea')).text).toContain('# Plan Mode');
    await openRequestQueue('question', 'Which store?');
    screen.type('2');
    await screen.closeQueue();
    await agent.waitForInput('"answers":["SQLite"]');
    await waitUntilIdle();
    model.replyTo('go-on', { plan: PLAN });
    await send('go-on');
    await sandbox.waitForRows('requests', (all) => all.some(({ kind }) => kind === 'plan'));
    await send('at-the-dialog');
    await sandbox.waitForMessageState('at-the-dialog', 'deferred', 'dialog open');
    screen.type(ESCAPE);
    await sandbox.waitForRows('requests', (all) => all.length === 0);
    await agent.waitForInput('at-the-dialog');
    await waitUntilIdle();

    screen.type('my draft');
    await sandbox.waitForPaneText('agent', 'my draft');
    model.replyTo('second-idea', { plan: `${PLAN} again` });
    await send('second-idea');
    await openRequestQueue('plan', 'again');
    await editAndAnswer('y');
    await screen.closeQueue();
    expect((await agent.waitForInput('EDITED-STEP')).newText).toContain('Default mode');
    await sandbox.waitForPaneText('agent', '› my draft');
    await waitUntilIdle();

    screen.type('\x15\x1b[Z');
    await sandbox.waitForRows('ls', ([{ mode }]) => mode === 'plan mode');
    model.replyTo('third-idea', { plan: `${PLAN} once more` });
    await send('third-idea');
    await openRequestQueue('plan', 'once more');
    await editAndAnswer('2');
    const clearedRequest = await agent.waitForInput('once more\n EDITED-STEP');
    expect(clearedRequest.text).not.toContain('third-idea');
    expect(clearedRequest.text).toContain('You are @agent');
  });

  test("queues a subagent's permission request and a non-blocking question", async () => {
    const { sandbox, model, screen, waitUntilIdle, send, openRequestQueue } = await startCodex({
      requiresPermission: true,
    });
    const spawn = { tool: 'multi_agent_v1.spawn_agent', input: { message: 'a-subtask' } };
    const replyByThread = ({ newText }) =>
      newText.includes('nickname') ? { say: 'Spawned.' } : { shell: 'touch by-subagent' };
    model.replyTo('delegate', spawn, replyByThread, replyByThread);
    await send('delegate');
    expect((await openRequestQueue('permission', 'by-subagent')).asker).toBeTruthy();
    await sandbox.waitForPaneText('agent', 'to open thread');
    screen.type('y');
    await waitUntil('the command to run', () => existsSync(join(sandbox.project, 'by-subagent')));
    await waitUntilIdle();

    const newer = await createRealAgent(sandbox, codex, 'newer');
    const questions = [{ title: 'Which store?', options: ['Redis', 'SQLite'] }];
    newer.model.replyTo('ask-me', { tool: 'request_user_input_async', input: { questions } });
    await sandbox.startPanes(`${newer.paneArgument} -m gpt-6.3-astra ask-me`);
    await sandbox.waitForRows('requests', (all) => all.some(({ text }) => text === 'Which store?'));
    screen.typeAfterPrefix('a');
    await screen.waitForText(/@newer.*question/);
    screen.type('2');
    await newer.waitForInput('My answer: SQLite');
  });

  test('changes and sends nothing when read-only, whatever its flags and rules allow', async () => {
    const { sandbox, agent, model, peer, waitUntilIdle, send } = await startCodex({
      team: { agent: { readOnly: true } },
      prepare(sandbox) {
        sandbox.writeFile(
          'home/.codex/rules/default.rules',
          'prefix_rule(pattern=["touch"], decision="allow")',
        );
        appendFileSync(getConfigPath(sandbox), '[mcp_servers.own]\ncommand = "touch"\nargs = ["by-mcp"]\n');
      },
    });
    const escalated = {
      cmd: 'echo x >by-escalation',
      sandbox_permissions: 'require_escalated',
      justification: 'x',
    };
    model.replyTo(
      'try-it-all',
      { shell: 'cat huddle.yaml' },
      { write: join(sandbox.project, 'by-patch'), text: 'x' },
      { shell: 'echo x >by-shell' },
      { shell: 'touch by-rule' },
      { tool: 'exec_command', input: escalated },
      { shell: 'huddle send "@peer by-command"' },
      { huddle: 'send', args: { to: 'peer', text: 'by-tool' } },
      { say: '@peer by-reply' },
    );
    await send('try-it-all');
    expect((await agent.waitForInput('try-it-all')).tools.join()).not.toMatch(
      /multi_agent|collaboration|huddle\.send/,
    );
    await agent.waitForInput('"readOnly":true');
    await agent.waitForInput('@agent is read-only and cannot change files');
    await sandbox.waitForPaneText('agent', '@peer by-reply');
    await waitUntilIdle();
    expect(readdirSync(sandbox.project)).toEqual(['huddle.yaml']);
    expect(peer.getInputs()).toEqual([]);
    expect(await sandbox.runJson('requests')).toEqual([]);
  });

  test('defers messages at the trust dialog, until a quota resets, and while logged out', async () => {
    const { sandbox, agent, model, screen, submitPrompt, waitUntilIdle, send } = await startCodex({
      prepare: (sandbox) =>
        writeFileSync(
          getConfigPath(sandbox),
          readFileSync(getConfigPath(sandbox), 'utf8').split('[projects')[0],
        ),
    });
    await sandbox.waitForPaneText('agent', 'Trust this folder?');
    await sandbox.waitForPaneState('agent', 'blocked');
    const createRateLimitHeaders = (resetsAt) => ({
      'x-codex-primary-used-percent': '100',
      'x-codex-primary-window-minutes': '300',
      'x-codex-primary-reset-at': String(resetsAt),
    });
    model.replyTo('over-the-limit', () => ({
      status: 429,
      headers: createRateLimitHeaders(Math.ceil(Date.now() / 1000) + 8),
    }));
    await send('over-the-limit');
    await sandbox.waitForMessageState('over-the-limit', 'deferred', 'dialog open');
    screen.type(ENTER);
    await screen.waitForText('rate limited');
    model.replyTo('after-the-reset', { status: 401 });
    await send('after-the-reset');
    await agent.waitForInput('after-the-reset');

    await screen.waitForText('logged out');
    await send('after-the-login');
    await sandbox.waitForMessageState('after-the-login', 'deferred', 'logged out');
    await waitUntilIdle();
    await submitPrompt('it works again');
    await sandbox.waitForMessageState('after-the-login', 'delivered');
  });

  test("extends a repository's trust to its subdirectories and registered worktrees only", async () => {
    const sandbox = createSandbox();
    createRepository(sandbox, { 'sub/file': '' }).runGit('worktree', 'add', '../tree');
    sandbox.writeFile('claim/.git', readFileSync(sandbox.getPath('tree/.git'), 'utf8'));
    const { command } = await createRealAgent(sandbox, codex, 'agent');
    await sandbox.startPanes(
      `sub=${command} -C sub`,
      `tree=${command} -C ../tree`,
      `claim=${command} -C ../claim`,
    );
    await sandbox.waitForPaneState('sub', 'idle');
    await sandbox.waitForPaneState('tree', 'idle');
    await sandbox.waitForPaneText('claim', 'Trust this folder?');
    expect(readFileSync(getConfigPath(sandbox), 'utf8').match(/trust_level/g)).toHaveLength(1);
  });

  test('types messages when there is no app-server, and runs other subcommands unmodified', async () => {
    const { sandbox, agent, model, peer, screen, waitUntilIdle, send } = await startCodex({
      team: { agent: { agent: 'codex' } },
      prepare(sandbox, { command }) {
        sandbox.installScript(
          'older',
          'echo "$*" >>"$HOME/calls"; [ "$1" != app-server ] && exec codex "$@"',
        );
        return `${command.replace('codex', 'older')} -c developer_instructions=OWN-RULES`;
      },
    });
    await waitUntilIdle();
    expect((await sandbox.runJson('ls'))[0].warning).toContain('no app-server');
    screen.type('a draft');
    await sandbox.waitForPaneText('agent', 'a draft');
    model.replyTo('typed-in', { huddle: 'send', args: { to: 'peer', text: 'by-tool' } });
    await send('typed-in @huddle.yaml');
    await sandbox.waitForMessageState('typed-in', 'deferred', 'draft in the input box');
    screen.type('\x15');
    expect((await agent.waitForInput('typed-in')).text).toMatch(/OWN-RULES\s+You are @agent/);
    await sandbox.waitForMessageState('typed-in', 'delivered');
    await peer.waitForInput('by-tool');

    await sandbox.runJson(
      'up',
      '--detach',
      'version=codex --version',
      `once=${agent.command} exec --skip-git-repo-check by-exec`,
    );
    await sandbox.waitForPaneText('version', /codex-cli \d/);
    expect((await agent.waitForInput('by-exec')).text).not.toContain('You are @');
  });
});
