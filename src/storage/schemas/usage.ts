/** The columns of `usage` that describe one model request. */
export type StoredUsageRow = {
  pane: string;
  key: string;
  model: string;
  input: number;
  output: number;
  thoughts: number;
  cache_read: number;
  cache_write: number;
  cost: number | null;
};

export type StoredAccount = { id: string; name: string; lowerBound: string | null; since: number };

export type StoredAccountingPeriod = { since: number; grants: Record<string, number> };
