import { type IncomingMessage, request } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { LineSplitter } from '../../lib/line-splitter';
import type { OpencodeEndpoint } from './endpoint';
import { OpencodeEventEnvelope } from './events';

/** Guards only against a hung server, so it allows for a heavily loaded machine. */
const REQUEST_TIMEOUT_MS = 60_000;
const SSE_DATA_PREFIX = 'data: ';

async function* readEventEnvelopes(stream: IncomingMessage): AsyncGenerator<OpencodeEventEnvelope> {
  const splitter = new LineSplitter();
  for await (const chunk of stream) {
    for (const line of splitter.push(chunk).map(String)) {
      const envelope =
        line.startsWith(SSE_DATA_PREFIX) &&
        OpencodeEventEnvelope.safeParse(JSON.parse(line.slice(SSE_DATA_PREFIX.length))).data;
      if (envelope) yield envelope;
    }
  }
}

/** A client for the HTTP server inside one opencode process. */
export class OpencodeClient {
  constructor(
    private readonly endpoint: OpencodeEndpoint,
    private readonly stopSignal: AbortSignal,
  ) {}

  /** Resolves once the stream is open. */
  async subscribeToEvents(): Promise<AsyncIterable<OpencodeEventEnvelope>> {
    return readEventEnvelopes(await this.#openResponse('GET', '/global/event', undefined, this.stopSignal));
  }

  async sendRequest(
    method: 'POST' | 'DELETE',
    path: string,
    body?: unknown,
    directory?: string,
  ): Promise<unknown> {
    const query = directory ? `?${new URLSearchParams({ directory })}` : '';
    const text = await readText(
      await this.#openResponse(method, path + query, body, AbortSignal.timeout(REQUEST_TIMEOUT_MS)),
    );
    return text === '' ? undefined : JSON.parse(text);
  }

  async #openResponse(
    method: string,
    path: string,
    body: unknown,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    const headers = { 'content-type': 'application/json' };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      // No keep-alive: if a reused connection closed during a prompt request, its outcome would be unknown.
      request({ ...this.endpoint, method, path, headers, signal, agent: false }, resolve)
        .on('error', reject)
        .end(JSON.stringify(body));
    });
    if ((response.statusCode ?? 500) < 300) return response;
    response.resume();
    throw new Error(`opencode answered ${method} ${path.split('?')[0]} with status ${response.statusCode}.`);
  }
}
