// The types in this directory are the stored format: changing a key needs a migration.
import type { StoredClaimNotification, StoredVerification } from './claims';
import type { StoredDemoProgress } from './demo';
import type { StoredFileHistory } from './file-history';
import type { StoredPane } from './pane';
import type { StoredPlanReport } from './request';
import type { StoredTask } from './task';
import type { StoredTeamSettings } from './team';
import type { StoredAccount, StoredAccountingPeriod } from './usage';
import type { StoredArrangement } from './view';

/** The document type of each collection in the `documents` table. The comments give the documents' keys. */
export type StoredCollections = {
  /** Pane id. */
  accounts: StoredAccount;
  /** `current`. */
  charter: StoredTeamSettings;
  /** `present`. */
  claims: StoredVerification;
  /** Pane id. */
  'claims-told': StoredClaimNotification;
  /** SHA-256 of the text. */
  composed: string;
  /** `task`, for the last task id. */
  counters: number;
  /** `playing`. */
  demo: StoredDemoProgress;
  /** The text field that holds the draft. */
  drafts: string;
  /** File path. */
  'file-histories': StoredFileHistory;
  /** Id of the watched pane. The document lists the ids of its watchers. */
  'idle-watchers': string[];
  /** Pane id. */
  panes: StoredPane;
  /** Label of the message that carried the plan. */
  reports: StoredPlanReport;
  /** `present`. */
  stint: StoredAccountingPeriod;
  /** Task id. */
  tasks: StoredTask;
  /** Path of a team file. The document is the digest of its approved content. */
  trusted: string;
  /** `arrangement`. */
  view: StoredArrangement;
};
