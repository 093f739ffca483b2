const KEY_LABELS: Readonly<Record<string, string>> = { escape: 'Esc', pageup: 'PgUp', pagedown: 'PgDn' };

/** Formats `chord` for display: `ctrl+q` is "Ctrl+Q", and `m` stays "m". */
export function formatChord(chord: string): string {
  if (chord.length === 1) return chord;
  return chord
    .split(/\+(?=.)/)
    .map((part) => KEY_LABELS[part] ?? `${part.charAt(0).toUpperCase()}${part.slice(1)}`)
    .join('+');
}

/** Formats `chord` compactly: `ctrl+q` is "^Q". */
export function formatShortChord(chord: string): string {
  return formatChord(chord).replace('Ctrl+', '^');
}
