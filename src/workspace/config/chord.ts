import * as z from 'zod';

const MODIFIERS = ['ctrl', 'alt', 'super', 'shift'];
const NAMED_KEY =
  /^(enter|tab|escape|backspace|space|up|down|left|right|pageup|pagedown|home|end|insert|delete|f([1-9]|1[0-2]))$/;
const ALIASES: Readonly<Record<string, string>> = {
  ' ': 'space',
  cmd: 'super',
  control: 'ctrl',
  del: 'delete',
  esc: 'escape',
  meta: 'alt',
  option: 'alt',
  pgdn: 'pagedown',
  pgup: 'pageup',
  return: 'enter',
};

function normalizeKeyName(word: string): string {
  return ALIASES[word.toLowerCase()] ?? word.toLowerCase();
}

/** Normalises a key from the config to the form that key events have. Undefined if `text` is not a key. */
export function parseChord(text: string): string | undefined {
  const words = text.split(/\s*\+\s*(?=.)/);
  const last = words.pop() ?? '';
  const modifiers = words.map(normalizeKeyName);
  const key = normalizeKeyName(last);
  const isCharacter = [...key].length === 1;
  if (!(isCharacter || NAMED_KEY.test(key)) || modifiers.some((word) => !MODIFIERS.includes(word)))
    return undefined;
  if (isCharacter && modifiers.every((word) => word === 'shift')) {
    if (modifiers.length === 0) return last;
    // The shifted form of a digit or a symbol depends on the keyboard layout.
    return key === key.toUpperCase() ? undefined : key.toUpperCase();
  }
  return [...MODIFIERS.filter((modifier) => modifiers.includes(modifier)), key].join('+');
}

/** Whether a program needs this key for plain typing. */
export function isTypingKey(chord: string): boolean {
  return [...chord].length === 1 || ['space', 'enter', 'backspace', 'tab', 'escape'].includes(chord);
}

/** One key, a list of keys, or nothing. YAML reads a digit as a number. */
export const Chords = z.preprocess(
  (text) => [text ?? []].flat().map((key) => (typeof key === 'number' ? String(key) : key)),
  z.array(
    z.string('write a key, such as z, ctrl+a or "["').transform((text, context) => {
      const chord = parseChord(text);
      if (!chord) context.addIssue(`"${text}" is not a key: write it like z, Z, space, ctrl+a or alt+left`);
      return chord ?? '';
    }),
  ),
);
