import { describe, expect, test } from 'vitest';
import { sumTotals } from '../../../src/features/usage/usage-totals';
import { UserError } from '../../../src/lib/errors';
import { ClaimsDialog } from '../../../src/tui/dialogs/claims/claims-dialog';
import { LauncherDialog } from '../../../src/tui/dialogs/launcher/launcher-dialog';
import { SearchDialog } from '../../../src/tui/dialogs/search-dialog';
import { TasksDialog } from '../../../src/tui/dialogs/tasks/tasks-dialog';
import { UsageDialog } from '../../../src/tui/dialogs/usage/usage-dialog';
import { WorkspacesDialog } from '../../../src/tui/dialogs/workspaces-dialog';
import { createPaneSummary, KEYS, renderComponent } from '../../support/render-component';

const terminal = { cwd: '/shop', env: {} };
const snapshot = { panes: [createPaneSummary('api'), createPaneSummary('web')] };

describe('the launcher', () => {
  const actions = {
    'pane.offers': () => [{ name: 'api', title: 'Claude Code', run: 'claude' }],
    'team.choices': () => ({ file: '/shop/huddle.yaml', templates: [], roles: ['lead', 'checker'] }),
    'team.preview': () => ({ panes: [], settings: { worktrees: { setup: 'npm ci' } }, digest: 'abc' }),
    'team.add'() {},
    'team.open'() {},
  };

  test('opens a pane with the chosen role, and a name taken from it', async () => {
    const screen = await renderComponent(<LauncherDialog />, { actions, snapshot, terminal });
    await screen.press('1');
    expect(screen.getText()).toContain('Name (api-2)');
    await screen.press(KEYS.tab, ' -c', KEYS.tab, KEYS.left, KEYS.enter);
    expect(screen.ui.calls.at(-1)).toEqual([
      'team.add',
      { name: 'checker', run: 'claude -c', role: 'checker', cwd: '/shop' },
    ]);
    expect(screen.isOpen()).toBe(false);
  });

  test('starts a team file that it found by itself on y, never on Enter or a paste', async () => {
    const screen = await renderComponent(<LauncherDialog />, { actions, terminal });
    expect(screen.getText()).toMatch(/Start huddle.yaml\?[\s\S]*runs first +npm ci/);
    await screen.press(KEYS.enter);
    await screen.paste('y');
    expect(screen.isOpen()).toBe(true);
    await screen.press('y');
    expect(screen.ui.calls.at(-1)).toMatchObject(['team.open', { digest: 'abc' }]);
  });
});

test('the task board keeps a refused text in its prompt, and searches', async () => {
  const tasks = ['Build', 'Ship'].map((title, index) => ({
    ...{ id: `t${index + 1}`, title, state: 'open', creator: 'you' },
    ...{ after: [], waitsFor: [], writes: true },
  }));
  const actions = { 'task.list': () => tasks, 'task.do': () => Promise.reject(new UserError('No task t9.')) };
  const screen = await renderComponent(<TasksDialog />, { actions });
  await screen.press('jbt9', KEYS.enter);
  expect(screen.getText()).toContain('t2 comes after t9');
  expect(screen.ui.errors).toEqual(['No task t9.']);
  await screen.press(KEYS.escape, '/bui', KEYS.enter);
  expect(screen.getText()).toMatch(/❯ t1 .*Build/);
  expect(screen.getText()).not.toContain('Ship');
});

test('the usage dialog lists each pane, and t changes the range of the chart', async () => {
  const actions = {
    'usage.list': () => [{ ...sumTotals([]), name: 'api', models: [], input: 1200 }],
    'usage.threads': () => [],
    'usage.limits': () => ({ budgets: [], quotas: [] }),
    'usage.chart': ({ spanMs }) => ({ stepMs: 60_000, tokens: [spanMs === 3_600_000 ? 5 : 0] }),
  };
  const screen = await renderComponent(<UsageDialog />, { actions });
  expect(screen.getText()).toMatch(/@api +1\.20?k[\s\S]*Nothing was spent/);
  await screen.press('t');
  expect(screen.getText()).toContain('5 │█');
});

test('the claims dialog asks for the sources, the final file and the owner', async () => {
  const actions = { 'claims.view'() {}, 'claims.start'() {} };
  const screen = await renderComponent(<ClaimsDialog />, { actions, snapshot, terminal });
  await screen.press('n');
  await screen.paste("a.md 'b c.md'");
  await screen.press(KEYS.enter, 'r.md', KEYS.enter, 'w', KEYS.tab, KEYS.enter);
  expect(screen.ui.calls.at(-1)).toEqual([
    'claims.start',
    { cwd: '/shop', sources: ['a.md', 'b c.md'], final: 'r.md', owner: 'web' },
  ]);
});

test('Tab widens a search to all panes, and Enter goes to the match', async () => {
  const hit = { pane: 'web-id', name: 'web', before: 'a ', match: 'bug', after: ' here', back: 0 };
  const actions = { 'history.find': ({ pane }) => (pane === 'web-id' ? [hit] : []) };
  const screen = await renderComponent(<SearchDialog subject="api-id" />, { actions, snapshot });
  await screen.press('bug');
  expect(screen.getText()).toContain('No match.');
  await screen.press(KEYS.tab);
  expect(screen.getText()).toMatch(/1 found[\s\S]*❯ web +a bug here/);
  await screen.press(KEYS.enter);
  expect(screen.ui.view.getState().focus).toBe('web-id');
});

test('the workspace switcher lists the others, and opens a typed path', async () => {
  const billing = {
    paths: { name: 'billing', root: '/billing' },
    paneCount: 2,
    requestCount: 1,
    isRunning: true,
  };
  const actions = { 'workspace.list': () => [billing], 'workspace.open'() {} };
  const screen = await renderComponent(<WorkspacesDialog />, { actions });
  expect(screen.getText()).toMatch(/❯ billing .*1 needs you +2 panes/);
  await screen.press('~/a', KEYS.enter);
  expect(screen.ui.calls.at(-1)).toEqual(['workspace.open', { path: '~/a' }]);
});
