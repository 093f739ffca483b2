import { MAX_TEXT_BYTES } from '../../agents/contract';
import type { MessageRepository } from '../messages/delivery/message-repository';
import { getAddressKey, type MessageAddress, type MessageStatus } from '../messages/message';

/** Consecutive refused lines that have one sender, recipient and cause. */
type RefusedLines = {
  readonly from: MessageAddress;
  readonly to: MessageAddress;
  readonly cause: string;
  /** The first lines, as many as fit in one message. */
  readonly keptLines: string[];
  lineCount: number;
  byteCount: number;
  messageId?: number;
};

function getRefusalStatus({ lineCount, keptLines, cause }: RefusedLines): MessageStatus {
  const count = lineCount === 1 ? '1 line of output was' : `${lineCount} lines of output were`;
  const truncation = keptLines.length < lineCount ? ` (${keptLines.length} kept)` : '';
  return { state: 'undelivered', reason: 'refused', detail: `${count} not sent${truncation}. ${cause}` };
}

/**
 * Stores refused lines of output as one undelivered message, which holds their text and their count. Further
 * lines extend that message until the human retries, redirects or dismisses it.
 */
export class RefusalRecorder {
  readonly #refusals = new Map<string, RefusedLines>();
  readonly #unsavedRefusals = new Set<RefusedLines>();

  constructor(private readonly messageRepository: MessageRepository) {}

  recordRefusal(from: MessageAddress, to: MessageAddress, line: string, cause: string): void {
    const key = [getAddressKey(from), getAddressKey(to), cause].join(' ');
    let refusal = this.#refusals.get(key);
    if (!refusal || !this.#isExtensible(refusal)) {
      refusal = { from, to, cause, keptLines: [], lineCount: 0, byteCount: 0 };
      this.#refusals.set(key, refusal);
    }
    refusal.lineCount += 1;
    refusal.byteCount += Buffer.byteLength(line) + 1;
    if (refusal.lineCount === 1 || refusal.byteCount <= MAX_TEXT_BYTES) refusal.keptLines.push(line);
    // All lines of one chunk of output are saved in one write.
    if (this.#unsavedRefusals.size === 0) queueMicrotask(() => this.#saveRefusals());
    this.#unsavedRefusals.add(refusal);
  }

  #isExtensible(refusal: RefusedLines): boolean {
    if (refusal.messageId === undefined || this.#unsavedRefusals.has(refusal)) return true;
    const { status, isDismissed } = this.messageRepository.requireMessage(refusal.messageId);
    return status.state === 'undelivered' && status.reason === 'refused' && !isDismissed;
  }

  #saveRefusals(): void {
    const refusals = [...this.#unsavedRefusals];
    this.#unsavedRefusals.clear();
    for (const refusal of refusals) {
      const { from, to, keptLines, messageId } = refusal;
      const [text, status] = [keptLines.join('\n'), getRefusalStatus(refusal)];
      if (messageId !== undefined) this.messageRepository.setStatus(messageId, status, { text });
      else
        refusal.messageId = this.messageRepository.addMessage({
          from,
          to,
          authority: 'colleague',
          kind: 'plain',
          text,
          status,
        }).id;
    }
  }
}
