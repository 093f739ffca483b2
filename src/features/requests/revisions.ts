import type { RequestSpec } from '../../agents/contract';
import { getEffectiveText, isApprovalDecision, type Request } from './request';

/** Words that a title can consist of without identifying the work. */
const GENERIC_TITLE_WORDS =
  /^(?:a|the|my|for|plans?|implementation|proposal|proposed|draft|revised|revision|updated|final|version|context|summary|overview|goal|v\d+)$/;
/** A revision that rewrites up to about half of the text is still recognised under a new title. */
const MIN_SIMILARITY = 0.5;
/** Bounds the cost of comparing plans of several megabytes. */
const MAX_COMPARED_CHARACTERS = 50_000;

function splitWords(text: string): string[] {
  // Scripts that are written without spaces are compared by character.
  const wordPattern = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+/gu;
  return text.slice(0, MAX_COMPARED_CHARACTERS).toLowerCase().match(wordPattern) ?? [];
}

/** The words of `title` that identify the work, so that "Plan: login (revised)" equals "Login". */
function getTitleKey(title: string): string {
  return splitWords(title)
    .filter((word) => !GENERIC_TITLE_WORDS.test(word))
    .join(' ');
}

function getBigrams(text: string): Set<string> {
  const words = splitWords(text);
  return new Set(words.map((word, index) => `${words[index - 1] ?? ''} ${word}`));
}

/** The Dice coefficient of the texts' word pairs, from 0 to 1. */
function computeSimilarity(firstText: string, secondText: string): number {
  const [first, second] = [getBigrams(firstText), getBigrams(secondText)];
  return (2 * first.intersection(second).size) / (first.size + second.size || 1);
}

/** Whether `plan` revises `earlierPlan`. After an approval, a new title always means new work. */
export function isPlanRevision(earlierPlan: Request, plan: Pick<RequestSpec, 'title' | 'text'>): boolean {
  const [earlierKey, key] = [getTitleKey(earlierPlan.title), getTitleKey(plan.title)];
  if (earlierPlan.text.trim() === plan.text.trim() || (key !== '' && key === earlierKey)) return true;
  if (key !== earlierKey && earlierPlan.decisions.some(isApprovalDecision)) return false;
  return computeSimilarity(getEffectiveText(earlierPlan), plan.text) >= MIN_SIMILARITY;
}
