import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { MessageService } from '../../../../../src/features/messages/delivery/message-service';
import { isAwaitingDecision } from '../../../../../src/features/messages/message-operations';
import { PaneRegistry } from '../../../../../src/panes/pane-registry';
import { DeliveryHarness } from './delivery-harness';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const IN_FLIGHT = { state: 'deferred', reason: "in the agent's queue" };

const createMessageService = (harness: DeliveryHarness) =>
  new MessageService(harness.messageRepository, harness.deliveryRouter, new PaneRegistry());

test('a write is not a receipt, and the receipt timeout counts only idle time', async () => {
  const harness = new DeliveryHarness('a');
  harness.updateAgent('a', { state: 'working' });
  const id = harness.addMessage('script', 'a', 'hello');
  expect(await harness.getStatusAfter(id, 600)).toEqual(IN_FLIGHT);
  harness.updateAgent('a', { state: 'idle' });
  expect(await harness.getStatusAfter(id, 14)).toEqual(IN_FLIGHT);
  expect(await harness.getStatusAfter(id, 1)).toEqual({ state: 'undelivered', reason: 'no receipt' });
  await harness.getStatusAfter(id, 600);
  expect(harness.agents.a.queuedPayloads).toHaveLength(1);
  harness.consumePayloads('a');
  expect(await harness.getStatusAfter(id)).toEqual({ state: 'delivered', evidence: 'read' });
  expect(harness.messageRepository.table.getHistory(id).map(({ state }) => state)).toEqual([
    'sending',
    'deferred',
    'undelivered',
    'delivered',
  ]);
  expect(vi.getTimerCount()).toBe(0);
});

test('a receipt needs the right token, from the right pane', async () => {
  const harness = new DeliveryHarness('a', 'b');
  const id = harness.addMessage('script', 'a', 'hello');
  await harness.getStatusAfter(id);
  harness.deliveryRouter.getWorker('a').acknowledgeDelivery(`m${id}:000000000000`, 'a guess');
  harness.deliveryRouter.getWorker('b').acknowledgeDelivery(harness.agents.a.queuedPayloads[0], 'a copy');
  expect(await harness.getStatusAfter(id)).toEqual(IN_FLIGHT);
});

test('a held message blocks only the later messages of its own sender', async () => {
  const harness = new DeliveryHarness('a', 'b', 'c');
  const loopingId = harness.addMessage('b', 'a', 'hop thirteen', { hopCount: 13 });
  const [blockedId, unrelatedId] = [
    harness.addMessage('b', 'a', 'next'),
    harness.addMessage('c', 'a', 'unrelated'),
  ];
  expect(await harness.getStatusAfter(loopingId)).toMatchObject({ reason: 'thread limit' });
  expect(await harness.getStatusAfter(blockedId)).toMatchObject({
    reason: 'thread limit',
    detail: `behind m${loopingId}`,
  });
  expect(await harness.getStatusAfter(unrelatedId)).toEqual(IN_FLIGHT);
  expect(harness.messageRepository.table.listUnsettled().filter(isAwaitingDecision)).toMatchObject([
    { id: loopingId },
  ]);
});

test('a plan is deferred while its builder works, and blocks no other message', async () => {
  const harness = new DeliveryHarness('a');
  harness.updateAgent('a', { state: 'working' });
  const plan = harness.addMessage('you', 'a', 'plan', {
    kind: 'plan',
    approval: { authorName: 'b', note: '', isUrgent: false },
  });
  const urgentId = harness.addMessage('you', 'a', 'stop, wrong file');
  expect(await harness.getStatusAfter(plan)).toMatchObject({ reason: 'busy' });
  expect(await harness.getStatusAfter(urgentId)).toEqual(IN_FLIGHT);
  harness.consumePayloads('a');
  harness.updateAgent('a', { state: 'idle' });
  expect(await harness.getStatusAfter(plan)).toEqual(IN_FLIGHT);
});

test('a sender gets one failure notice, with its next turn', async () => {
  const harness = new DeliveryHarness('a', 'b');
  const id = harness.addMessage('b', 'a', 'hello');
  await harness.getStatusAfter(id, 15);
  harness.messageRepository.setStatus(id, { state: 'sending' });
  await harness.getStatusAfter(id, 15);
  expect(harness.agents.b.queuedPayloads).toEqual([]);
  const { text } = harness.deliveryRouter.getWorker('b').takePiggybackMessages(10_000);
  expect(text.match(/Your message m1 to @a is undelivered \(no receipt\)/g)).toHaveLength(1);
  expect(harness.deliveryRouter.getWorker('b').takePiggybackMessages(10_000)).toBeUndefined();
});

