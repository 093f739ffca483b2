import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { waitUntil } from '../../support/wait-until';

/**
 * One pane's mock model API, on loopback. A vendor (see `../vendors`) converts to and from its wire format:
 *
 *   prepareCommand(box, url, options)
 *       Writes the agent's config and returns its command line. `isPlanMode` starts it in plan mode.
 *       `requiresPermission` makes shell commands and writes prompt for permission.
 *   parseRequest(path, body)
 *       Returns { isSideRequest, newText, text, tools }, or undefined for a 404. A side request is outside the
 *       conversation, such as for a title. `newText` follows the model's last message and includes tool results.
 *       `text` is the whole conversation.
 *   expandReply(reply, request)
 *       Optional. Returns the sequence of replies that implements `reply`.
 *   writeResponse(response, request, reply, usage)
 *
 * A reply is one of { say }, { huddle: tool, args }, { shell }, { write: path, text }, { plan },
 * { question, options }, { tool, input } for a vendor's own tool, and { status } for an HTTP error.
 * The response waits for the reply's `blockedUntil` promise, if any. A reply can also be a function of the request.
 */
export class MockModel {
  /** The conversation's requests, excluding side requests. */
  requests = [];
  /** `input` excludes cached tokens. */
  servedUsage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  #rules = [];
  #replyQueue = [];
  #responseCount = 0;

  constructor(vendor) {
    this.vendor = vendor;
    this.server = createServer((request, response) => this.#handleRequest(request, response));
  }

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }

  /** When `text` first appears in a request's `newText`, queues `replies`, one for each request. */
  replyTo(text, ...replies) {
    this.#rules.push({ text, replies });
    return this;
  }

  /** Resolves to the first request whose `newText` contains `text`. */
  waitForInput(text, describeContext = () => '') {
    const describeRequests = async () =>
      `${this.requests.map(({ newText }) => newText.slice(-600)).join('\n---\n')}\n${await describeContext()}`;
    return waitUntil(
      `the model to hear "${text.slice(0, 80)}"`,
      () => this.requests.find(({ newText }) => newText.includes(text)),
      describeRequests,
    );
  }

  /** Counts the occurrences of `text` in the latest request's conversation. */
  countOccurrences(text) {
    return (this.requests.at(-1)?.text ?? '').split(text).length - 1;
  }

  #takeReply(request) {
    const matchingRules = this.#rules.filter(({ text }) => request.newText.includes(text));
    this.#rules = this.#rules.filter((rule) => !matchingRules.includes(rule));
    this.#replyQueue.push(...matchingRules.flatMap(({ replies }) => replies));
    const nextReply = this.#replyQueue.shift() ?? { say: 'Mock reply.' };
    const reply = typeof nextReply === 'function' ? nextReply(request) : nextReply;
    const [firstReply, ...laterReplies] = this.vendor.expandReply?.(reply, request) ?? [reply];
    this.#replyQueue.unshift(...laterReplies);
    return { blockedUntil: reply.blockedUntil, ...firstReply };
  }

  async #handleRequest(incoming, response) {
    const bodyText = await readText(incoming).catch(() => '');
    const body = bodyText === '' ? undefined : JSON.parse(bodyText);
    const parsedRequest = body && this.vendor.parseRequest(incoming.url, body);
    if (!parsedRequest) return response.writeHead(404).end();
    const request = { ...parsedRequest, body, at: performance.now() };
    if (!request.isSideRequest) this.requests.push(request);
    const reply = request.isSideRequest ? { say: 'Mock title' } : this.#takeReply(request);
    await reply.blockedUntil;
    if (response.destroyed) return;
    // Each request has distinct usage, so a lost or duplicated record changes the totals.
    const responseNumber = ++this.#responseCount;
    const usage = {
      input: 1000 + responseNumber,
      output: 50 + responseNumber,
      cacheRead: 3000,
      cacheWrite: this.vendor.reportsCacheWrites ? 200 : 0,
    };
    if (!reply.status) for (const field of Object.keys(usage)) this.servedUsage[field] += usage[field];
    request.usage = usage;
    this.vendor.writeResponse(response, request, reply, usage);
  }
}

/** A reply with this `blockedUntil` is not sent until `open` is called. */
export function createResponseGate() {
  const { promise, resolve } = Promise.withResolvers();
  return { blockedUntil: promise, open: resolve };
}
