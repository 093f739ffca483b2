import type { AgentSession, Authority, DeliveryPayload } from '../../../agents/contract';
import type { Pane } from '../../../panes/pane';
import type { PaneRegistry } from '../../../panes/pane-registry';
import type { DeliveryFailure } from '../message';
import type { RecipientState, Transport } from '../queue-rules';
import { canReceiveNotices } from '../recipients';
import type { DeliveryRouter } from './delivery-router';
import { findTypingDeferral, KEYBOARD_IDLE_MS, typeTextGuarded } from './guarded-typing';
import type { MessageReceiver } from './message-receiver';

/** A transition to `working` later than this after Enter has another cause, and is not a receipt. */
const WORK_START_TIMEOUT_MS = 15_000;
const SCREEN_RECHECK_MS = 30;

/** Selects the transport for a pane, and calls `onChange` when the selection may have changed. */
class PaneReceiver implements MessageReceiver {
  #isWatchingScreen = false;
  #recheckTimer: NodeJS.Timeout | undefined;
  #pendingAcknowledgement:
    | { readonly deadline: number; readonly acknowledge: (evidence: string) => void }
    | undefined;

  constructor(
    private readonly pane: Pane,
    private readonly onChange: () => void,
  ) {
    pane.terminal.on('output', () => this.#scheduleRecheck(SCREEN_RECHECK_MS));
    pane.keyboard.on('typed', () => {
      this.#pendingAcknowledgement = undefined;
      this.#scheduleRecheck(SCREEN_RECHECK_MS);
    });
    pane.on('state', (state) => {
      const pendingAcknowledgement = this.#pendingAcknowledgement;
      this.#pendingAcknowledgement = undefined;
      if (
        pendingAcknowledgement &&
        state === 'working' &&
        performance.now() < pendingAcknowledgement.deadline
      ) {
        pendingAcknowledgement.acknowledge('it started working after Enter');
      }
    });
  }

  get id(): string {
    return this.pane.id;
  }

  get state(): RecipientState['state'] {
    const { state, isDormant, isRestarting } = this.pane;
    if (isDormant) return 'starting';
    return state === 'exited' && isRestarting ? 'restarting' : state;
  }

  get acceptsNotices(): boolean {
    return canReceiveNotices(this.pane);
  }

  get inbound(): RecipientState['inbound'] {
    return this.pane.inbound;
  }

  get maxCharactersWhileWorking(): number | undefined {
    return this.pane.session?.typing.maxLengthWhileWorking;
  }

  getTransport(authority: Authority): Transport {
    const { session } = this.pane;
    if (!session) return { reason: 'starting' };
    const channelState = session.channel?.checkAvailability(authority) ?? 'closed';
    if (channelState !== 'closed') return channelState === 'open' ? 'channel' : channelState;
    const deferral = findTypingDeferral(this.pane, session, authority);
    if (!deferral) return 'typing';
    this.#isWatchingScreen = true;
    if (performance.now() - this.pane.keyboard.lastKeyAt < KEYBOARD_IDLE_MS)
      this.#scheduleRecheck(KEYBOARD_IDLE_MS / 4);
    return deferral;
  }

  async writePayload(
    payload: DeliveryPayload,
    transport: 'channel' | 'typing',
    acknowledge: (evidence: string) => void,
  ): Promise<DeliveryFailure | undefined> {
    const { session } = this.pane;
    if (!session) return { reason: 'pane exited' };
    if (transport === 'typing') return this.#typePayload(session, payload, acknowledge);
    await session.channel?.sendPayload(payload);
    return undefined;
  }

  async #typePayload(
    session: AgentSession,
    payload: DeliveryPayload,
    acknowledge: (evidence: string) => void,
  ): Promise<DeliveryFailure | undefined> {
    const detail = await typeTextGuarded(this.pane, session, session.typing.formatInput(payload), () => {
      if (!session.providesReceipts())
        this.#pendingAcknowledgement = { deadline: performance.now() + WORK_START_TIMEOUT_MS, acknowledge };
    });
    return detail ? { reason: 'left in the input box', detail } : undefined;
  }

  /** Schedules `onChange` only while a message is deferred on the screen's content, so other output costs nothing. */
  #scheduleRecheck(delayMs: number): void {
    if (!this.#isWatchingScreen || this.#recheckTimer) return;
    this.#recheckTimer = setTimeout(() => {
      this.#recheckTimer = undefined;
      this.#isWatchingScreen = false;
      this.onChange();
    }, delayMs);
  }
}

/** Keeps a receiver registered with `deliveryRouter` for each pane in `paneRegistry`. Call it before the panes are loaded. */
export function connectPanesToRouter(paneRegistry: PaneRegistry, deliveryRouter: DeliveryRouter): void {
  paneRegistry.on('add', (pane) =>
    deliveryRouter.addReceiver(new PaneReceiver(pane, () => deliveryRouter.scheduleQueue(pane.id))),
  );
  paneRegistry.on('change', (pane) => deliveryRouter.scheduleQueue(pane.id));
  paneRegistry.on('remove', (pane) => deliveryRouter.removeReceiver(pane.id));
}
