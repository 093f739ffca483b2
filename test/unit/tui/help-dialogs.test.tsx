import { expect, test } from 'vitest';
import { HelpDialog } from '../../../src/tui/dialogs/help-dialog';
import { PaletteDialog } from '../../../src/tui/dialogs/palette-dialog';
import { ThemesDialog } from '../../../src/tui/dialogs/themes-dialog';
import { createPaneSummary, KEYS, renderComponent } from '../../support/render-component';

test('the help scrolls to the mouse, and / opens the palette', async () => {
  const screen = await renderComponent(<HelpDialog />);
  expect(screen.getText()).toMatch(/m +Write a message/);
  expect(screen.getText()).not.toContain('Double click');
  await screen.press('    ');
  expect(screen.getText()).toContain('Double click');
  await screen.press('/');
  expect(screen.ui.view.getState().overlay).toEqual({ name: 'palette' });
});

test('the palette runs an action or focuses a pane', async () => {
  const options = { actions: { inbox() {} }, snapshot: { panes: [createPaneSummary('billing')] } };
  const first = await renderComponent(<PaletteDialog />, options);
  await first.paste('open the inbox');
  await first.press(KEYS.enter);
  expect(first.ui.calls).toEqual([['inbox', {}]]);

  const second = await renderComponent(<PaletteDialog />, options);
  await second.paste('@billing');
  await second.click('Go to @billing');
  expect(second.ui.view.getState()).toMatchObject({ focus: 'billing-id', overlay: undefined });
});

test.each([
  ['sol', 'solar'],
  ['suit', undefined],
])('the theme picker saves what "%s" finds', async (query, name) => {
  const actions = { 'theme.list': () => ['night', 'solar'], 'theme.use'() {} };
  const screen = await renderComponent(<ThemesDialog />, { actions });
  await screen.press(query, KEYS.enter);
  expect(screen.ui.calls.at(-1)).toEqual(['theme.use', { name }]);
});
