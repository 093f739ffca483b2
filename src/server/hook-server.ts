import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { HttpHandler } from '../agents/contract';
import { signPath } from '../ipc/signed-path';
import { describeError } from '../lib/errors';

/** A hook's payload can hold a whole file that the agent read or wrote. */
export const MAX_HOOK_BYTES = 64 * 1024 * 1024;

class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  const createTooLargeError = (): HttpError =>
    new HttpError(413, `The request is over ${MAX_HOOK_BYTES} bytes.`);
  if (Number(request.headers['content-length']) > MAX_HOOK_BYTES) throw createTooLargeError();
  let byteCount = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    byteCount += chunk.length;
    if (byteCount > MAX_HOOK_BYTES) throw createTooLargeError();
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new HttpError(400, 'The request is not JSON.');
  }
}

/** The loopback port for agents whose hooks can only call a URL. It opens when the first pane needs it. */
export class HookServer {
  readonly #handlers = new Map<string, HttpHandler>();
  #url: Promise<string> | undefined;

  constructor(private readonly log: (line: string) => void) {}

  /** Routes requests authenticated by `secret` to `handler` until `endSignal` is aborted. Resolves to the base URL. */
  registerHandler(secret: string, handler: HttpHandler, endSignal: AbortSignal): Promise<string> {
    this.#handlers.set(secret, handler);
    endSignal.addEventListener('abort', () => {
      if (this.#handlers.get(secret) === handler) this.#handlers.delete(secret);
    });
    this.#url ??= this.#listen();
    return this.#url;
  }

  async #listen(): Promise<string> {
    // Idle connections never time out, since a hook that reused one just as it closed would be lost.
    const server = createServer(
      { keepAliveTimeout: 0 },
      (request, response) => void this.#handleRequest(request, response),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  /** A request carries either a pane's secret as a bearer token, or a path signed with it. */
  #authenticate({ url = '/', headers }: IncomingMessage): { handler: HttpHandler; path: string } {
    const unsignedPath = url.slice(0, url.lastIndexOf('/'));
    for (const [secret, handler] of this.#handlers) {
      if (headers.authorization === `Bearer ${secret}`) return { handler, path: url };
      if (url === signPath(unsignedPath, secret)) return { handler, path: unsignedPath };
    }
    throw new HttpError(401, "This port needs a running pane's secret.");
  }

  async #handleRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const disconnectController = new AbortController();
    response.on('close', () => {
      if (!response.writableEnded) disconnectController.abort();
    });
    try {
      const { handler, path } = this.#authenticate(request);
      const body = JSON.stringify(
        (await handler(path, await readJsonBody(request), disconnectController.signal)) ?? {},
      );
      response.writeHead(200, { 'content-type': 'application/json' }).end(body);
    } catch (error) {
      if (!(error instanceof HttpError) && !disconnectController.signal.aborted)
        this.log(`hook failed: ${describeError(error)}`);
      response
        .writeHead(error instanceof HttpError ? error.status : 500, { connection: 'close' })
        .end(describeError(error));
    }
  }
}
