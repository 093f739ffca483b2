import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createRepository, startTeam } from '../app/support/repository';
import { createSandbox } from '../support/sandbox';
import { createRealAgent } from './support/real-agent';
import { claude } from './vendors/claude';
import { codex } from './vendors/codex';
import { gemini } from './vendors/gemini';
import { opencode } from './vendors/opencode';

/** Trusts the project and nothing above it. Codex's test configuration already does, and opencode asks for no trust. */
function trustOnlyProject(sandbox) {
  const projects = { [sandbox.project]: { hasTrustDialogAccepted: true } };
  sandbox.writeFile('home/.claude.json', { hasCompletedOnboarding: true, projects });
  sandbox.writeFile('home/.gemini/trustedFolders.json', { [sandbox.project]: 'TRUST_FOLDER' });
}

test.each([claude, codex, gemini, opencode])(
  '$kind works in a worktree of a trusted project with no dialog',
  async (vendor) => {
    const sandbox = createSandbox();
    const { getWorktree } = createRepository(sandbox);
    const agent = await createRealAgent(sandbox, vendor, 'dev');
    trustOnlyProject(sandbox);
    agent.model.replyTo(
      'Begin',
      { shell: 'touch made.txt; echo "on-$(git branch --show-current)"' },
      { say: 'Done.' },
    );
    await startTeam(sandbox, { panes: { dev: { run: agent.command, worktree: 'auth' } } });
    await sandbox.runHuddle(['send', '@dev Begin']);
    await agent.waitForInput('on-auth');
    expect(existsSync(getWorktree('auth').getPath('made.txt'))).toBe(true);
    expect((await sandbox.runJson('ls'))[0].warning).toBeNull();
  },
);

test('Gemini CLI asks for trust in a worktree of a project that is not trusted', async () => {
  const sandbox = createSandbox();
  createRepository(sandbox);
  const { command } = await createRealAgent(sandbox, gemini, 'dev', { isUntrusted: true });
  await startTeam(sandbox, { panes: { dev: { run: command, worktree: 'auth' } } });
  await sandbox.waitForPaneText('dev', /Do you trust/);
});

test.each([claude, codex])(
  "$kind's sandbox allows writes in a worktree, and none in the main tree",
  async (vendor) => {
    const sandbox = createSandbox();
    const { main, getWorktree } = createRepository(sandbox);
    const settings = { sandbox: { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false } };
    const agent = await createRealAgent(sandbox, vendor, 'dev', { settings });
    trustOnlyProject(sandbox);
    const shell = `touch made.txt ${main.getPath('escaped.txt')}; echo "on-$(git branch --show-current)"`;
    agent.model.replyTo('Begin', { shell }, { say: 'Done.' });
    // The test's directories lie in /tmp, which Codex's sandbox would otherwise open.
    const run = agent.command.replace(
      '-s danger-full-access',
      '-s workspace-write -c sandbox_workspace_write.exclude_slash_tmp=true',
    );
    await startTeam(sandbox, { panes: { dev: { run, worktree: 'auth' } } });
    await sandbox.runHuddle(['send', '@dev Begin']);
    await agent.waitForInput('on-auth');
    expect(existsSync(getWorktree('auth').getPath('made.txt'))).toBe(true);
    expect(existsSync(main.getPath('escaped.txt'))).toBe(false);
  },
);
