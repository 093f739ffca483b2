import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createRepository, startTeam } from '../app/support/repository';
import { createSandbox } from '../support/sandbox';
import { waitUntil } from '../support/wait-until';
import { createRealAgent } from './support/real-agent';
import { claude } from './vendors/claude';
import { codex } from './vendors/codex';
import { gemini } from './vendors/gemini';
import { opencode } from './vendors/opencode';

const ROUTES = 'api: none\n\n\n\n\npage: none\n';

const createTasksCall = (args) => ({ huddle: 'tasks', args });

async function mergeBranch(screen, branch) {
  await screen.waitForText(`[${branch} @`);
  screen.type('m');
  await screen.waitForText(`Merge ${branch} into main?`);
  screen.type('y');
  await screen.waitForText('No changes.');
}

test("a team of four vendors completes the lead's tasks in two worktrees, with a collision and a merge", async () => {
  const sandbox = createSandbox();
  const { runGit, getWorktree } = createRepository(sandbox, {
    'routes.txt': ROUTES,
    'api/index.js': '',
    'web/index.js': '',
  });
  const lead = await createRealAgent(sandbox, claude, 'lead');
  const backend = await createRealAgent(sandbox, codex, 'backend');
  const frontend = await createRealAgent(sandbox, gemini, 'frontend');
  const reviewer = await createRealAgent(sandbox, opencode, 'reviewer');
  const [backendTree, frontendTree] = [getWorktree('backend'), getWorktree('frontend')];

  lead.model.replyTo(
    'Build the login',
    createTasksCall({ do: 'add', title: 'Login API', owner: 'backend' }),
    createTasksCall({ do: 'add', title: 'Login page', owner: 'frontend', after: ['t1'] }),
    createTasksCall({ do: 'add', title: 'Review', owner: 'reviewer', after: ['t1', 't2'], writes: false }),
  );
  backend.model.replyTo(
    'is ready: Login API',
    createTasksCall({ do: 'claim', id: 't1' }),
    { write: backendTree.getPath('web/stray.js'), text: 'stray\n' },
    { write: backendTree.getPath('api/login.js'), text: 'export const login = 1;\n' },
    {
      shell:
        "sed -i.old 's/api: none/api: login/' routes.txt && rm routes.txt.old && git add . && git commit -m API",
    },
    createTasksCall({ do: 'done', id: 't1', result: 'POST /login works.' }),
  );
  frontend.model.replyTo(
    'is ready: Login page',
    createTasksCall({ do: 'claim', id: 't2' }),
    { write: frontendTree.getPath('api/stray.js'), text: 'stray\n' },
    { write: frontendTree.getPath('web/login.js'), text: 'export const page = 2;\n' },
    { write: frontendTree.getPath('routes.txt'), text: ROUTES.replace('page: none', 'page: login') },
    createTasksCall({ do: 'done', id: 't2', result: 'The page is in.' }),
  );
  reviewer.model.replyTo(
    'is ready: Review',
    createTasksCall({ do: 'claim', id: 't3' }),
    { huddle: 'read_changes', args: { pane: 'frontend' } },
    createTasksCall({ do: 'done', id: 't3', result: 'Nothing is wrong.' }),
  );
  await startTeam(sandbox, {
    brief: 'Sessions live in cookies.',
    panes: {
      lead: { run: lead.command, role: 'lead', prompt: 'Build the login' },
      backend: { run: backend.command, role: 'backend', worktree: true, owns: ['api'] },
      frontend: { run: frontend.command, role: 'frontend', worktree: true, owns: ['web'] },
      reviewer: { run: reviewer.command, role: 'reviewer' },
    },
  });

  await backend.waitForInput('belongs to @frontend');
  expect((await frontend.waitForInput('POST /login works.')).newText).toContain(
    runGit('rev-parse', 'backend').slice(0, 10),
  );
  await frontend.waitForInput('belongs to @backend');
  await reviewer.waitForInput('+export const page = 2;');
  await lead.waitForInput('Nothing is wrong.');
  for (const { waitForInput, model } of [backend, frontend]) {
    await waitForInput('both changed routes.txt');
    expect(model.countOccurrences('Collision:')).toBe(1);
  }
  for (const { model } of [lead, backend, frontend, reviewer])
    expect(model.requests[0].text).toContain('Sessions live in cookies.');
  const hasTeammateTool = ({ model }) =>
    model.requests.at(-1).tools.some((name) => name.endsWith('request_teammate'));
  expect([lead, backend, frontend, reviewer].map(hasTeammateTool)).toEqual([true, false, false, false]);

  const screen = sandbox.openHuddle();
  await screen.waitForText('⎇ frontend');
  screen.typeAfterPrefix('g');
  await screen.waitForText('[main @lead');
  screen.type('\t');
  await screen.waitForText(/routes.txt +! contested/);
  await mergeBranch(screen, 'backend');
  screen.type('\t');
  await mergeBranch(screen, 'frontend');
  expect(readFileSync(sandbox.getPath('project/routes.txt'), 'utf8')).toBe(
    ROUTES.replaceAll('none', 'login'),
  );
  expect(runGit('ls-files').split('\n')).toEqual([
    'api/index.js',
    'api/login.js',
    'routes.txt',
    'web/index.js',
    'web/login.js',
  ]);
  expect((await sandbox.runJson('task', 'list')).map(({ state }) => state)).toEqual(['done', 'done', 'done']);
});

