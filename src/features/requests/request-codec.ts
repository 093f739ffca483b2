import { createArrayCodec, createObjectCodec } from '../../storage/codec';
import type { StoredDecision, StoredRequest } from '../../storage/schemas/request';
import type { Request, RequestDecision } from './request';

const decisionCodec = createObjectCodec<RequestDecision, StoredDecision>({
  answer: 'answer',
  decidedAt: 'at',
  userName: 'by',
  messageIds: 'messages',
});

export const requestCodec = createObjectCodec<Request, StoredRequest>({
  id: 'id',
  kind: 'kind',
  title: 'title',
  text: 'text',
  format: 'format',
  choices: 'choices',
  otherOptions: 'otherOptions',
  multiple: 'multiple',
  freeText: 'freeText',
  asker: 'asker',
  pane: 'pane',
  state: 'state',
  createdAt: 'createdAt',
  closedAt: 'closedAt',
  answer: 'answer',
  decisions: ['decisions', createArrayCodec(decisionCodec)],
  version: 'version',
  previousVersionId: 'previousVersionId',
  editedText: 'edit',
});
