import { expect, test } from 'vitest';
import { UserError } from '../../../src/lib/errors';
import { ClosePaneDialog } from '../../../src/tui/dialogs/confirmations';
import { RenamePaneDialog } from '../../../src/tui/dialogs/rename-pane-dialog';
import { createPaneSummary, KEYS, renderComponent } from '../../support/render-component';

const snapshot = { panes: [createPaneSummary('api')] };

test.each([
  ['y', [['pane.end', { name: 'api' }]]],
  ['n', []],
])('the close confirmation takes %s', async (key, expectedCalls) => {
  const screen = await renderComponent(<ClosePaneDialog subject="api-id" />, {
    snapshot,
    actions: { 'pane.end'() {} },
  });
  expect(screen.getText()).toContain('Close @api?');
  await screen.press(key);
  expect([screen.ui.calls, screen.isOpen()]).toEqual([expectedCalls, false]);
});

test('the rename dialog stays open with the reason until a name is accepted', async () => {
  const actions = {
    'pane.name'({ to }) {
      if (to === 'web') throw new UserError('There is already a pane named web.');
    },
  };
  const screen = await renderComponent(<RenamePaneDialog subject="api-id" />, { snapshot, actions });
  await screen.press('@web', KEYS.enter);
  expect(screen.getText()).toContain('There is already a pane named web.');
  await screen.press('2', KEYS.enter);
  expect(screen.ui.calls.at(-1)).toEqual(['pane.name', { from: 'api', to: 'web2' }]);
  expect(screen.isOpen()).toBe(false);
});
