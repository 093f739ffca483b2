import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { basename, join } from 'node:path';
import { finished } from 'node:stream/promises';
import type { Authority, DeferralReason, DeliveryChannel, DeliveryPayload } from '../contract';

export const INBOX_VARIABLE = 'CLAUDE_CODE_MESSAGING_SOCKET';

/**
 * Claude Code accepts a burst of 30 messages, then one every two seconds, and drops the rest. This token bucket
 * stays below that.
 */
const MAX_BURST_SIZE = 25;
const REFILL_INTERVAL_MS = 2200;

const RESERVED_TAGS =
  /<(?=\s*\\?\/?\s*(cross-session-message|system-reminder|task-notification|teammate-message|pasted_content)\b)/gi;

/** Prevents a colleague's `text` from closing Claude Code's envelope or imitating its system tags. */
export function escapeReservedTags(text: string): string {
  return text.replace(RESERVED_TAGS, '&lt;');
}

/**
 * A session in bypass mode holds every message for approval unless the sender is its child process. The returned
 * source runs in huddle's MCP server, which is such a child. It forwards a socket in `directory` to the inbox, and
 * replies with its pid.
 */
export function buildRelaySource(directory: string): string {
  return `const { connect, createServer } = require('node:net');
const inbox = process.env.${INBOX_VARIABLE};
if (inbox) {
  const path = require('node:path').join(${JSON.stringify(directory)}, require('node:path').basename(inbox));
  require('node:fs').rmSync(path, { force: true });
  createServer((huddle) => {
    huddle.write(String(process.pid));
    require('node:stream').pipeline(huddle, connect(inbox).resume(), () => {});
  }).on('error', () => {}).listen(path).unref();
}
`;
}

async function connectToSocket(path: string): Promise<Socket> {
  const socket = connect(path);
  await once(socket, 'connect');
  return socket;
}

/** The session's cross-session messaging socket. Messages sent through it never have the user's authority. */
export class ClaudeInbox implements DeliveryChannel {
  path: string | undefined;
  /** The pids that identify huddle as the sender in Claude Code's notices. */
  readonly senderPids = new Set([process.pid]);
  /** When the token bucket is full again. */
  #refilledAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly relayDirectory: string,
    private readonly refusesInbound: boolean,
    private readonly events: { onSend(): void; onAvailable(): void },
  ) {}

  checkAvailability(authority: Authority): 'open' | 'closed' | DeferralReason {
    if (authority === 'user' || !this.path) return 'closed';
    const waitMs = this.#refilledAt - (MAX_BURST_SIZE - 1) * REFILL_INTERVAL_MS - performance.now();
    if (waitMs <= 0) return 'open';
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.events.onAvailable, waitMs);
    return { reason: 'busy', detail: 'its inbox takes a message every two seconds' };
  }

  async sendPayload({ senders, text }: DeliveryPayload): Promise<void> {
    if (this.refusesInbound) throw new Error('its crossSessionInbound setting is "refuse"');
    this.#refilledAt = Math.max(this.#refilledAt, performance.now()) + REFILL_INTERVAL_MS;
    this.events.onSend();
    const senderName = senders.length === 1 ? senders[0] : 'huddle';
    const body = escapeReservedTags(text);
    const content = `<cross-session-message from-name="${senderName}">\n${body}\n</cross-session-message>`;
    const line = JSON.stringify({ type: 'user', message: { role: 'user', content } });
    // Falls back to the inbox itself, since a policy may block the MCP server.
    const socket = await connectToSocket(this.#getRelayPath()).catch(() => connectToSocket(this.path ?? ''));
    socket.on('data', (pid) => this.senderPids.add(Number(pid)));
    await finished(socket.end(`${line}\n`), { readable: false });
  }

  stop(): void {
    clearTimeout(this.#timer);
    if (this.path) rmSync(this.#getRelayPath(), { force: true });
  }

  #getRelayPath(): string {
    return join(this.relayDirectory, basename(this.path ?? ''));
  }
}
