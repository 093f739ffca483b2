import { createArrayCodec, createObjectCodec } from '../../storage/codec';
import type {
  StoredCitation,
  StoredClaimNotification,
  StoredClaimResult,
  StoredSettlement,
  StoredSignOff,
  StoredSourceState,
  StoredVerification,
  StoredVerificationJob,
} from '../../storage/schemas/claims';
import type {
  Citation,
  ClaimResult,
  Settlement,
  SignOff,
  SourceState,
  VerificationJob,
  VerificationRecord,
} from './claim';
import type { NotifiedState } from './notifications';

const sourceStateCodec = createObjectCodec<SourceState, StoredSourceState>({
  label: 'label',
  files: 'files',
});

const citationCodec = createObjectCodec<Citation, StoredCitation>({
  file: 'file',
  place: 'place',
  lines: 'lines',
  quotation: 'quotation',
  lookup: 'lookup',
});

const resultCodec = createObjectCodec<ClaimResult, StoredClaimResult>({
  claim: 'claim',
  checker: 'checker',
  checkerPaneId: 'checkerPaneId',
  label: 'label',
  status: 'status',
  source: ['source', citationCodec],
  gap: 'gap',
  reason: 'reason',
  at: 'at',
});

const settlementCodec = createObjectCodec<Settlement, StoredSettlement>({
  claim: 'claim',
  label: 'label',
  status: 'status',
  reason: 'reason',
  at: 'at',
  by: 'by',
});

const signOffCodec = createObjectCodec<SignOff, StoredSignOff>({
  by: 'by',
  at: 'at',
  fileHash: 'fileHash',
  sources: ['sources', sourceStateCodec],
  findingsHash: 'findingsHash',
  voided: 'voided',
});

const jobCodec = createObjectCodec<VerificationJob, StoredVerificationJob>({
  root: 'root',
  sources: 'sources',
  final: 'final',
  owner: 'owner',
  ownerPaneId: 'ownerPaneId',
});

export const verificationCodec = createObjectCodec<VerificationRecord, StoredVerification>({
  job: ['job', jobCodec],
  startedAt: 'startedAt',
  firstClaimNumber: 'firstClaim',
  claims: 'claims',
  sourceStates: ['states', createArrayCodec(sourceStateCodec)],
  results: ['results', createArrayCodec(resultCodec)],
  settlements: ['settlements', createArrayCodec(settlementCodec)],
  signOffs: ['signOffs', createArrayCodec(signOffCodec)],
  failedLookupCounts: 'strikes',
  lastReadHashes: 'read',
});

export const claimNotificationCodec = createObjectCodec<
  { readonly jobKey: string; readonly notifiedState: NotifiedState },
  StoredClaimNotification
>({
  jobKey: 'about',
  notifiedState: 'told',
});
