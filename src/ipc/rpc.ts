import type { Socket } from 'node:net';
import {
  createMessageConnection,
  type MessageConnection,
  SocketMessageReader,
  SocketMessageWriter,
} from 'vscode-jsonrpc/node';
import type { StoredWorkspacePaths } from '../storage/schemas/workspace';
import type { WorkspacePaths } from '../workspace/paths';
import type { TerminalDevice } from './device';

/** The parameters of the `attach` request, which is not an action since it concerns the client's own terminal. */
export type AttachRequest = {
  readonly size: { readonly cols: number; readonly rows: number };
  readonly env: Record<string, string>;
  readonly cwd: string;
  readonly device?: TerminalDevice;
};

/** The server's last notification to an attached client. */
export type LeaveNotification = {
  readonly message: string;
  /** The workspace to attach to instead. */
  readonly next?: WorkspacePaths;
  /** Starts the demo in `next`. */
  readonly demo?: boolean;
  /** The server is stopping, so it may not store an edit that it has just received. */
  readonly isShutdown?: boolean;
  /** `message` is an error, so the client exits with status 1. */
  readonly isFailure?: boolean;
};

/** The notification as it is sent. The stored form of `next` is the same in every build. */
export type EncodedLeaveNotification = Omit<LeaveNotification, 'next'> & {
  readonly next?: StoredWorkspacePaths;
};

export function createRpcConnection(socket: Socket): MessageConnection {
  const reader = new SocketMessageReader(socket);
  // The timer for a partial message outlives the connection, and would keep a command from exiting.
  reader.partialMessageTimeout = 0;
  const connection = createMessageConnection(reader, new SocketMessageWriter(socket));
  socket.once('close', () => connection.dispose());
  socket.resume();
  return connection;
}
