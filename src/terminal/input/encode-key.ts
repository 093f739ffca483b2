import type { KeyEvent } from './input-event';
import type { InputModes } from './input-modes';
import { CHARACTER_KEYS, encodeModifiers, LETTER_KEYS, TILDE_KEYS } from './key-codes';

const KITTY_ALTERNATES = 4;
const KITTY_ALL_KEYS = 8;
const KITTY_TEXT = 16;

/** What Ctrl makes of the keys outside `@` to `_` and the letters. */
const CONTROL_ALIASES: Readonly<Record<string, number>> = {
  ' ': 0,
  2: 0,
  3: 27,
  4: 28,
  5: 29,
  6: 30,
  '~': 30,
  7: 31,
  '/': 31,
  '-': 31,
  8: 127,
  '?': 127,
  '\x7f': 8,
};

export function encodeKey(event: KeyEvent, modes: InputModes): string {
  const functional = encodeFunctionalKey(event, modes);
  if (functional) return functional;
  const code = CHARACTER_KEYS[event.key] ?? ([...event.key].length === 1 && event.key.codePointAt(0));
  if (!code) return event.text ?? '';
  const char = String.fromCodePoint(code);
  const shifted = event.text ?? (event.shift ? char.toUpperCase() : char);
  if (modes.kittyFlags) return encodeKitty(event, code, shifted, modes.kittyFlags);
  if (needsModifyOtherKeys(event, shifted, modes.modifyOtherKeys)) {
    return `\x1b[27;${encodeModifiers(event) + 1};${shifted.codePointAt(0)}~`;
  }
  return encodeLegacy(event, shifted);
}

function encodeFunctionalKey(event: KeyEvent, modes: InputModes): string | undefined {
  const bits = encodeModifiers(event);
  // The kitty protocol gives up `CSI R`, which is also a cursor report.
  const letter = modes.kittyFlags && event.key === 'f3' ? undefined : LETTER_KEYS[event.key];
  if (letter) {
    if (bits) return `\x1b[1;${bits + 1}${letter}`;
    const ss3 = !modes.kittyFlags && (modes.applicationCursor || letter >= 'P');
    return `\x1b${ss3 ? 'O' : '['}${letter}`;
  }
  const number = TILDE_KEYS[event.key];
  return number === undefined ? undefined : `\x1b[${number}${bits ? `;${bits + 1}` : ''}~`;
}

function encodeKitty(event: KeyEvent, code: number, shifted: string, flags: number): string {
  const bits = encodeModifiers(event);
  const staysLegacy = event.text !== undefined || (bits === 0 && event.key !== 'escape');
  if (staysLegacy && !(flags & KITTY_ALL_KEYS)) return shifted;
  const shiftedCode = shifted.codePointAt(0);
  const alternate = flags & KITTY_ALTERNATES && event.shift && shiftedCode !== code ? `:${shiftedCode}` : '';
  const text = flags & KITTY_TEXT && event.text !== undefined ? `;${shiftedCode}` : '';
  return `\x1b[${code}${alternate}${bits || text ? `;${bits + 1}` : ''}${text}u`;
}

/** Level 2 covers every chord. Level 1 covers only those that the legacy encoding would lose. */
function needsModifyOtherKeys(event: KeyEvent, char: string, level: number): boolean {
  const bits = encodeModifiers(event);
  if (level === 0 || bits === 0 || event.text !== undefined) return false;
  if (event.key === 'tab' && bits === 1) return false;
  if (level >= 2 || event.super) return true;
  if (event.key === 'enter') return event.shift || event.ctrl;
  return event.ctrl && getControlCode(char) === undefined;
}

function getControlCode(char: string): number | undefined {
  return /^[@-_a-z]$/.test(char) ? char.charCodeAt(0) & 0x1f : CONTROL_ALIASES[char];
}

function encodeLegacy(event: KeyEvent, char: string): string {
  const prefix = event.alt ? '\x1b' : '';
  if (event.key === 'tab' && event.shift) return `${prefix}\x1b[Z`;
  // Plain Enter would submit a half-written prompt. A line feed is a new line to agents, and Enter to shells.
  if (event.key === 'enter' && event.shift && !event.alt) return '\n';
  const control = event.ctrl ? getControlCode(char) : undefined;
  return prefix + (control === undefined ? char : String.fromCharCode(control));
}
