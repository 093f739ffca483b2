import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { ColorRole } from '../theme/resolved-theme';
import type { SyntaxToken } from './highlight-worker';
import type { StyledRange } from './span-layout';
import type { CodeSnippet } from './text-document';

/** Covers the thread's start on a busy machine. A grammar that backtracks for longer is terminated. */
const HIGHLIGHT_TIMEOUT_MS = 10_000;

const SCOPES_BY_ROLE = {
  code: ['keyword', 'doctag', 'template-tag', 'selector-tag', 'name'],
  good: ['string', 'regexp', 'addition', 'quote', 'code'],
  attention: ['number', 'literal', 'symbol', 'bullet', 'variable', 'template-variable', 'char'],
  accent: ['title', 'section', 'link', 'selector-id', 'selector-class'],
  busy: ['type', 'built_in', 'attr', 'attribute', 'meta', 'selector-attr', 'selector-pseudo'],
  failure: ['deletion'],
  muted: ['comment'],
} satisfies Partial<Record<ColorRole, string[]>>;

const ROLE_BY_SCOPE = new Map(
  Object.entries(SCOPES_BY_ROLE).flatMap(([role, scopes]) =>
    scopes.map((scope) => [scope, role as ColorRole]),
  ),
);

/** Runs highlight.js in a thread that starts on first use, so that no grammar or input can block the server. */
export class SyntaxHighlighter {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** Resolves to undefined if `signal` aborts before the snippet's turn, and to no ranges if highlighting fails. */
  highlight(snippet: CodeSnippet, signal: AbortSignal): Promise<StyledRange[] | undefined> {
    const result = this.#queue.then(() => (signal.aborted ? undefined : this.#requestRanges(snippet)));
    this.#queue = result;
    return result;
  }

  stop(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }

  async #requestRanges(snippet: CodeSnippet): Promise<StyledRange[]> {
    try {
      this.#worker ??= this.#startWorker();
      this.#worker.postMessage(snippet);
      const [tokens] = await once(this.#worker, 'message', {
        signal: AbortSignal.timeout(HIGHLIGHT_TIMEOUT_MS),
      });
      return (tokens as SyntaxToken[]).flatMap(({ start, end, scope }) => {
        const role = ROLE_BY_SCOPE.get(scope);
        return role ? { start, end, style: { role } } : [];
      });
    } catch {
      this.stop();
      return [];
    }
  }

  #startWorker(): Worker {
    // The extension is `.js` in the build and `.ts` in the source tree.
    const url = new URL(`highlight-worker${extname(import.meta.url)}`, import.meta.url);
    const worker = new Worker(url, { execArgv: [] }).on('error', () => this.stop());
    worker.unref();
    return worker;
  }
}
