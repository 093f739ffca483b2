import { describe, expect, test } from 'vitest';
import { CopyModeBar, PrefixBar } from '../../../src/tui/components/chrome/hint-bars';
import { PaneFrame } from '../../../src/tui/components/chrome/pane-frame';
import { PaneList } from '../../../src/tui/components/chrome/pane-list';
import { StatusBar } from '../../../src/tui/components/chrome/status-bar';
import { ToastPanel } from '../../../src/tui/components/chrome/toast-panel';
import { createPaneSummary, renderComponent } from '../../support/render-component';

const NO_COUNTS = { undelivered: 0, deferred: 0, declined: 0, unread: 0 };

describe('StatusBar', () => {
  test('three zeros take less than half of 80 columns', async () => {
    const screen = await renderComponent(<StatusBar width={80} />);
    expect(screen.getText().slice(0, 40).trim()).toBe('0 undelivered  0 deferred  0 declined');
  });

  test('zeros give up their words before a request or a note does', async () => {
    const snapshot = { counts: { ...NO_COUNTS, undelivered: 2, unread: 3 }, pending: [{ kind: 'plan' }] };
    const screen = await renderComponent(<StatusBar width={80} />, { snapshot });
    expect(screen.getText()).toMatch(/✕ 2 undelivered .*✉ 3 unread .*1 needs you: a plan .*a answer/);
  });

  test('a click on a count runs its action', async () => {
    const snapshot = { counts: { ...NO_COUNTS, unread: 1 } };
    const screen = await renderComponent(<StatusBar width={80} />, {
      snapshot,
      actions: { 'inbox.unread'() {} },
    });
    await screen.click('1 unread');
    expect(screen.ui.calls).toEqual([['inbox.unread', {}]]);
  });
});

describe('PaneFrame', () => {
  const [api, web] = [createPaneSummary('api', { waitingMessages: 2 }), createPaneSummary('web')];
  const renderFrame = (width) =>
    renderComponent(<PaneFrame paneId="api-id" width={width} scrollOffset={0} />, {
      snapshot: { panes: [api, web] },
    });

  test('shows the name, agent, state and queue, and drops details when narrow', async () => {
    expect((await renderFrame(36)).getLines()).toEqual([
      '╭ 1 api · claude ────────── ○ idle ╮',
      '╰ ? tok ───────────────── ✉ 2 wait ╯',
    ]);
    expect((await renderFrame(14)).getLines()).toEqual(['╭ 1 api ── ○ ╮', '╰ ? tok  ✉ 2 ╯']);
  });

  test('renders again only when its own pane changes', async () => {
    const screen = await renderFrame(36);
    const frameCount = screen.getFrameCount();
    await screen.updateSnapshot({ panes: [api, { ...web, state: 'working' }], now: Date.now() + 1000 });
    expect(screen.getFrameCount()).toBe(frameCount);
    await screen.updateSnapshot({ panes: [{ ...api, request: 'plan' }, web] });
    expect(screen.getText()).toContain('◆ plan ready');
  });
});

test('the pane list fills its grid row by row', async () => {
  const panes = ['a', 'b', 'c'].map((name, index) => createPaneSummary(name, { number: index + 1 }));
  const list = <PaneList paneIds={['a-id', 'b-id', 'c-id']} columnCount={2} width={60} height={2} />;
  const screen = await renderComponent(list, { snapshot: { panes } });
  expect(screen.getText()).toMatch(/^ 1 a ○ idle .* 2 b ○ idle .*\n 3 c ○ idle /);
});

test("a toast follows its messages' states, and shows control characters as text", async () => {
  const message = { id: 'm1', to: 'api', state: 'sending' };
  const view = { toast: { text: 'Sent \x1b[31m', isError: false } };
  const screen = await renderComponent(<ToastPanel maxWidth={60} />, {
    view,
    snapshot: { toastMessages: [message] },
  });
  await screen.updateSnapshot({ toastMessages: [{ ...message, state: 'delivered' }] });
  expect(screen.getLines()).toEqual([' Sent ␛[31m', ' ✓ m1 to @api: delivered']);
});

test('the prefix bar shows a rebound key', async () => {
  const screen = await renderComponent(<PrefixBar width={80} />, { settings: { keys: { composer: ['M'] } } });
  expect(screen.getText()).toContain('M message');
});

test("copy mode's bar omits the hints that do not fit in one row", async () => {
  const hints = ['select', 'copy', 'leave'].map((label) => ({ keys: [label[0]], label }));
  const screen = await renderComponent(<CopyModeBar title="Scroll" hints={hints} width={28} />);
  expect(screen.getLines()).toEqual([' Scroll  s select  c copy']);
});
