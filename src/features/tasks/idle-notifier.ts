import { UserError } from '../../lib/errors';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import { createIdentityCodec } from '../../storage/codec';
import { type Collection, openCollection } from '../../storage/collection';
import type { Database } from '../../storage/database';
import type { MessageRepository } from '../messages/delivery/message-repository';
import type { MessageService } from '../messages/delivery/message-service';
import { isPassiveMessage } from '../messages/message';
import { onPaneDeparture } from './pane-departure';

/** Notifies a subscriber once, when the pane that it watches next becomes idle, exits or is closed. */
export class IdleNotifier {
  /** By the id of the watched pane. */
  readonly #subscriberIds: Collection<string[]>;

  constructor(
    private readonly database: Database,
    private readonly paneRegistry: PaneRegistry,
    private readonly messageRepository: MessageRepository,
    private readonly messageService: MessageService,
  ) {
    this.#subscriberIds = openCollection(database, 'idle-watchers', createIdentityCodec());
    paneRegistry.on('state', (pane, state, previousState) => {
      if (state === 'idle' && previousState !== 'starting') this.#notifySubscribers(pane, 'is idle');
    });
    onPaneDeparture(paneRegistry, (pane, description) => this.#notifySubscribers(pane, description));
  }

  /** Returns the reply for `subscriber`. There is no subscription if the pane has already exited or is idle. */
  subscribe(subscriber: Pane, paneName: string): string {
    const pane = this.paneRegistry.requireByName(paneName);
    if (pane === subscriber) throw new UserError(`@${pane.name} is this pane: name a colleague.`);
    if (pane.state === 'exited') return `@${pane.name} has already exited.`;
    if (pane.state === 'unknown') throw new UserError(`@${pane.name} does not show when it is idle.`);
    const hasPendingWork = this.messageRepository.table
      .listUnsettled(pane.id)
      .some((message) => !isPassiveMessage(message));
    if (pane.state === 'idle' && !hasPendingWork) return `@${pane.name} is idle now.`;
    this.#subscriberIds.put(pane.id, [...new Set(this.#subscriberIds.get(pane.id)).add(subscriber.id)]);
    return `You will be told when @${pane.name} is idle.`;
  }

  #notifySubscribers(pane: Pane, description: string): void {
    const subscriberIds = this.#subscriberIds.get(pane.id);
    if (!subscriberIds) return;
    this.database.transaction(() => {
      this.#subscriberIds.delete(pane.id);
      for (const id of subscriberIds)
        this.messageService.wakeAgent(this.paneRegistry.findById(id), `@${pane.name} ${description}.`);
    });
  }
}
