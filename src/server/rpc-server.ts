import type { Socket } from 'node:net';
import { type MessageConnection, ResponseError } from 'vscode-jsonrpc/node';
import { type Caller, runAction } from '../actions/action';
import { createRpcConnection } from '../ipc/rpc';
import { describeError, UsageError, UserError } from '../lib/errors';
import { ALL_ACTIONS } from '../tui/actions';
import type { TuiServices } from '../tui/actions/view-action';

/**
 * The total that a client may send on one connection. A message is at most 256 KB, so only a faulty client reaches
 * it.
 */
const MAX_CONNECTION_BYTES = 32 * 1024 * 1024;

/** Handles `attach`, the only request that is not an action. */
export type AttachHandler = (rpc: MessageConnection, params: unknown) => Promise<string>;

/** Serves actions by JSON-RPC. An error's code is the command's exit status. */
export function serveRpc(
  services: TuiServices,
  socket: Socket,
  caller: Caller,
  onAttach: AttachHandler,
): void {
  const rpc = createRpcConnection(socket);
  const disconnectController = new AbortController();
  const emit = (event: unknown): void => {
    if (socket.writableLength > MAX_CONNECTION_BYTES) socket.destroy();
    else if (!disconnectController.signal.aborted) rpc.sendNotification('event', event).catch(() => {});
  };
  function closeConnection(cause: string): void {
    if (socket.isPaused() || socket.destroyed) return;
    socket.pause();
    services.log(`closed a connection: ${cause}`);
    rpc
      .sendNotification('refused', { cause })
      .catch(() => {})
      .finally(() => socket.destroy());
  }
  socket.once('close', () => disconnectController.abort());
  socket.on('data', () => {
    if (socket.bytesRead > MAX_CONNECTION_BYTES)
      closeConnection(`it sent over ${MAX_CONNECTION_BYTES} bytes`);
  });
  rpc.onError(() => closeConnection('it sent something that is not JSON-RPC'));
  rpc.onRequest(async (method, params) => {
    try {
      if (method === 'attach') return await onAttach(rpc, params);
      const action = ALL_ACTIONS.find(({ name }) => name === method);
      if (!action) throw new UsageError(`The running huddle has no action called ${method}.`);
      return (
        (await runAction(services, action, params, { caller, signal: disconnectController.signal, emit })) ??
        null
      );
    } catch (error) {
      if (!(error instanceof UserError)) services.log(`${method} failed: ${(error as Error).stack}`);
      throw new ResponseError(error instanceof UserError ? error.exitStatus : 1, describeError(error));
    }
  });
  rpc.listen();
}
