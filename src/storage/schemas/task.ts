export type StoredTask = {
  id: number;
  title: string;
  details: string;
  after: readonly number[];
  writes: boolean;
  stage: 'open' | 'claimed' | 'done';
  owner?: { name: string; paneId?: string; isPane: boolean };
  creator: string;
  creatorPaneId?: string;
  result?: string;
};
