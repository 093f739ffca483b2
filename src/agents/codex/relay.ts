import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { WebSocket } from 'ws';
import { describeError } from '../../lib/errors';
import { parseJson } from '../shared/files';
import type { AppServer } from './app-server';
import { RpcMessage, type RpcParams, type RpcRequestId } from './protocol';

/** After a crash, the previous server can hold the thread's lock for a few seconds while it shuts down. */
const THREAD_LOCKED_ERROR = 'already has an active writer';
const MAX_LOCK_RETRIES = 24;
const LOCK_RETRY_DELAY_MS = 500;

/** Hooks into the traffic between the TUI and the server. */
export type RelayInterceptor = {
  /** Returns the parameters to forward instead of the TUI's `params`. */
  rewriteParams(method: string, params: RpcParams): Promise<RpcParams>;
  /** Returns the response to forward to the TUI. */
  handleResponse(request: RpcMessage, response: RpcMessage): RpcMessage | Promise<RpcMessage>;
  /** Called when the TUI answers the server request `id`. */
  handleClientAnswer(id: RpcRequestId): void;
};

function callWithRetry(
  server: AppServer,
  request: RpcMessage,
  onResponse: (response: RpcMessage) => void,
  remainingRetries = MAX_LOCK_RETRIES,
): void {
  server.sendRequest(request, (response) => {
    const isLocked =
      request.method === 'thread/resume' && response.error?.message.includes(THREAD_LOCKED_ERROR);
    if (isLocked && remainingRetries > 0)
      setTimeout(callWithRetry, LOCK_RETRY_DELAY_MS, server, request, onResponse, remainingRetries - 1);
    else onResponse(response);
  });
}

/**
 * Proxies between Codex's TUI and `server` on the Unix socket `path`, which `--remote` names. All TUI connections
 * are multiplexed as one client. Resolves to a function that closes the relay.
 */
export async function openRelay(
  path: string,
  server: AppServer,
  interceptor: RelayInterceptor,
): Promise<() => void> {
  const { WebSocketServer } = await import('ws');
  const httpServer = createServer();
  const webSocketServer = new WebSocketServer({ server: httpServer, maxPayload: 0 });
  let initializeResponse: Promise<RpcMessage> | undefined;
  let isInitialized = false;

  async function forwardMessage(message: RpcMessage, socket: WebSocket): Promise<void> {
    const { id, method } = message;
    const sendResponse = (response: RpcMessage): void => socket.send(JSON.stringify({ ...response, id }));
    if (method === 'initialize') {
      initializeResponse ??= new Promise((resolve) => server.sendRequest(message, resolve));
      sendResponse(await initializeResponse);
    } else if (method === 'initialized') {
      if (!isInitialized) server.sendMessage(message);
      isInitialized = true;
    } else if (method === undefined || id === undefined) {
      server.sendMessage(message);
      if (id !== undefined) interceptor.handleClientAnswer(id);
    } else {
      try {
        const params = message.params && (await interceptor.rewriteParams(method, message.params));
        callWithRetry(server, { ...message, params }, (response) => {
          const clientResponse = interceptor.handleResponse(message, response);
          // Synchronous where possible, so that no later notification overtakes the response.
          if (clientResponse instanceof Promise)
            clientResponse.then(sendResponse, () => sendResponse(response));
          else sendResponse(clientResponse);
        });
      } catch (error) {
        sendResponse({ error: { code: -32_603, message: describeError(error) } });
      }
    }
  }

  webSocketServer.on('connection', (socket) => {
    let forwardQueue = Promise.resolve();
    socket.on('error', () => socket.terminate());
    socket.on('message', (data) => {
      const message = parseJson(data.toString(), RpcMessage);
      if (message) forwardQueue = forwardQueue.then(() => forwardMessage(message, socket));
    });
  });
  server.on('message', (message) => {
    for (const socket of webSocketServer.clients) socket.send(JSON.stringify(message));
  });

  rmSync(path, { force: true });
  await once(httpServer.listen(path), 'listening');
  return () => {
    for (const socket of webSocketServer.clients) socket.terminate();
    httpServer.close();
  };
}
