import fuzzysort from 'fuzzysort';

/** Returns the items that match `query` in any of their texts, best first. An empty query matches all. */
export function filterFuzzy<Item>(
  query: string,
  items: readonly Item[],
  ...textGetters: ((item: Item) => string)[]
): Item[] {
  if (query.trim() === '') return [...items];
  return fuzzysort.go(query, items, { keys: textGetters, limit: 0, threshold: 0 }).map(({ obj }) => obj);
}
