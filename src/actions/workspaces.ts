import * as z from 'zod';
import { defineAction, NO_ARGS, SCREEN_ONLY } from './action';

export const listPeerWorkspaces = defineAction({
  name: 'workspace.list',
  summary: 'List the other workspaces',
  callers: SCREEN_ONLY,
  args: NO_ARGS,
  run: ({ peerService }) => peerService.listPeers(),
});

export const switchToPeerWorkspace = defineAction({
  name: 'workspace.go',
  summary: 'Move this terminal to a known workspace',
  callers: SCREEN_ONLY,
  args: z.object({ dataDirectory: z.string() }),
  run: ({ peerService }, { dataDirectory }, { caller }) =>
    caller.terminal.leave({ message: '', next: peerService.requirePeerPaths(dataDirectory) }),
});

export const switchToDirectory = defineAction({
  name: 'workspace.open',
  summary: "Move this terminal to a folder's workspace",
  callers: SCREEN_ONLY,
  args: z.object({ path: z.string() }),
  run: ({ peerService }, { path }, { caller }) =>
    caller.terminal.leave({ message: '', next: peerService.resolvePeerPaths(path) }),
});

export const workspaceActions = [listPeerWorkspaces, switchToPeerWorkspace, switchToDirectory];
