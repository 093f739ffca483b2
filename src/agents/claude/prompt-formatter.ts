import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expandHomeDirectory } from '../../lib/home-directory';
import type { AgentHost, DeliveryPayload, LaunchConfig } from '../contract';
import { getHomeDirectory, writePrivateFile } from '../shared/files';
import { MAX_HOOK_CONTEXT_LENGTH, PROMPT_HOOK_COUNT } from './hooks';
import { escapeReservedTags } from './inbox';
import { escapeMentions, isTypable, splitText } from './prompt-text';
import { type ClaudeReceiptTracker, getFileMarker } from './receipt-tracker';

/** Claude Code does not attach a file over 25,000 tokens, and dense text approaches one token per byte. */
const MAX_ATTACHMENT_BYTES = 32_000;
/** With more files, their paths in the pane's directory could exceed `MAX_TYPED_LENGTH`. */
const MAX_PERSISTENT_FILE_COUNT = 3;
/** Both limits fit in the prompt hooks, allowing for a plan and its note as separate parts, or 50 message wrappers. */
export const MAX_MID_TURN_LENGTH = 16_000;
const MAX_PIGGYBACK_LENGTH = 10_000;

/** One hook's part of a long text, and the `marker` that identifies it in the transcript. */
type ContextPart = { readonly marker: string; readonly context: string };

export type PromptContext = {
  getCwd(): string;
  isWorking(): boolean;
  hasHooks(): boolean;
  getMentionHint(prompt: string): string | undefined;
};

/** Formats the text that huddle types, and the context that its hooks add to a prompt. */
export class ClaudePromptFormatter {
  /** The documents of the last typed line, for the hooks to supply. */
  #pendingAttachment: { suffix: string; contexts: readonly string[]; asFiles: boolean } | undefined;
  #wasQueued = false;
  readonly #temporaryDirectories: string[] = [];
  #submission: { contexts: readonly string[]; servedIndexes: Set<number> } | undefined;

  constructor(
    private readonly launch: LaunchConfig,
    private readonly host: AgentHost,
    private readonly receipts: ClaudeReceiptTracker,
    private readonly promptContext: PromptContext,
  ) {}

  /** Claude Code attaches no file to a prompt that joins a running turn, so the hooks then supply the documents. */
  formatInput({ text, attachmentForm, authority }: DeliveryPayload): string {
    const escapedText = this.#escapeText(text);
    if (isTypable(escapedText)) return escapedText;
    const { suffix } = attachmentForm;
    const escapedPrefix = this.#escapeText(attachmentForm.prefix).replace(/\p{Cf}/gu, '');
    const documents =
      authority === 'user' ? attachmentForm.documents : attachmentForm.documents.map(escapeReservedTags);
    const id = randomBytes(3).toString('hex');
    const contextParts = splitIntoContextParts(documents, `Attachment ${id}`);
    const fitsHooks = this.promptContext.hasHooks() && contextParts.length <= PROMPT_HOOK_COUNT;
    const asFiles = !fitsHooks || !this.promptContext.isWorking();
    const paths = asFiles ? this.#writeAttachments(documents) : [];
    this.#pendingAttachment = fitsHooks
      ? { suffix, contexts: contextParts.map(({ context }) => context), asFiles }
      : undefined;
    const hookMarkers = contextParts.map(({ marker }) => marker);
    this.receipts.expectAttachments(
      suffix,
      asFiles ? [paths.map(getFileMarker), hookMarkers] : [hookMarkers],
    );
    const references = asFiles
      ? paths.map((path) => (/\s/.test(path) ? `@"${path}"` : `@${path}`)).join(' ')
      : `attachment ${id}, which huddle adds to this prompt.`;
    return `${escapedPrefix} ${references} ${suffix}`;
  }

  onEnter(): void {
    this.#wasQueued = this.promptContext.isWorking();
  }

  /** The context for hook number `index`. The first hook to call computes the contexts for all of them. */
  getHookContext(prompt: string, index: number): string | undefined {
    if (!this.#submission || this.#submission.servedIndexes.has(index))
      this.#submission = { contexts: this.#buildHookContexts(prompt), servedIndexes: new Set() };
    this.#submission.servedIndexes.add(index);
    return this.#submission.contexts[index];
  }

  stop(): void {
    for (const directory of this.#temporaryDirectories) rmSync(directory, { recursive: true, force: true });
  }

  #buildHookContexts(prompt: string): readonly string[] {
    const attachment = this.#pendingAttachment;
    const needsAttachment =
      attachment && prompt.includes(attachment.suffix) && (this.#wasQueued || !attachment.asFiles);
    if (needsAttachment) return attachment.contexts;
    const payload = this.host.takePiggybackMessages(MAX_PIGGYBACK_LENGTH);
    const piggybackParts = payload
      ? splitIntoContextParts([escapeReservedTags(payload.text)], 'Messages that waited, not from the user')
      : [];
    return piggybackParts
      .map(({ context }) => context)
      .concat(this.promptContext.getMentionHint(prompt) ?? []);
  }

  #escapeText(text: string): string {
    const home = getHomeDirectory(this.launch.env);
    return escapeMentions(text, (path) =>
      existsSync(resolve(this.promptContext.getCwd(), expandHomeDirectory(path, home))),
    );
  }

  #writeAttachments(documents: readonly string[]): string[] {
    const parts = documents.flatMap((text) =>
      splitText(text, Math.floor((MAX_ATTACHMENT_BYTES * text.length) / (Buffer.byteLength(text) || 1))),
    );
    const directory = mkdtempSync(
      join(parts.length > MAX_PERSISTENT_FILE_COUNT ? tmpdir() : this.launch.dataDirectory, 'huddle-sent-'),
    );
    if (parts.length > MAX_PERSISTENT_FILE_COUNT) this.#temporaryDirectories.push(directory);
    return parts.map((part, index) => writePrivateFile(directory, `${index + 1}.md`, part));
  }
}

/** Hook results are added in any order, so each part is numbered. */
function splitIntoContextParts(documents: readonly string[], title: string): ContextPart[] {
  return documents
    .flatMap((text) => splitText(text, MAX_HOOK_CONTEXT_LENGTH))
    .map((part, index, { length }) => {
      const marker = `${title}, part ${index + 1} of ${length}:`;
      return { marker, context: `${marker}\n${part}` };
    });
}
