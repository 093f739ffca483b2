import { expect, test } from 'vitest';
import type { AgentSession } from '../../../../../src/agents/contract';
import { typeTextGuarded } from '../../../../../src/features/messages/delivery/guarded-typing';
import { PaneKeyboard } from '../../../../../src/panes/pane-keyboard';

test.each([
  ['stays visible', ['', 'hello', 'hello'], ['paste', 'key'], undefined],
  [
    'is replaced by a dialog before the pane state changes',
    ['', 'hello', undefined],
    ['paste'],
    'dialog open',
  ],
])('Enter depends on the input box, which %s', async (_, boxContents, expectedEvents, expectedReason) => {
  const events = [];
  const remainingContents = [...boxContents];
  function readInputBox() {
    // `pane.state` changes only after the last element of `boxContents` has been read.
    if (remainingContents.length === 0) pane.state = 'blocked';
    return remainingContents.shift();
  }
  const session: AgentSession = {
    typing: { readInputBox, enterDelayMs: 0 },
    providesReceipts: () => true,
  };
  const pane = {
    session,
    keyboard: new PaneKeyboard(({ type }) => events.push(type)),
    state: 'idle',
    capabilities: { detectsInputBox: true },
    terminal: { emulator: { bracketedPaste: true } },
  };

  const reason = await typeTextGuarded(pane, session, 'hello', () => {});

  expect([events, reason]).toEqual([expectedEvents, expectedReason]);
});
