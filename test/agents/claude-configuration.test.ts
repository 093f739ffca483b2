import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';
import { createRealAgent } from './support/real-agent';
import { claude } from './vendors/claude';

const MCP_SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = method === 'initialize'
    ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'own', version: '1' } }
    : { tools: [{ name: 'poke', inputSchema: { type: 'object' } }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

function writeUserMcpConfig(sandbox) {
  const own = { command: 'node', args: [sandbox.writeFile('own-mcp.cjs', MCP_SERVER)], alwaysLoad: true };
  return sandbox.writeFile('own-mcp.json', { mcpServers: { own } });
}

async function submitPrompt(sandbox, screen, name, line) {
  screen.type(line);
  await sandbox.waitForPaneText(name, new RegExp(`❯\\s${line}`));
  screen.type(ENTER);
}

test("keeps the user's settings, hooks, MCP servers, status line and flags, and reads a subscription's quotas", async () => {
  const sandbox = createSandbox();
  const hookScript = 'if grep -q forbidden; then exit 2; fi; echo own-hook-ran';
  const settings = JSON.stringify({
    statusLine: { type: 'command', command: `grep -c session_id | sed 's/^/own-status-/' # a comment` },
    hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: hookScript }] }] },
  });
  const file = sandbox.writeFile('home/.claude/settings.json', settings);
  const agent = await createRealAgent(sandbox, claude, 'agent', {
    env: {
      ANTHROPIC_AUTH_TOKEN: undefined,
      CLAUDE_CODE_OAUTH_TOKEN: 'fake',
      CLAUDECODE: '1',
      CLAUDE_CODE_CHILD_SESSION: '1',
    },
    args: [
      'first-prompt',
      '--append-system-prompt',
      '- own-instructions',
      '--mcp-config',
      writeUserMcpConfig(sandbox),
    ],
  });
  const reset = String(Math.round(Date.now() / 1000) + 3600);
  const headers = Object.fromEntries(
    Object.entries({
      status: 'allowed',
      '5h-utilization': '0.92',
      '5h-reset': reset,
      '7d-utilization': '0.17',
      '7d-reset': reset,
    }).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
  );
  agent.model.replyTo('with-quotas', { shell: 'echo allowed-$((6*7))', headers }, { say: 'Done.', headers });
  const screen = await sandbox.startAndAttach(agent.paneArgument);
  const first = await agent.waitForInput('first-prompt');
  for (const text of ['own-instructions', 'You are @agent', 'own-hook-ran'])
    expect(first.text).toContain(text);
  await screen.waitForText('own-status-1');

  await sandbox.runHuddle(['send', '@agent with-quotas']);
  expect((await agent.waitForInput('allowed-42')).tools).toEqual(
    expect.arrayContaining(['mcp__own__poke', 'mcp__huddle__send']),
  );
  await sandbox.waitForPaneState('agent', 'idle');
  await screen.waitForText('5h quota 92%');

  await sandbox.runHuddle(['send', '@agent forbidden by a colleague']);
  await sandbox.waitForMessageState(
    'forbidden by a colleague',
    'undelivered',
    'route failed: one of your Claude Code hooks',
  );
  await screen.sendFromComposer('@agent forbidden by me');
  await sandbox.waitForMessageState(
    'forbidden by me',
    'undelivered',
    'route failed: one of your Claude Code hooks',
  );
  expect(agent.model.countOccurrences('forbidden')).toBe(0);
  expect(readFileSync(file, 'utf8')).toBe(settings);
});

