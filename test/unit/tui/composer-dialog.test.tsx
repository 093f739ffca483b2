import { expect, test } from 'vitest';
import { UserError } from '../../../src/lib/errors';
import { ComposerDialog } from '../../../src/tui/dialogs/composer/composer-dialog';
import { createPaneSummary, KEYS, renderComponent } from '../../support/render-component';

async function renderComposer({
  draft = '',
  history = [],
  quotation = undefined,
  terminal = {},
  cols = 80,
} = {}) {
  const stored = { draft, history, sentLines: [] };
  const actions = {
    'draft.load': () => stored.draft,
    'draft.save': ({ text }) => Object.assign(stored, { draft: text }),
    'draft.history': () => [...stored.history],
    'draft.remember': ({ text }) => stored.history.push(text),
    'message.send'({ line }) {
      if (!line.startsWith('@')) throw new UserError('Start with @name.');
      stored.sentLines.push(line);
      return [{ id: 'm1' }];
    },
  };
  const snapshot = { panes: ['api', 'app', 'web'].map((name) => createPaneSummary(name)) };
  const screen = await renderComponent(<ComposerDialog subject={quotation} />, {
    actions,
    snapshot,
    terminal,
    cols,
  });
  return { screen, stored };
}

test('Tab cycles through the matching names, and Enter sends and clears the draft', async () => {
  const { screen, stored } = await renderComposer();
  await screen.press('@ap', KEYS.tab, KEYS.tab, 'hi', KEYS.enter);
  expect(stored).toEqual({ draft: '', history: ['@app hi'], sentLines: ['@app hi'] });
  expect(screen.isOpen()).toBe(false);
});

test('a refused message stays, with the reason', async () => {
  const { screen, stored } = await renderComposer();
  await screen.press('hello', KEYS.enter);
  expect(screen.getText()).toMatch(/hello[\s\S]*Start with @name\./);
  expect([stored.draft, screen.isOpen()]).toEqual(['hello', true]);
});

test('sending or editing an earlier text does not lose the draft', async () => {
  const first = await renderComposer({ draft: 'unsent', history: ['@api old'] });
  await first.screen.press(KEYS.up, KEYS.enter);
  expect(first.stored).toMatchObject({ draft: 'unsent', sentLines: ['@api old'] });

  const second = await renderComposer({ draft: 'unsent', history: ['@api old'] });
  await second.screen.press(KEYS.up, '!');
  expect(second.stored).toMatchObject({ draft: '@api old!', history: ['@api old', 'unsent'] });
});

test('a quotation goes below the draft and the caret', async () => {
  const { screen, stored } = await renderComposer({ draft: '@api ', quotation: '> boom' });
  await screen.press('why?');
  expect(stored.draft).toBe('@api why?\n> boom');
});

test('a pasted newline sends nothing, and long lines wrap between words', async () => {
  const { screen, stored } = await renderComposer({ cols: 24 });
  await screen.paste('@api one\rplease review the migration');
  expect(stored.sentLines).toEqual([]);
  expect(screen.getText()).toMatch(/│ @api one +│\n│ please review the +│\n│ migration +│/);
});

test("the editor's text replaces the draft, unless the editor fails", async () => {
  const results = ['@api edited\n', undefined];
  const { screen, stored } = await renderComposer({ terminal: { editText: async () => results.shift() } });
  await screen.press('\x07\x07');
  expect(screen.getText()).toContain('The editor failed');
  expect(stored.draft).toBe('@api edited');
});
