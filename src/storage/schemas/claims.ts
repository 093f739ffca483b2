type StoredClaimStatus = 'confirmed' | 'refuted' | 'open';

export type StoredSourceState = {
  label: string;
  files: Record<string, { hash: string; gap?: undefined } | { gap: string; hash?: undefined }>;
};

export type StoredCitation = {
  file: string;
  place: string;
  lines?: { first: number; last: number };
  quotation?: string;
  lookup: 'found' | 'corrected' | 'unchecked';
};

export type StoredClaimResult = {
  claim: string;
  checker: string;
  checkerPaneId?: string;
  label: string;
  status: StoredClaimStatus;
  source?: StoredCitation;
  gap?: { file: string; cause: string };
  reason: string;
  at: number;
};

export type StoredSettlement = {
  claim: string;
  label: string;
  status: StoredClaimStatus;
  reason: string;
  at: number;
  by: string;
};

export type StoredSignOff = {
  by: string;
  at: number;
  fileHash: string;
  sources: StoredSourceState;
  findingsHash: string;
  voided?: string;
};

export type StoredVerificationJob = {
  root: string;
  sources: readonly string[];
  final: string;
  owner: string;
  ownerPaneId?: string;
};

export type StoredVerification = {
  job: StoredVerificationJob;
  startedAt: number;
  firstClaim: number;
  claims: readonly { id: string; text: string }[];
  states: readonly StoredSourceState[];
  results: readonly StoredClaimResult[];
  settlements: readonly StoredSettlement[];
  signOffs: readonly StoredSignOff[];
  strikes: Record<string, number>;
  read: Record<string, string>;
};

export type StoredClaimNotification = { about: string; told: { label?: string; items: readonly string[] } };
