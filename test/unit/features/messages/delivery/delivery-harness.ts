import { vi } from 'vitest';
import { DeliveryRouter } from '../../../../../src/features/messages/delivery/delivery-router';
import type { MessageReceiver } from '../../../../../src/features/messages/delivery/message-receiver';
import {
  MessageRepository,
  type NewMessage,
} from '../../../../../src/features/messages/delivery/message-repository';
import type { MessageAddress } from '../../../../../src/features/messages/message';
import { Database } from '../../../../../src/storage/database';

/** A receiver that the test controls. Its state survives a restart of the router, like a real agent's conversation. */
class FakeAgent implements MessageReceiver {
  state = 'idle';
  inbound = { user: 'accept', colleague: 'accept' };
  acceptsNotices = true;
  deferral = undefined;
  /** Payloads that were written and not yet consumed. */
  queuedPayloads = [];
  /** Payloads that reached the model. */
  consumedPayloads = [];
  shouldFailNextWrite = false;

  constructor(id) {
    this.id = id;
  }

  getTransport() {
    return this.deferral ?? 'channel';
  }

  async writePayload(payload) {
    if (this.shouldFailNextWrite) {
      this.shouldFailNextWrite = false;
      throw new Error('broken pipe');
    }
    this.queuedPayloads.push(payload.text);
  }
}

/** The real repository, router and database, with fake agents. Requires fake timers. */
export class DeliveryHarness {
  db = new Database(':memory:');
  agents: Record<string, FakeAgent>;
  messageRepository: MessageRepository;
  deliveryRouter: DeliveryRouter;

  constructor(...names) {
    this.agents = Object.fromEntries(names.map((name) => [name, new FakeAgent(name)]));
    this.startRouter();
  }

  /** Calling it again simulates a crash: the previous router's in-memory state is discarded. */
  startRouter() {
    this.deliveryRouter?.stop();
    this.messageRepository = new MessageRepository(this.db, (id) => this.agents[id].acceptsNotices);
    this.deliveryRouter = new DeliveryRouter(
      this.messageRepository,
      () => ({ hops: 12 }),
      () => Object.keys(this.agents),
    );
    for (const agent of Object.values(this.agents)) this.deliveryRouter.addReceiver(agent);
    this.messageRepository.recoverInFlightMessages();
  }

  addMessage(from, to, text, fields: Partial<NewMessage> = {}) {
    const getAddress = (name): MessageAddress => ({ name, paneId: this.agents[name]?.id });
    const authority = from === 'you' ? 'user' : 'colleague';
    return this.messageRepository.addMessage({
      from: getAddress(from),
      to: getAddress(to),
      authority,
      kind: 'plain',
      text,
      ...fields,
    }).id;
  }

  updateAgent(name, changes) {
    Object.assign(this.agents[name], changes);
    this.deliveryRouter.scheduleQueue(name);
  }

  /** The agent consumes its queued payloads and acknowledges them. */
  consumePayloads(name) {
    const agent = this.agents[name];
    for (const text of agent.queuedPayloads.splice(0)) {
      agent.consumedPayloads.push(text);
      this.deliveryRouter.getWorker(name).acknowledgeDelivery(text, 'read');
    }
  }

  async getStatusAfter(id, seconds = 0) {
    await vi.advanceTimersByTimeAsync(seconds * 1000);
    return this.messageRepository.requireMessage(id).status;
  }
}
