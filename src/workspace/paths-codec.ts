import { createObjectCodec } from '../storage/codec';
import type { StoredWorkspacePaths } from '../storage/schemas/workspace';
import type { WorkspacePaths } from './paths';

export const workspacePathsCodec = createObjectCodec<WorkspacePaths, StoredWorkspacePaths>({
  name: 'name',
  root: 'root',
  dataDirectory: 'folder',
  socketDirectory: 'socketFolder',
  configDirectory: 'configFolder',
});