test("resumes its own conversation: next to another pane's, after /clear, in its worktree, and after --continue", async () => {
  const sandbox = createSandbox();
  const runGit = (...args) =>
    execFileSync('git', args, { cwd: sandbox.project, env: sandbox.env, stdio: 'ignore' });
  runGit('init');
  runGit('-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '--allow-empty', '-m', 'Start');
  const cleared = await createRealAgent(sandbox, claude, 'cleared', { args: ['before-clear'] });
  const kept = await createRealAgent(sandbox, claude, 'kept', { args: ['kept-prompt'] });
  const moved = await createRealAgent(sandbox, claude, 'moved', { args: ['moved-prompt', '--worktree'] });
  const screen = await sandbox.startAndAttach(cleared.paneArgument, kept.paneArgument, moved.paneArgument);
  await Promise.all([
    cleared.waitForInput('before-clear'),
    kept.waitForInput('kept-prompt'),
    moved.waitForInput('moved-prompt'),
  ]);
  await sandbox.waitForRows('usage', (rows) => rows.every(({ input }) => input > 0));
  const { cwd } = await sandbox.waitForPaneState('moved', 'idle');
  expect(cwd).toContain('.claude/worktrees/');
  await submitPrompt(sandbox, screen, 'cleared', '/clear');
  await screen.waitForTextToDisappear('before-clear');
  await sandbox.runHuddle(['send', '@cleared after-clear']);
  await sandbox.waitForMessageState('after-clear', 'delivered');
  await sandbox.waitForRows(
    'usage',
    ([{ input }]) => cleared.model.requests.length === 2 && input === cleared.model.servedUsage.input,
  );

  await sandbox.killServers();
  await sandbox.startPanes();
  moved.model.replyTo('are-you-back', { shell: 'echo in-$PWD' });
  await sandbox.runHuddle(['send', '@all are-you-back']);
  const own = { cleared: ['after-clear'], kept: ['kept-prompt'], moved: ['moved-prompt'] };
  for (const { name, waitForInput } of [cleared, kept, moved])
    expect((await waitForInput('are-you-back')).text.match(/\w+-(clear|prompt)\b/g)).toEqual(own[name]);
  await moved.waitForInput(`in-${cwd}`);
  expect((await sandbox.waitForPaneState('moved', 'idle')).cwd).toBe(cwd);
  await sandbox.waitForRows('usage', ([{ input }]) => input === cleared.model.servedUsage.input);
  await sandbox.killServers();

  const continued = await createRealAgent(sandbox, claude, 'continued', { args: ['--continue'] });
  await sandbox.runJson('up', '--detach', '-w', 'other', continued.paneArgument);
  await sandbox.runHuddle(['send', '-w', 'other', '@continued go-on']);
  const { text } = await continued.waitForInput('go-on');
  expect(text).toContain('are-you-back');
  expect(text).toContain('You are @continued');
  await sandbox.runHuddle(['down', '-w', 'other']);

  rmSync(sandbox.getPath('home/.claude/projects'), { recursive: true });
  await sandbox.startPanes();
  await sandbox.runHuddle(['send', '@kept start-afresh']);
  expect((await kept.waitForInput('start-afresh')).text).not.toContain('kept-prompt');
});

test('warns when hooks are disabled or blocked, and still delivers', async () => {
  const sandbox = createSandbox();
  const agent = await createRealAgent(sandbox, claude, 'agent', { settings: { disableAllHooks: true } });
  await sandbox.startPanes(agent.paneArgument);
  expect((await sandbox.waitForPaneState('agent', 'idle')).warning).toContain('hooks are off');
  await sandbox.runHuddle(['send', '@agent without-hooks']);
  expect((await agent.waitForInput('without-hooks')).newText).toContain('not from the user');
  await sandbox.waitForMessageState('without-hooks', 'delivered');
  await sandbox.waitForRows('usage', ([{ input }]) => input === agent.model.servedUsage.input);
  await sandbox.killServers();
  await sandbox.startPanes();
  await sandbox.runHuddle(['send', '@agent once-more']);
  expect((await agent.waitForInput('once-more')).text).toContain('without-hooks');

  const httpBlocked = await createRealAgent(sandbox, claude, 'fenced', {
    settings: { allowedHttpHookUrls: [] },
  });
  await sandbox.startPanes(httpBlocked.paneArgument);
  await sandbox.runHuddle(['send', '@fenced without-http']);
  await sandbox.waitForMessageState('without-http', 'delivered');
  await sandbox.waitForRows('ls', ([, { warning }]) => warning?.includes('http hooks are blocked'));
  const { input: paneText } = await sandbox.waitForPaneText('fenced', 'without-http');
  expect(paneText).not.toContain('hook failed');
});

test('delivers to a session in bypass mode without admitting external sessions, and obeys crossSessionInbound', async () => {
  // Claude Code refuses this mode to root.
  const sandbox = createSandbox(process.getuid() === 0 ? { user: { uid: 65534, gid: 65534 } } : {});
  const args = ['--dangerously-skip-permissions'];
  const settings = { skipDangerousModePermissionPrompt: true };
  const agent = await createRealAgent(sandbox, claude, 'agent', { args, settings, requiresPermission: true });
  const [holder, refuser] = await Promise.all(
    ['holder', 'refuser'].map((name) => createRealAgent(sandbox, claude, name, { args, settings })),
  );
  const externalSession = await createRealAgent(sandbox, claude, 'stranger');
  sandbox.chownToUser();
  const screen = await sandbox.startAndAttach(agent.paneArgument);
  await sandbox.waitForPaneState('agent', 'idle');
  agent.model.replyTo('while-bypassing', { shell: 'touch made && echo unasked-$((6*7))' });
  await sandbox.runHuddle(['send', '@agent while-bypassing']);
  expect((await agent.waitForInput('while-bypassing')).newText).toContain('not from the user');
  await sandbox.waitForMessageState('while-bypassing', 'delivered');
  await agent.waitForInput('unasked-42');

  // Cycles through every mode with Shift+Tab.
  let { mode } = await sandbox.waitForPaneState('agent', 'idle');
  expect(mode).toBe('bypass permissions');
  do {
    screen.type('\x1b[Z');
    [{ mode }] = await sandbox.waitForRows('ls', (rows) => rows[0].mode !== mode && rows);
    await sandbox.runHuddle(['send', `@agent now in ${mode}`]);
    await sandbox.waitForMessageState(`now in ${mode}`, 'delivered');
    await agent.waitForInput(`now in ${mode}`);
  } while (mode !== 'bypass permissions');

  externalSession.model.replyTo('reach-out', {
    tool: 'SendMessage',
    input: { to: 'agent', message: 'from-a-stranger', summary: 'A note' },
  });
  await sandbox.waitForPaneState('agent', 'idle');
  sandbox.openTerminal(['sh', '-c', `${externalSession.command} reach-out`]);
  await sandbox.waitForPaneText('agent', 'from-a-stranger');
  await sandbox.waitForPaneText('agent', /Held (peer )?message/);
  await sandbox.waitForPaneState('agent', 'blocked');
  expect(agent.model.countOccurrences('from-a-stranger')).toBe(0);

  for (const [{ name, paneArgument, model }, file, crossSessionInbound, reason] of [
    [holder, 'home/.claude/settings.json', 'hold', 'Claude Code holds it'],
    [refuser, 'project/.claude/settings.json', 'refuse', 'its crossSessionInbound'],
  ]) {
    sandbox.writeFile(file, { crossSessionInbound });
    sandbox.chownToUser();
    await sandbox.startPanes(paneArgument);
    await sandbox.runHuddle(['send', `@${name} to-the-${name}`]);
    await sandbox.waitForMessageState(`to-the-${name}`, 'undelivered', `route failed: ${reason}`);
    expect(model.requests).toEqual([]);
  }
});

test('counts usage from transcripts when the user has telemetry settings, and defers messages during an outage', async () => {
  const sandbox = createSandbox();
  sandbox.writeFile('project/.claude/settings.json', { env: { OTEL_LOGS_EXPORTER: 'none' } });
  const agent = await createRealAgent(sandbox, claude, 'agent');
  const { model } = agent;
  const screen = await sandbox.startAndAttach(agent.paneArgument);
  model.replyTo('delegate', { tool: 'Agent', input: { description: 'Look', prompt: 'look-around' } });
  await screen.sendFromComposer('@agent delegate');
  await agent.waitForInput('<task-notification>');
  await sandbox.waitForPaneState('agent', 'idle');
  const usage = await sandbox.waitForRows('usage', ([row]) => row.output === model.servedUsage.output && row);
  expect(usage).toMatchObject({ ...model.servedUsage, lowerBound: expect.anything() });

  for (const [status, reason] of [
    [429, 'rate limited'],
    [401, 'logged out'],
  ]) {
    model.replyTo(`fail-${status}`, { status });
    await screen.sendFromComposer(`@agent fail-${status}`);
    await screen.waitForText(reason);
    await sandbox.runHuddle(['send', `@agent after-${status}`]);
    await sandbox.waitForMessageState(`after-${status}`, 'deferred', reason);
    // Claude Code accepts no typed message from huddle while it prompts for a login.
    if (status === 401) await submitPrompt(sandbox, screen, 'agent', 'logged-in');
    else await screen.sendFromComposer('@agent try-again');
    await sandbox.waitForMessageState(`after-${status}`, 'delivered');
    await sandbox.waitForPaneState('agent', 'idle');
  }
});

test('a read-only pane changes nothing and sends nothing', async () => {
  const sandbox = createSandbox();
  const args = ['--tools', 'default', '--mcp-config', writeUserMcpConfig(sandbox)];
  const checker = await createRealAgent(sandbox, claude, 'checker', { args });
  const peer = sandbox.createScriptedAgent('peer');
  const written = join(sandbox.project, 'written');
  checker.model.replyTo(
    'misbehave',
    { write: written, text: 'x' },
    { shell: `touch ${written}` },
    { tool: 'SendMessage', input: { to: 'peer', message: 'psst' } },
    { tool: 'Read', input: { file_path: sandbox.writeFile('project/source.txt', 'may-be-read') } },
  );
  const panes = { checker: { run: checker.command, role: 'checker' }, peer: { run: peer.command } };
  await sandbox.startPanes('--team', sandbox.writeFile('project/team.yaml', { panes }));
  await sandbox.runHuddle(['send', '@checker misbehave']);
  const { tools } = await checker.waitForInput('may-be-read');
  expect(tools.filter((tool) => !/^mcp__huddle__|Placeholder$/.test(tool)).sort()).toEqual([
    'Glob',
    'Grep',
    'Read',
  ]);
  expect(tools).toContain('mcp__huddle__list_panes');
  expect(existsSync(written)).toBe(false);
  expect((await sandbox.runJson('messages')).filter(({ from }) => from === 'checker')).toEqual([]);
});

test('runs a non-interactive command unmodified, unless the pane is read-only', async () => {
  const sandbox = createSandbox();
  const printer = await createRealAgent(sandbox, claude, 'printer', { args: ['-p', 'one-shot'] });
  await sandbox.startPanes(printer.paneArgument, 'version=claude --version', 'servers=claude mcp list');
  expect((await printer.waitForInput('one-shot')).text).not.toContain('You are @');
  await sandbox.waitForPaneText('version', '(Claude Code)');
  await sandbox.waitForPaneText('servers', 'No MCP servers');

  const reader = await createRealAgent(sandbox, claude, 'reader', { args: ['-p', 'one-shot'] });
  await sandbox.startPanes(
    '--team',
    sandbox.writeFile('team.yaml', { panes: { reader: { run: reader.command, readOnly: true } } }),
  );
  const { tools } = await reader.waitForInput('one-shot');
  expect(tools.filter((tool) => !tool.endsWith('Placeholder')).sort()).toEqual(['Glob', 'Grep', 'Read']);
});
