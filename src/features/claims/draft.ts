import type { ClaimSummary } from './claim-summary';

/** The current content of the final file. */
export type DraftFile = { readonly hash: string; readonly text: string };

/** The number of consecutive words that a draft must share with a quotation to count as quoting it. */
const PHRASE_WORD_COUNT = 4;

function splitWords(text: string): string[] {
  return (
    text
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/**
 * A paragraph or list item. `line` is its first line. `words` is normalized, with a space before and after each
 * word.
 */
export type DraftPassage = { readonly line: number; readonly words: string };

export function splitPassages(text: string): DraftPassage[] {
  const passages: { line: number; words: string }[] = [];
  let isInPassage = false;
  text.split(/\r\n?|\n/).forEach((lineText, index) => {
    const words = splitWords(lineText).join(' ');
    const lastPassage = passages.at(-1);
    if (words && isInPassage && lastPassage && !/^\s*([-*+#|]|\d+[.)])/.test(lineText))
      lastPassage.words += `${words} `;
    else if (words) passages.push({ line: index + 1, words: ` ${words} ` });
    isInPassage = words !== '';
  });
  return passages;
}

/** Returns those of `labels` that occur in `draft`. */
export function findNamedLabels(draft: DraftFile | undefined, labels: readonly string[]): string[] {
  return [...new Set(labels)].filter((label) => draft?.text.includes(label));
}

/** Returns the first line of the passage that contains the most of the claim's words, if one contains at least half. */
export function findLineAboutClaim(
  { text }: ClaimSummary,
  passages: readonly DraftPassage[],
): number | undefined {
  const keywords = splitWords(text)
    .filter((word) => word.length > 3 || /\d/.test(word))
    .map((word) => ` ${word} `);
  let bestMatch: { line?: number; sharedCount: number } = { sharedCount: keywords.length / 2 - 0.01 };
  for (const { line, words } of passages) {
    const sharedCount = keywords.filter((word) => words.includes(word)).length;
    if (sharedCount > bestMatch.sharedCount) bestMatch = { line, sharedCount };
  }
  return bestMatch.line;
}

/**
 * Returns the first line of the passage that preserves an open claim: one that quotes source words that are not in
 * the claim, such as a condition, or, if no result has a quotation, one that calls the claim open. It is a
 * heuristic, so the human is shown that line.
 */
export function findLinePreservingClaim(
  claim: ClaimSummary,
  passages: readonly DraftPassage[],
): number | undefined {
  const claimWords = new Set(splitWords(claim.text));
  const phrases = claim.results.flatMap(({ stale, status, source }) => {
    const words = !stale && status === 'open' ? splitWords(source?.quotation ?? '') : [];
    const candidatePhrases = words
      .slice(0, Math.max(1, words.length - PHRASE_WORD_COUNT + 1))
      .map((_, start) => words.slice(start, start + PHRASE_WORD_COUNT));
    return candidatePhrases
      .filter((phrase) => phrase.some((word) => !claimWords.has(word)))
      .map((phrase) => ` ${phrase.join(' ')} `);
  });
  if (phrases.length > 0)
    return passages.find(({ words }) => phrases.some((phrase) => words.includes(phrase)))?.line;
  const passagesMarkedOpen = passages.filter(({ words }) =>
    / (open|unconfirmed|unverified|unclear|offen|unbestätigt|ungeklärt) /.test(words),
  );
  return findLineAboutClaim(claim, passagesMarkedOpen);
}
