import { formatChord } from '../../lib/text/format-chord';
import type { ActionBinding } from '../actions/bindings';

/** One line of the help, with its keys in display form. */
export type HelpEntry = {
  readonly names: readonly string[];
  readonly summary: string;
  readonly hint: string | undefined;
  readonly keys: readonly string[];
  readonly directKeys: readonly string[];
};

const VARIANT_SUFFIX = /\b([1-9]|left|right|up|down)$/i;

function createHelpEntry({ action, keys, directKeys }: ActionBinding): HelpEntry {
  const { name, summary, hint } = action;
  return {
    names: [name],
    summary,
    hint,
    keys: keys.map(formatChord),
    directKeys: directKeys.map(formatChord),
  };
}

/** Replaces the entry's own digit with "1-9", or its direction with "arrows". */
function generalizeEntry(entry: HelpEntry): HelpEntry {
  const suffix = VARIANT_SUFFIX.exec(entry.names[0] ?? '')?.[0];
  if (!suffix) return entry;
  const suffixPattern = new RegExp(`\\b${suffix}$`, 'i');
  const isDigit = /\d/.test(suffix);
  const generalizeKey = (key: string): string => key.replace(suffixPattern, isDigit ? '1-9' : 'arrows');
  return {
    ...entry,
    summary: entry.summary.replace(suffixPattern, isDigit ? '1-9' : '').trim(),
    keys: entry.keys.map(generalizeKey),
    directKeys: entry.directKeys.map(generalizeKey),
  };
}

/** Actions that differ only by a digit or a direction share one entry, unless one of them was rebound. */
export function listHelpEntries(bindings: readonly ActionBinding[]): HelpEntry[] {
  const groups = Map.groupBy(bindings, ({ action }) =>
    action.name.replace(VARIANT_SUFFIX, (suffix) => (/\d/.test(suffix) ? '1' : 'left')),
  );
  const serializeEntry = ({ summary, keys, directKeys }: HelpEntry): string =>
    JSON.stringify([summary, keys, directKeys]);
  return [...groups.values()].flatMap((group) => {
    const entries = group.map(createHelpEntry);
    const [first, ...others] = entries.map(generalizeEntry);
    if (
      !first ||
      others.length === 0 ||
      others.some((other) => serializeEntry(other) !== serializeEntry(first))
    )
      return entries;
    return [{ ...first, names: entries.flatMap(({ names }) => names) }];
  });
}
