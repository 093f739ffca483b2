import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ForwardTextDialog } from '../../../src/tui/dialogs/requests/forward-text-dialog';
import { ForwardPlanDialog, RequestsDialog } from '../../../src/tui/dialogs/requests/requests-dialog';
import { createPaneSummary, KEYS, renderComponent } from '../../support/render-component';
import { waitUntil } from '../../support/wait-until';

const PANES = ['planner', 'builder'].map((name) => createPaneSummary(name));

const createRequest = (id, overrides = {}) => ({
  ...{ id, pane: 'planner', paneId: 'planner-id', kind: 'permission', title: 'Run a command' },
  ...{ text: `command-${id}`, format: 'text', choices: [{ id: 'once', label: 'Yes' }], createdAt: 0 },
  ...overrides,
});

const createPlan = (id, overrides = {}) =>
  createRequest(id, {
    ...{ kind: 'plan', title: 'Login', text: '# Login', format: 'markdown' },
    plan: { version: 1, edited: false, awaited: true, forwardTo: [] },
    ...overrides,
  });

const CLAUDE_OPTIONS = {
  choices: [
    { id: 'auto', label: 'Yes, and use auto mode', number: 2 },
    { id: 'default', label: 'Yes, manually approve edits', number: 3, isDefault: true },
  ],
  otherOptions: [
    { number: 1, label: 'Yes, clear context', action: 'pane' },
    { number: 4, label: 'Tell Claude what to change', action: 'reject' },
  ],
};

function createDraftActions(drafts) {
  return {
    'draft.load': ({ key }) => drafts.get(key) ?? '',
    'draft.save': ({ key, text }) => void drafts.set(key, text),
  };
}

/** Opens the queue at the first of `pending`. An answer is recorded in `answers`, and removes its request. */
async function openQueue(
  pending,
  { Component = RequestsDialog, drafts = new Map(), actions, ...options } = {},
) {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const answers = [];
  const answerActions = ['approve', 'reject', 'reply', 'forward'].map((verb) => [
    `request.${verb}`,
    ({ id, ...args }) => {
      answers.push([verb, `r${id}`, args]);
      screen.ui.snapshot.setState((state) => ({
        pending: state.pending.filter((item) => item.id !== `r${id}`),
      }));
      return [];
    },
  ]);
  const screen = await renderComponent(<Component subject={pending[0]?.id} />, {
    actions: {
      ...Object.fromEntries(answerActions),
      ...createDraftActions(drafts),
      'plan.compare': () => null,
      ...actions,
    },
    snapshot: { pending, panes: PANES },
    ...options,
  });
  return { ...screen, answers, endGracePeriod: () => vi.advanceTimersByTime(400) };
}

describe("an agent's options", () => {
  test('are listed in its order, and y picks the one that grants the least', async () => {
    const screen = await openQueue([createPlan('r1', CLAUDE_OPTIONS)]);
    expect(screen.getText()).toMatch(
      /1 Yes, clear context \(only in the pane\).*\n.*2 Yes, and use auto.*\n.*3 Yes, manually.*\n.*4 Tell Claude.*\n.*y approve \(3\)/,
    );
    await screen.press('y');
    expect(screen.answers).toEqual([['approve', 'r1', { choices: ['default'] }]]);
  });

  test.each([
    ['2', [['approve', 'r1', { choices: ['auto'] }]]],
    [`4smaller${KEYS.enter}`, [['reject', 'r1', { note: 'smaller' }]]],
    ['1', []],
    ['5', []],
  ])('%j does what it does in the pane, or nothing', async (keys, expected) => {
    const screen = await openQueue([createPlan('r1', CLAUDE_OPTIONS)]);
    await screen.press(keys);
    expect(screen.answers).toEqual(expected);
  });
});

describe('a key answers only what is on screen', () => {
  test('the queue stays open after the last answer, until Escape', async () => {
    const screen = await openQueue([createRequest('r1')]);
    await screen.press('yy', KEYS.enter);
    expect([screen.answers.length, screen.isOpen()]).toEqual([1, true]);
    expect(screen.getText()).toContain('That was the last request.');
    await screen.press(KEYS.escape);
    expect(screen.isOpen()).toBe(false);
  });

  test.each([
    ['follows an answer', [createRequest('r1'), createRequest('r2')], (screen) => screen.press('y')],
    ['follows Tab', [createRequest('r1'), createRequest('r2')], (screen) => screen.press(KEYS.tab)],
    ['arrives in an empty queue', [], (screen) => screen.updateSnapshot({ pending: [createRequest('r2')] })],
    [
      'changes its choices',
      [createRequest('r2', { choices: [] })],
      (screen) => screen.updateSnapshot({ pending: [createRequest('r2')] }),
    ],
  ])('a request that %s takes no answer during the grace period', async (_, pending, showRequest) => {
    const screen = await openQueue(pending);
    await showRequest(screen);
    expect(screen.getText()).toContain('command-r2');
    const getAnsweredIds = () => screen.answers.map(([, id]) => id);
    await screen.press('y1');
    expect(getAnsweredIds()).not.toContain('r2');
    screen.endGracePeriod();
    await screen.press('y');
    expect(getAnsweredIds()).toContain('r2');
  });

  test('a withdrawn request stays, answers nothing, and its note can be sent as a message', async () => {
    const sendMessage = vi.fn(() => []);
    const screen = await openQueue([createRequest('r1'), createRequest('r2')], {
      actions: { 'message.send': sendMessage },
    });
    await screen.press('nuse staging');
    await screen.updateSnapshot({ pending: [createRequest('r2')] });
    screen.endGracePeriod();
    await screen.press(KEYS.enter, KEYS.escape, 'y');
    expect(screen.getText()).toMatch(/gone[\s\S]*command-r1/);
    expect(screen.answers).toEqual([]);
    await screen.press('m', KEYS.enter);
    expect(sendMessage).toHaveBeenCalledExactlyOnceWith(
      expect.objectContaining({ line: '@planner', body: 'use staging' }),
    );
  });

  test('a paste is no key', async () => {
    const screen = await openQueue([createRequest('r1')]);
    await screen.paste('y');
    expect(screen.answers).toEqual([]);
  });

  test('a slow answer is sent once', async () => {
    const approve = vi.fn(() => new Promise(() => {}));
    const screen = await openQueue([createRequest('r1')], { actions: { 'request.approve': approve } });
    await screen.press('yy');
    expect(screen.getText()).toContain('Passing your answer to @planner.');
    expect(approve).toHaveBeenCalledOnce();
  });
});