test("Claude Code's own worktree and task list show, and a shell's edit to an owned file is flagged", async () => {
  const sandbox = createSandbox();
  const { runGit } = createRepository(sandbox, { '.gitignore': '.claude\n', 'api/index.js': '' });
  const env = { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1', CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' };
  const dev = await createRealAgent(sandbox, claude, 'dev', { env, args: ['--worktree', 'feat'] });
  const other = await createRealAgent(sandbox, opencode, 'other');
  const file = sandbox.getPath('project/.claude/worktrees/feat/api/feat.js');
  dev.model.replyTo(
    'Begin',
    { tool: 'TaskCreate', input: { subject: 'A task of its own', description: 'Private.' } },
    { write: file, text: 'feat\n' },
    { say: 'Written.' },
  );
  other.model.replyTo('Begin', { shell: 'echo stray > api/index.js' });
  await startTeam(sandbox, {
    panes: { dev: { run: dev.command, owns: ['api'] }, other: { run: other.command } },
  });
  await sandbox.runHuddle(['send', '@all Begin']);
  await other.waitForInput('@other changed api/index.js, which @dev owns');
  await sandbox.waitForPaneText('dev', 'Written.');
  expect(existsSync(file)).toBe(true);

  const screen = sandbox.openHuddle();
  await screen.waitForText('⎇ worktree-feat');
  screen.typeAfterPrefix('t');
  await screen.waitForText(/A task of its own +read-only/);
  screen.type('\x03');
  screen.typeAfterPrefix('g');
  await mergeBranch(screen, 'worktree-feat');
  expect(runGit('show', 'main:api/feat.js')).toBe('feat');

  await sandbox.runHuddle(['down']);
  await waitUntil('the server to end', () => sandbox.listServers().length === 0);
  expect(await sandbox.runJson('worktrees')).toMatchObject([{ branch: 'worktree-feat', panes: [] }]);
});

test('the pair template starts Codex in plan mode, and one key hands its plan to the builder', async () => {
  const sandbox = createSandbox();
  const { model, command, waitForInput } = await createRealAgent(sandbox, codex, 'planner');
  const program = realpathSync(sandbox.getPath('bin/codex'));
  for (const name of ['codex', 'huddle-scripted-agent']) rmSync(sandbox.getPath('bin', name));
  sandbox.installScript('codex', `exec ${program} -c ${/model_providers\S+/.exec(command)[0]} "$@"`);
  await sandbox.startPanes('--team', 'pair');
  const screen = sandbox.openHuddle();
  await screen.waitForText(/planner.*plan mode/);
  model.replyTo('plan-the-login', { plan: '1. Add the-login-page' });
  await screen.sendFromComposer('@planner plan-the-login');
  expect((await waitForInput('plan-the-login')).text).toContain('# Plan Mode');
  await screen.waitForText('1 needs you');
  screen.typeAfterPrefix('a');
  await screen.waitForText('approve and forward to @builder');
  screen.type('y');
  expect((await sandbox.waitForMessageState('the-login-page', 'delivered')).to).toBe('builder');
});

test("Claude Code's subagent appears on the frame and on its request, and its tokens are counted", async () => {
  const sandbox = createSandbox();
  const { model, paneArgument, waitForInput } = await createRealAgent(sandbox, claude, 'lead', {
    requiresPermission: true,
  });
  const screen = await sandbox.startAndAttach(paneArgument);
  const createdPath = sandbox.getPath('project/made');
  const input = { subagent_type: 'general-purpose', description: 'Help', prompt: 'make-the-file' };
  model
    .replyTo('delegate', { tool: 'Agent', input })
    .replyTo('make-the-file', { shell: `touch ${createdPath}` });
  await screen.sendFromComposer('@lead delegate');
  const [request] = await sandbox.waitForRows('requests', (all) => all.length > 0 && all);
  expect(request).toMatchObject({ pane: 'lead', kind: 'permission', asker: 'general-purpose' });
  await screen.waitForText('+general-purpose');
  screen.typeAfterPrefix('a');
  await screen.waitForText('y approve');
  screen.type('y');
  await waitForInput('<task-notification>');
  await sandbox.waitForPaneState('lead', 'idle');
  await sandbox.waitForRows('usage', ([{ output }]) => output === model.servedUsage.output);
});
