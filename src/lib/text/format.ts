export const UNKNOWN_PLACEHOLDER = '?';

/** Created on first use, since that adds 9 ms to a command's start. */
let compactNumberFormat: Intl.NumberFormat | undefined;

export function formatTokens(count: number | null): string {
  if (count === null) return UNKNOWN_PLACEHOLDER;
  compactNumberFormat ??= new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
  return compactNumberFormat.format(count).replace('K', 'k');
}

export function formatCost(usd: number | null): string {
  if (usd === null) return `$${UNKNOWN_PLACEHOLDER}`;
  return usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`;
}

export function formatAge(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)}h`;
  return `${Math.floor(seconds / 86_400)}d`;
}

export function formatMentions(names: readonly string[]): string {
  return names.map((name) => `@${name}`).join(', ');
}

/** Joins the first `maxCount` of `names`, and appends the count of the rest. */
export function formatTruncatedList(names: readonly string[], maxCount = 10): string {
  const omittedCount = names.length - maxCount;
  return `${names.slice(0, maxCount).join(', ')}${omittedCount > 0 ? ` and ${omittedCount} more` : ''}`;
}