test('a note is offered with the next request of its pane, and deleted once it is sent', async () => {
  const drafts = new Map();
  const first = await openQueue([createRequest('r1')], { drafts });
  await first.press('nhalf a note');
  first.unmount();
  const second = await openQueue([createRequest('r2')], { drafts });
  await second.press('n', KEYS.enter);
  expect(second.answers).toEqual([['reject', 'r2', { note: 'half a note' }]]);
  expect([...drafts.values()]).toEqual(['']);
});

describe('a long text', () => {
  const steps = Array.from({ length: 3000 }, (_, index) => `- step-${index}-end`).join('\n');

  test('says how much is unread, and scrolls to its end', async () => {
    const screen = await openQueue([createRequest('r1', { text: steps, format: 'markdown' })]);
    const visibleCount = screen.getText().match(/step-\d+/g).length;
    expect(screen.getText()).toContain(`${3000 - visibleCount} more lines below`);
    await screen.press(KEYS.end);
    expect(screen.getText()).toMatch(/step-2999-end.*\n.*\(end\)/);
    await screen.press(KEYS.up);
    expect(screen.getText()).toMatch(/step-2998-end.*\n.*1 more line below/);
  });

  test('is searched, and a query is no key', async () => {
    const screen = await openQueue([createRequest('r1', { text: `${steps}\n- yes`, format: 'markdown' })]);
    await screen.press('/-1500-', KEYS.enter);
    expect(screen.getLines()[1]).toContain('step-1500-end');
    await screen.press('/yes', KEYS.enter);
    expect(screen.getText()).toContain('• yes');
    expect(screen.answers).toEqual([]);
  });

  test('jumps between the hunks and files of a diff', async () => {
    const createHunk = (start) => `@@ -${start},30 +${start},30 @@\n${' same\n'.repeat(30)}`;
    const text = ['a.ts', 'b.ts']
      .map((name) => `--- ${name}\n+++ ${name}\n${createHunk(1)}${createHunk(101)}`)
      .join('');
    const screen = await openQueue([createRequest('r1', { text, format: 'diff' })]);
    await screen.press(']]');
    expect(screen.getLines()[1]).toContain('@@ -101,30');
    await screen.press('}');
    expect(screen.getLines()[1]).toContain('b.ts');
  });
});

test("a plan's code is highlighted in the theme's colours", async () => {
  const screen = await openQueue([createPlan('r1', { text: '```ts\nconst name = "x";\n```' })]);
  vi.useRealTimers();
  // The dark theme's `code` and `good`.
  await waitUntil(
    'syntax colours',
    () => /213;166;245mconst.*143;209;158m"x"/.test(screen.getFrame()),
    screen.getFrame,
  );
});

test('forward-plan opens at the recipients, and does not offer the author', async () => {
  const screen = await openQueue([createPlan('r1')], { Component: ForwardPlanDialog });
  await screen.press(KEYS.tab, ': tests first', KEYS.enter);
  expect(screen.answers).toEqual([['forward', 'r1', { to: ['builder'], note: 'tests first', now: false }]]);
});

test('forward-text sends the text that it shows, once, and stays open', async () => {
  let text = 'Rename the table.';
  const forward = vi.fn(() => [{ id: 'm1', to: 'builder' }]);
  const screen = await renderComponent(<ForwardTextDialog subject="planner" />, {
    actions: {
      'forward.find': () => ({ pane: 'planner', text }),
      'forward.text': forward,
      ...createDraftActions(new Map()),
    },
    snapshot: { panes: PANES },
  });
  text = 'Drop the table.';
  await screen.updateSnapshot();
  await screen.press('builder', KEYS.enter, KEYS.enter);
  expect(forward).toHaveBeenCalledExactlyOnceWith(
    expect.objectContaining({ text: 'Rename the table.', to: ['builder'] }),
  );
  expect(screen.isOpen()).toBe(true);
  expect(screen.getText()).toContain('Approved for @builder to build.');
});
