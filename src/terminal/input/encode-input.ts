import { encodeKey } from './encode-key';
import type { InputEvent, MouseEvent } from './input-event';
import type { InputModes } from './input-modes';
import {
  decodeModifiers,
  encodeModifiers,
  MOUSE_BUTTONS,
  MOUSE_MOVE,
  MOUSE_WHEEL,
  PASTE_END,
  PASTE_START,
  WHEEL_BUTTONS,
} from './key-codes';

const ARROWS_PER_NOTCH = 3;
/** The old mouse encoding has one byte for each coordinate. */
const MAX_LEGACY_COORDINATE = 222;

/** Encodes `event` for the program's input `modes`. Empty if the program has not enabled that kind of event. */
export function encodeInput(event: InputEvent, modes: InputModes): Buffer {
  switch (event.type) {
    case 'key':
      return Buffer.from(encodeKey(event, modes));
    case 'paste':
      return Buffer.from(encodePaste(event.text, modes));
    case 'mouse':
      return Buffer.from(encodeMouse(event, modes), 'latin1');
    case 'focus':
      return Buffer.from(modes.focus ? `\x1b[${event.focused ? 'I' : 'O'}` : '');
  }
}

function encodePaste(text: string, modes: InputModes): string {
  // Without Escape and CSI a paste cannot end its bracket, and without Ctrl+C it cannot leave it.
  const safe = text.replace(/[\0-\x08\x0b\x0e-\x1f\x7f-\x9f]/g, '');
  return modes.bracketedPaste ? PASTE_START + safe + PASTE_END : safe.replace(/\r?\n/g, '\r');
}

function isReported({ action, button }: MouseEvent, tracking: InputModes['mouse']): boolean {
  if (action === 'move') return tracking === 'any' || (tracking === 'drag' && button !== 'none');
  return tracking !== 'none' && (action === 'press' || tracking !== 'x10');
}

function encodeMouse(event: MouseEvent, modes: InputModes): string {
  const { action, button } = event;
  if (modes.mouse === 'none' && modes.wheelAsArrows && (button === 'wheel-up' || button === 'wheel-down')) {
    const key = button === 'wheel-up' ? 'up' : 'down';
    return encodeKey({ type: 'key', key, ...decodeModifiers(0) }, modes).repeat(ARROWS_PER_NOTCH);
  }
  if (!isReported(event, modes.mouse)) return '';
  const wheel = (WHEEL_BUTTONS as readonly string[]).indexOf(button);
  const code =
    (wheel < 0 ? (MOUSE_BUTTONS as readonly string[]).indexOf(button) : MOUSE_WHEEL + wheel) |
    (action === 'move' ? MOUSE_MOVE : 0) |
    (modes.mouse === 'x10' ? 0 : (encodeModifiers(event) & 7) << 2);
  const [col, row] = [Math.max(0, event.col), Math.max(0, event.row)];
  if (modes.sgrMouse) return `\x1b[<${code};${col + 1};${row + 1}${action === 'release' ? 'm' : 'M'}`;
  if (Math.max(col, row) > MAX_LEGACY_COORDINATE) return '';
  return `\x1b[M${String.fromCharCode(32 + (action === 'release' ? code | 3 : code), 33 + col, 33 + row)}`;
}
