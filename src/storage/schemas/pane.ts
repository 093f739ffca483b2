export type StoredPaneSpec = {
  name: string;
  run: string;
  cwd: string;
  agent?: string;
  env?: Record<string, string>;
  inbound?: 'accept' | 'hold' | 'refuse';
  ready?: string;
  routeOutput?: boolean;
  instructions?: string;
  talksTo?: readonly string[];
  readOnly?: boolean;
  budget?: { tokens?: number; usd?: number };
  forwardTo?: readonly string[];
  role?: string;
  lead?: boolean;
  prompt?: string;
  openedBy?: string;
  worktree?: { name: string; copy?: readonly string[]; setup?: string };
  owns?: { under: string; paths: readonly string[] };
};

export type StoredNestedAgent = { id: string; argv: readonly string[]; cwd: string };

export type StoredPane = {
  id: string;
  spec: StoredPaneSpec;
  agent: string;
  conversation?: string;
  talksToIds?: readonly string[];
  forwardToIds?: readonly string[];
  guest?: StoredNestedAgent;
};
