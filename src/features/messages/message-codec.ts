import { createObjectCodec } from '../../storage/codec';
import type {
  StoredHistoryEntry,
  StoredMessage,
  StoredMessageAddress,
  StoredPlanApproval,
} from '../../storage/schemas/message';
import type { Message, MessageAddress, MessageHistoryEntry } from './message';

const addressCodec = createObjectCodec<MessageAddress, StoredMessageAddress>({
  name: 'name',
  paneId: 'pane',
});

const approvalCodec = createObjectCodec<NonNullable<Message['approval']>, StoredPlanApproval>({
  authorName: 'author',
  note: 'note',
  isUrgent: 'now',
});

export const messageCodec = createObjectCodec<Message, StoredMessage>({
  id: 'id',
  receiptToken: 'token',
  from: ['from', addressCodec],
  to: ['to', addressCodec],
  authority: 'authority',
  kind: 'kind',
  text: 'text',
  status: 'status',
  threadId: 'thread',
  hopCount: 'hop',
  createdAt: 'createdAt',
  changedAt: 'changedAt',
  dispatchCount: 'handOvers',
  approval: ['approval', approvalCodec],
  isReleased: 'released',
  isDismissed: 'dismissed',
  isSenderNotified: 'noticed',
  requiresApprovedPlan: 'requiresApprovedPlan',
});

export const historyEntryCodec = createObjectCodec<MessageHistoryEntry, StoredHistoryEntry>({
  at: 'at',
  state: 'state',
  reason: 'reason',
});
