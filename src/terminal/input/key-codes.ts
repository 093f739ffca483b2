// The tables that both decoding and encoding read.
import type { Modifiers } from './input-event';

/** Keys sent as `CSI letter` or `SS3 letter`. */
export const LETTER_KEYS: Readonly<Record<string, string>> = {
  up: 'A',
  down: 'B',
  right: 'C',
  left: 'D',
  begin: 'E',
  end: 'F',
  home: 'H',
  f1: 'P',
  f2: 'Q',
  f3: 'R',
  f4: 'S',
};

/** Keys sent as `CSI number ~`. */
export const TILDE_KEYS: Readonly<Record<string, number>> = {
  insert: 2,
  delete: 3,
  pageup: 5,
  pagedown: 6,
  ...Object.fromEntries(
    [11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24, 25, 26, 28, 29, 31, 32, 33, 34].map((code, index) => [
      `f${index + 1}`,
      code,
    ]),
  ),
};

/** Named keys that are a character too. */
export const CHARACTER_KEYS: Readonly<Record<string, number>> = {
  tab: 9,
  enter: 13,
  escape: 27,
  space: 32,
  backspace: 127,
};

/** By the low bits of a mouse report. The wheel's start at 64. */
export const MOUSE_BUTTONS = ['left', 'middle', 'right', 'none'] as const;
export const WHEEL_BUTTONS = ['wheel-up', 'wheel-down', 'wheel-left', 'wheel-right'] as const;
export const MOUSE_MOVE = 32;
export const MOUSE_WHEEL = 64;

export const PASTE_START = '\x1b[200~';
export const PASTE_END = '\x1b[201~';

/** Keys send these bits plus one. The mouse sends the first three, shifted left by two. */
export function encodeModifiers(modifiers: Modifiers): number {
  return (
    (modifiers.shift ? 1 : 0) | (modifiers.alt ? 2 : 0) | (modifiers.ctrl ? 4 : 0) | (modifiers.super ? 8 : 0)
  );
}

export function decodeModifiers(bits: number): Modifiers {
  return { shift: (bits & 1) > 0, alt: (bits & 2) > 0, ctrl: (bits & 4) > 0, super: (bits & 8) > 0 };
}
