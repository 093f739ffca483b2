// The entry point of the highlighter's thread. Node also runs this file unbundled, so it imports only packages.
import { parentPort } from 'node:worker_threads';
import type { HLJSApi } from 'highlight.js';
import type { CodeSnippet } from './text-document';

/** `scope` is highlight.js's name for the kind of token, such as `keyword`. */
export type SyntaxToken = { readonly start: number; readonly end: number; readonly scope: string };

const HTML_PART = /<span class="(?:hljs-)?([^" ]*)[^>]*>|(<\/span>)|([^<]+)/g;

async function loadHighlighter(language: string): Promise<HLJSApi | undefined> {
  const { default: common } = await import('highlight.js/lib/common');
  if (common.getLanguage(language)) return common;
  const { default: complete } = await import('highlight.js');
  return complete.getLanguage(language) ? complete : undefined;
}

/** Only offsets leave this thread, so highlighting can never change the text that is shown. */
function parseTokens(html: string): SyntaxToken[] {
  const tokens: SyntaxToken[] = [];
  const scopes: string[] = [];
  let start = 0;
  for (const [, openedScope, closingTag, escapedText = ''] of html.matchAll(HTML_PART)) {
    if (openedScope !== undefined) scopes.push(openedScope);
    if (closingTag) scopes.pop();
    const end = start + escapedText.replace(/&[^;]+;/g, '&').length;
    const scope = scopes.at(-1);
    if (scope && end > start) tokens.push({ start, end, scope });
    start = end;
  }
  return tokens;
}

parentPort?.on('message', async ({ text, language }: CodeSnippet) => {
  const highlighter = await loadHighlighter(language);
  parentPort?.postMessage(parseTokens(highlighter?.highlight(text, { language }).value ?? ''));
});
