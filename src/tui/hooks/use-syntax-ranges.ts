import { useEffect, useEffectEvent, useReducer, useState } from 'react';
import type { StyledRange } from '../document/span-layout';
import { SyntaxHighlighter } from '../document/syntax-highlighter';
import type { CodeSnippet } from '../document/text-document';

/** Highlights `snippets` in the background, and renders again once their colours are known. */
export function useSyntaxRanges(
  snippets: readonly CodeSnippet[],
): WeakMap<CodeSnippet, readonly StyledRange[]> {
  const [highlighter] = useState(() => new SyntaxHighlighter());
  const [rangesBySnippet] = useState(() => new WeakMap<CodeSnippet, readonly StyledRange[]>());
  const [, forceRender] = useReducer((renderCount: number) => renderCount + 1, 0);
  const missingSnippets = [...new Set(snippets)].filter((snippet) => !rangesBySnippet.has(snippet));
  const [firstMissing] = missingSnippets;

  const highlightMissing = useEffectEvent(async (signal: AbortSignal) => {
    for (const snippet of missingSnippets) {
      const ranges = await highlighter.highlight(snippet, signal);
      if (!ranges) return;
      rangesBySnippet.set(snippet, ranges);
    }
    forceRender();
  });
  useEffect(() => {
    if (!firstMissing) return undefined;
    const controller = new AbortController();
    void highlightMissing(controller.signal);
    return () => controller.abort();
  }, [firstMissing]);
  useEffect(() => () => highlighter.stop(), [highlighter]);
  return rangesBySnippet;
}
