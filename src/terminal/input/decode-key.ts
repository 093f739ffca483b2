import type { KeyEvent } from './input-event';
import { CHARACTER_KEYS, decodeModifiers, LETTER_KEYS, TILDE_KEYS } from './key-codes';

const SHIFT = 1;
export const ALT = 2;
const CTRL = 4;
const KITTY_RELEASE = 3;

function invertKeyTable(codes: Readonly<Record<string, string | number>>): Map<string | number, string> {
  return new Map(Object.entries(codes).map(([name, code]) => [code, name]));
}

const KEYS_BY_LETTER = invertKeyTable(LETTER_KEYS);
const KEYS_BY_CHARACTER = invertKeyTable(CHARACTER_KEYS);
/** The extra four are Home and End, as tmux, the Linux console and rxvt send them. */
const KEYS_BY_TILDE_CODE = invertKeyTable(TILDE_KEYS)
  .set(1, 'home')
  .set(4, 'end')
  .set(7, 'home')
  .set(8, 'end');

/** kitty numbers keys that have no character from U+E000 on. These are the keypad's. */
const KITTY_PRIVATE = { first: 57344, keypad: 57399, last: 63743 };
const KEYPAD = [
  ...'0123456789./*-+',
  ...'enter = , left right up down pageup pagedown home end insert delete begin'.split(' '),
];

/** `key` is a name, or the character as it was typed. A capital letter becomes Shift and its small letter. */
function createKeyEvent(key: string, bits: number): KeyEvent {
  const char = key === 'space' ? ' ' : [...key].length === 1 ? key : undefined;
  const lowerCase = key.toLowerCase();
  const isUpperCase = lowerCase !== key && lowerCase.toUpperCase() === key;
  const modifiers = decodeModifiers(isUpperCase ? bits | SHIFT : bits);
  const insertsText = char !== undefined && !modifiers.ctrl && !modifiers.alt && !modifiers.super;
  return {
    type: 'key',
    key: isUpperCase ? lowerCase : key,
    ...modifiers,
    ...(insertsText && { text: char }),
  };
}

/** A character that arrived by itself, or after Escape. */
export function decodeCharacter(code: number, bits = 0): KeyEvent {
  const name = KEYS_BY_CHARACTER.get(code);
  if (name) return createKeyEvent(name, bits);
  if (code === 0) return createKeyEvent('space', bits | CTRL);
  if (code < 0x20) return createKeyEvent(String.fromCharCode(code + 0x40).toLowerCase(), bits | CTRL);
  return createKeyEvent(String.fromCodePoint(code), bits);
}

/** A key in kitty's or xterm's numbered form. */
function decodeNumberedKey([code = 0, shifted, base]: readonly number[], bits: number): KeyEvent | undefined {
  if (code >= KITTY_PRIVATE.first && code <= KITTY_PRIVATE.last) {
    const key = KEYPAD[code - KITTY_PRIVATE.keypad];
    return key === undefined ? undefined : createKeyEvent(key, bits);
  }
  // On a Cyrillic or Greek layout, Ctrl+C is the key in C's place.
  const char = (bits & CTRL && code > 0x7f && base) || (bits & SHIFT && shifted) || code;
  if (char === 0 || char > 0x10ffff) return undefined;
  if (char === 8) return createKeyEvent('backspace', bits);
  const isUpperCase = bits & SHIFT && char >= 0x61 && char <= 0x7a;
  return decodeCharacter(isUpperCase ? char - 0x20 : char, bits);
}

/** The key that `CSI params final` or `SS3 params final` stands for. */
export function decodeSequence(params: string, final: string): KeyEvent | undefined {
  if (!/^[\d;:]*$/.test(params)) return undefined;
  const fields = params.split(';').map((field) => field.split(':').map(Number));
  const [first = [], [modifiers = 1, eventType] = [], third = []] = fields;
  const bits = Math.max(0, modifiers - 1);
  if (eventType === KITTY_RELEASE) return undefined;
  if (final === 'u') return decodeNumberedKey(first, bits);
  if (final === '~' && first[0] === 27) return decodeNumberedKey(third, bits);
  if (final === 'Z') return createKeyEvent('tab', bits | SHIFT);
  // With any other first number, a letter ends a report, such as the cursor's position.
  const name =
    final === '~' ? KEYS_BY_TILDE_CODE.get(first[0] ?? 0) : (first[0] ?? 0) <= 1 && KEYS_BY_LETTER.get(final);
  return name ? createKeyEvent(name, bits) : undefined;
}