test('a late receipt after a failure notice produces a second notice', async () => {
  const harness = new DeliveryHarness('a', 'b');
  const id = harness.addMessage('b', 'a', 'hello');
  await harness.getStatusAfter(id, 15);
  harness.consumePayloads('a');
  expect(harness.deliveryRouter.getWorker('b').takePiggybackMessages(10_000).text).toMatch(
    /is undelivered.*m1 to @a is now delivered/s,
  );
});

test('a write that completes after the router stops leaves the other messages deferred', async () => {
  const harness = new DeliveryHarness('a');
  harness.agents.a.writePayload = () => new Promise((resolve) => setTimeout(resolve, 1000));
  await harness.getStatusAfter(harness.addMessage('script', 'a', 'being typed'));
  const next = harness.addMessage('script', 'a', 'next');
  await harness.getStatusAfter(next);
  harness.deliveryRouter.stop();
  harness.updateAgent('a', { state: 'exited' });
  expect(await harness.getStatusAfter(next, 1)).toMatchObject({ state: 'deferred' });
});

test('a queued plan that is forwarded again is a duplicate, unless its note differs', () => {
  const messageService = createMessageService(new DeliveryHarness());
  const forwardPlan = (note) =>
    messageService.enqueueMessage({
      from: { name: 'you' },
      to: { name: 'a' },
      kind: 'plan',
      text: 'plan',
      approval: { note },
    }).id;
  expect(['', '', 'skip step 2'].map(forwardPlan)).toEqual([1, 1, 2]);
});

test.each([
  [['fyi', 'plain'], 'plain'],
  [['plain', 'fyi'], 'plain'],
  [['fyi', 'ask', 'plain'], 'ask'],
])('the same text sent as %j is one message of kind %s', (kinds, expectedKind) => {
  const harness = new DeliveryHarness('a');
  const messageService = createMessageService(harness);
  for (const kind of kinds)
    messageService.enqueueMessage({
      from: { name: 'script' },
      to: { name: 'a', paneId: 'a' },
      kind,
      text: 'x',
    });
  expect(harness.messageRepository.table.list()).toMatchObject([{ kind: expectedKind }]);
});

test('a notice that repeats an earlier one is kept if another lies between them', () => {
  const harness = new DeliveryHarness('a');
  const messageService = createMessageService(harness);
  for (const text of ['now @b', 'now @a', 'now @b', 'now @b'])
    messageService.enqueueMessage({
      from: { name: 'huddle' },
      to: { name: 'a', paneId: 'a' },
      kind: 'notice',
      text,
    });
  expect(harness.messageRepository.table.listUnsettled().map(({ text }) => text)).toEqual([
    'now @b',
    'now @a',
    'now @b',
  ]);
});

test('a notice is not typed into the shell that its agent has left', async () => {
  const harness = new DeliveryHarness('a');
  const notice = harness.addMessage('huddle', 'a', 'for the agent', { kind: 'notice' });
  await harness.getStatusAfter(notice);
  harness.updateAgent('a', { acceptsNotices: false });
  await harness.getStatusAfter(harness.addMessage('script', 'a', 'for the shell'));
  expect(await harness.getStatusAfter(notice)).toMatchObject({ state: 'declined' });
  expect(harness.agents.a.queuedPayloads.join()).not.toContain('for the agent');
});

test("the user's fyi does not block the user's later message", async () => {
  const harness = new DeliveryHarness('a');
  harness.addMessage('you', 'a', 'first', { kind: 'fyi' });
  await harness.getStatusAfter(harness.addMessage('you', 'a', 'second'));
  expect(harness.agents.a.queuedPayloads.join()).toMatch(/first.*second/);
});

