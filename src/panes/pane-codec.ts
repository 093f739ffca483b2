import { createObjectCodec } from '../storage/codec';
import type { StoredNestedAgent, StoredPane, StoredPaneSpec } from '../storage/schemas/pane';
import type { NestedAgent, PaneRecord, PaneSpec } from './pane-spec';

const paneSpecCodec = createObjectCodec<PaneSpec, StoredPaneSpec>({
  name: 'name',
  run: 'run',
  cwd: 'cwd',
  agent: 'agent',
  env: 'env',
  inbound: 'inbound',
  ready: 'ready',
  routeOutput: 'routeOutput',
  instructions: 'instructions',
  talksTo: 'talksTo',
  readOnly: 'readOnly',
  budget: 'budget',
  forwardTo: 'forwardTo',
  role: 'role',
  lead: 'lead',
  prompt: 'prompt',
  openedBy: 'openedBy',
  worktree: 'worktree',
  owns: 'owns',
});

export const paneCodec = createObjectCodec<PaneRecord, StoredPane>({
  id: 'id',
  spec: ['spec', paneSpecCodec],
  agent: 'agent',
  conversation: 'conversation',
  talksToIds: 'talksToIds',
  forwardToIds: 'forwardToIds',
  nestedAgent: [
    'guest',
    createObjectCodec<NestedAgent, StoredNestedAgent>({ id: 'id', argv: 'argv', cwd: 'cwd' }),
  ],
});
