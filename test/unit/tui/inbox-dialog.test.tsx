import { expect, test } from 'vitest';
import { InboxDialog } from '../../../src/tui/dialogs/inbox/inbox-dialog';
import { createPaneSummary, KEYS, renderComponent } from '../../support/render-component';

const NOTE = { to: 'you', state: 'deferred', reason: 'unread' };
const FAILURE = { state: 'undelivered', reason: 'exited' };

function createMessage(overrides, index) {
  const id = `m${index + 1}`;
  const createdAt = new Date().toISOString();
  return {
    id,
    thread: id,
    from: 'web',
    to: 'api',
    kind: 'plain',
    text: `text ${id}`,
    state: 'delivered',
    createdAt,
    ...overrides,
  };
}

async function renderInbox(overrides, { subject = undefined, rows = 23 } = {}) {
  const messages = overrides.map(createMessage);
  const isUnread = ({ to, state }) => to === 'you' && state === 'deferred';
  const updateMessage = (id, changes) => ({ ...Object.assign(messages[id - 1], changes) });
  const actions = {
    'message.list': ({ state, attention, unread, search = '', limit }) =>
      messages
        .filter((message) => message.state === (state ?? message.state) && message.text.includes(search))
        .filter((message) => isUnread(message) === (unread ?? isUnread(message)))
        .filter((message) => !attention || (message.state !== 'delivered' && !message.dismissed))
        .slice(-limit)
        .map((message) => ({ ...message })),
    'message.view': ({ id }) => ({
      ...updateMessage(id, isUnread(messages[id - 1]) && { state: 'delivered', reason: null }),
      history: [],
      remedies: messages[id - 1].state === 'undelivered' ? ['redirect', 'dismiss'] : [],
    }),
    'message.dismiss': ({ id }) => updateMessage(id, { dismissed: true }),
    'message.redirect': ({ id, to }) => updateMessage(id, { to }),
  };
  const snapshot = { panes: [createPaneSummary('docs')] };
  const screen = await renderComponent(<InboxDialog subject={subject} />, { actions, snapshot, rows });
  const getListedIds = () => [...screen.getText().matchAll(/ (m\d+) +\S+ +web →/g)].map(([, id]) => id);
  return { screen, messages, getListedIds };
}

test('problems come first, then unread notes, then the rest', async () => {
  const { screen, getListedIds } = await renderInbox([FAILURE, NOTE, {}, FAILURE]);
  expect(getListedIds()).toEqual(['m4', 'm1', 'm2', 'm3']);
  expect(screen.getText()).toMatch(/✉ unread +m2/);
});

test.each([undefined, 'unread'])('Down reads every note, with the filter %s', async (subject) => {
  const { screen, messages } = await renderInbox([NOTE, NOTE, {}, NOTE, {}], { subject });
  for (const [id, nextId] of [
    ['m4', 'm2'],
    ['m2', 'm1'],
  ]) {
    await screen.updateSnapshot();
    await screen.waitForText(`❯ ✓ delivered   ${id}`);
    await screen.press(KEYS.down);
    expect(screen.getText()).toContain(`${nextId} from web`);
  }
  expect(messages.map(({ state }) => state)).toEqual(Array(5).fill('delivered'));
});

test('the deferred filter leaves notes out', async () => {
  const { getListedIds } = await renderInbox([NOTE, { state: 'deferred', reason: 'busy' }], {
    subject: 'deferred',
  });
  expect(getListedIds()).toEqual(['m2']);
});

test('a new failure does not take the selection, and x moves on to the next', async () => {
  const { screen, messages } = await renderInbox([FAILURE, FAILURE]);
  messages.push(createMessage(FAILURE, 2));
  await screen.updateSnapshot();
  await screen.waitForText('text m3');
  await screen.press('xx');
  expect(messages.filter(({ dismissed }) => dismissed).map(({ id }) => id)).toEqual(['m1', 'm2']);
});

test('letters typed at a prompt are not keys', async () => {
  const { screen, messages, getListedIds } = await renderInbox([FAILURE, {}]);
  await screen.press('ed', KEYS.tab, KEYS.enter, '/text m2', KEYS.enter);
  expect(messages[0].to).toBe('docs');
  expect(messages[0].dismissed).toBeUndefined();
  expect(getListedIds()).toEqual(['m2']);
});

test('older messages load when the selection reaches them', async () => {
  const { screen } = await renderInbox(Array(150).fill({}), { rows: 6 });
  await screen.press(KEYS.wheelDown.repeat(35));
  expect(screen.getText()).toContain('❯ ✓ delivered   m45 ');
});
