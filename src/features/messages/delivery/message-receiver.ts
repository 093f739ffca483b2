import type { Authority, DeliveryPayload } from '../../../agents/contract';
import type { DeliveryFailure } from '../message';
import type { RecipientState, Transport } from '../queue-rules';

/** The view of a pane that a `DeliveryWorker` needs. */
export type MessageReceiver = Pick<
  RecipientState,
  'state' | 'acceptsNotices' | 'inbound' | 'maxCharactersWhileWorking'
> & {
  readonly id: string;
  getTransport(authority: Authority): Transport;
  /**
   * Writes `payload`, and resolves to the failure if there is one. If the program cannot report the receipt token,
   * this calls `acknowledge` with other evidence.
   */
  writePayload(
    payload: DeliveryPayload,
    transport: 'channel' | 'typing',
    acknowledge: (evidence: string) => void,
  ): Promise<DeliveryFailure | undefined>;
};
