import { EventEmitter, once } from 'node:events';
import type { AgentHost } from '../contract';
import { findReceipts } from '../contract';
import type { ClaudeTranscriptEntry } from './transcript-entry';

const DELIVERY_EVIDENCE = "it is in Claude Code's transcript";
/** The transcript lags by about 100 ms. */
const TRANSCRIPT_TIMEOUT_MS = 2000;

/** Identifies an attached file. The NUL prefix prevents a match in any text, including the line that names the file. */
export function getFileMarker(path: string): string {
  return `\0${path.split('/').slice(-2).join('/')}`;
}

/**
 * Derives receipts from the transcript. A hook is no receipt, since it also fires for a prompt that is queued or
 * later blocked.
 */
export class ClaudeReceiptTracker {
  /** Keyed by a typed line's suffix: for each way that its documents can arrive, the markers not yet seen. */
  readonly #missingMarkers = new Map<string, Set<string>[]>();
  /** The token of a colleague's message whose prompt hook has fired but which is not in the transcript yet. */
  #awaitedToken: string | undefined;
  readonly #events = new EventEmitter<{ settled: [] }>().setMaxListeners(0);

  constructor(
    private readonly host: AgentHost,
    private readonly senderPids: ReadonlySet<number>,
  ) {}

  /** The line that ends in `suffix` is acknowledged only after every marker of one of the `alternatives` is seen. */
  expectAttachments(suffix: string, alternatives: readonly (readonly string[])[]): void {
    this.#missingMarkers.set(
      suffix,
      alternatives.map((markers) => new Set([suffix, ...markers])),
    );
  }

  onPrompt(prompt: string): void {
    if (prompt.startsWith('<cross-session-message')) this.#awaitedToken = findReceipts(prompt)[0]?.token;
  }

  /** Orders a message's receipt before the events that the message causes. */
  async waitForPendingReceipt(): Promise<void> {
    if (!this.#awaitedToken) return;
    const signal = AbortSignal.timeout(TRANSCRIPT_TIMEOUT_MS);
    await once(this.#events, 'settled', { signal }).catch(() => this.#endWait());
  }

  handleEntry({ kind, text }: ClaudeTranscriptEntry): void {
    if (kind === 'notice') this.#handleNotice(text);
    else this.#handleInput(kind === 'file' ? getFileMarker(text) : text);
    if (this.#awaitedToken && text.includes(this.#awaitedToken)) this.#endWait();
  }

  #handleInput(text: string): void {
    let acknowledgedText = text;
    for (const [suffix, alternatives] of this.#missingMarkers) {
      acknowledgedText = acknowledgedText.replaceAll(suffix, '');
      for (const markers of alternatives)
        for (const marker of markers) if (text.includes(marker)) markers.delete(marker);
      if (alternatives.every(({ size }) => size > 0)) continue;
      this.#missingMarkers.delete(suffix);
      acknowledgedText += suffix;
    }
    if (findReceipts(acknowledgedText).length > 0)
      this.host.acknowledgeDelivery(acknowledgedText, DELIVERY_EVIDENCE);
  }

  #handleNotice(text: string): void {
    const isFromHuddle = this.senderPids.has(Number(/pid (\d+)\]/.exec(text)?.[1]));
    if (!isFromHuddle && findReceipts(text).length === 0) return;
    if (text.startsWith('Held peer message'))
      this.host.failInFlightMessages('Claude Code holds it; set its crossSessionInbound to "accept"');
    else if (text.startsWith('Dropped a peer message'))
      this.host.failInFlightMessages('Claude Code dropped it');
    else if (text.includes('blocked by hook'))
      this.host.failInFlightMessages('one of your Claude Code hooks blocked it');
  }

  #endWait(): void {
    this.#awaitedToken = undefined;
    this.#events.emit('settled');
  }
}