test('a note to the human is counted as unread, and is neither deferred nor a problem', async () => {
  const harness = new DeliveryHarness('a');
  harness.updateAgent('a', { state: 'blocked' });
  const deferredId = harness.addMessage('script', 'a', 'waits');
  await harness.getStatusAfter(deferredId, 1);
  const noteId = harness.addMessage('a', 'you', 'a note');
  const { table } = harness.messageRepository;
  expect(await harness.getStatusAfter(noteId)).toEqual({ state: 'deferred', reason: 'unread' });
  expect(table.getCounts()).toEqual({ undelivered: 0, deferred: 1, declined: 0, unread: 1 });
  expect(table.getLatestProblem().id).toBe(deferredId);
  expect(table.list({ unread: true })).toMatchObject([{ id: noteId }]);
  expect(table.list({ unread: false })).toMatchObject([{ id: deferredId }]);
});

test('a limit counts only the messages that the caller can see', () => {
  const harness = new DeliveryHarness('a');
  for (let index = 1; index <= 1200; index += 1) harness.addMessage('script', 'a', `${index}`);
  const messages = harness.messageRepository.table.list({ limit: 2 }, ({ id }) => id <= 3);
  expect(messages.map(({ text }) => text)).toEqual(['2', '3']);
});

const agent = fc.constantFrom('a', 'b');
const event = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({ send: agent, from: fc.constantFrom('you', 'script', 'c'), fyi: fc.boolean() }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      on: agent,
      changes: fc.record({
        state: fc.constantFrom('idle', 'idle', 'working', 'blocked', 'starting', 'restarting', 'exited'),
      }),
    }),
  },
  {
    weight: 1,
    arbitrary: fc.record({
      on: agent,
      changes: fc.record({ obstacle: fc.constantFrom(undefined, { reason: 'draft in the input box' }) }),
    }),
  },
  { weight: 1, arbitrary: fc.record({ on: agent, changes: fc.constant({ failsNextWrite: true }) }) },
  { weight: 4, arbitrary: fc.record({ consume: agent }) },
  { weight: 1, arbitrary: fc.record({ drop: agent }) },
  { weight: 6, arbitrary: fc.record({ seconds: fc.constantFrom(0, 0, 0, 5, 20) }) },
  { weight: 2, arbitrary: fc.constant({ crash: true }) },
);

test('under any sends, state changes and crashes, delivery is ordered and at most once, and each status is accurate', async () => {
  const property = fc.property(fc.array(event, { maxLength: 60, size: 'max' }), async (events) => {
    const harness = new DeliveryHarness('a', 'b', 'c');
    const sentMessages = [];
    for (const step of events) {
      if (step.send) {
        const text = `«${sentMessages.length}»`;
        const kind = step.fyi && step.from !== 'you' ? 'fyi' : 'plain';
        sentMessages.push({ ...step, text, id: harness.addMessage(step.from, step.send, text, { kind }) });
      } else if (step.on) harness.updateAgent(step.on, step.changes);
      else if (step.consume) harness.consumePayloads(step.consume);
      else if (step.drop) harness.agents[step.drop].queuedPayloads = [];
      else if (step.crash) harness.startRouter();
      else await vi.advanceTimersByTimeAsync(step.seconds * 1000);
    }

    // With every agent idle and woken, no message may remain unsettled.
    for (const name of ['a', 'b'])
      harness.updateAgent(name, { state: 'idle', obstacle: undefined, failsNextWrite: false });
    for (let round = 0; round <= sentMessages.length; round++) {
      for (const name of ['a', 'b']) {
        if (harness.messageRepository.table.listUnsettled(name).length > 0)
          harness.addMessage('script', name, `wake ${round}`);
        await vi.advanceTimersByTimeAsync(16_000);
        harness.consumePayloads(name);
      }
    }

    for (const { id, text, send } of sentMessages) {
      const copyCount = harness.agents[send].consumedPayloads.join().split(text).length - 1;
      expect(copyCount).toBeLessThanOrEqual(1);
      expect(harness.messageRepository.requireMessage(id)).toMatchObject({
        text,
        status: { state: copyCount === 1 ? 'delivered' : 'undelivered' },
      });
    }
    for (const name of ['a', 'b']) {
      const deliveredMessages = [...harness.agents[name].consumedPayloads.join().matchAll(/«(\d+)»/g)].map(
        ([, index]) => sentMessages[index],
      );
      for (const from of ['you', 'script', 'c']) {
        const ids = deliveredMessages.filter((message) => message.from === from).map(({ id }) => id);
        expect(ids).toEqual(ids.toSorted((x, y) => x - y));
      }
    }
    harness.deliveryRouter.stop();
    harness.db.close();
  });
  await fc.assert(property, { seed: 20_270_102, numRuns: 150 });
});
