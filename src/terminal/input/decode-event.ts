import { ALT, decodeCharacter, decodeSequence } from './decode-key';
import type { InputEvent, MouseEvent } from './input-event';
import { decodeModifiers, MOUSE_BUTTONS, MOUSE_MOVE, MOUSE_WHEEL, WHEEL_BUTTONS } from './key-codes';

/** A terminal report, such as a query response. `text` is the sequence without Escape or terminator. */
export type TerminalReport = { readonly type: 'report'; readonly text: string };

export type DecodedInput = InputEvent | TerminalReport;

/** `length` is the number of characters consumed. `event` is absent for an unrecognised sequence. */
type DecodeResult = { readonly length: number; readonly event?: DecodedInput };

const ESCAPE = 0x1b;
const CSI = /\x1b\[([0-?]*[ -/]*)([@-~]?)/y;
const SS3 = /\x1bO(\d*)([@-~]?)/y;
/** OSC, DCS and APC, by how terminals begin their replies. Anything else is a key with Alt. */
const STRING = /\x1b(\]\d[^\x07\x1b]*|P[\d>!][^\x07\x1b]*|_G[^\x07\x1b]*)(\x07|\x1b\\?)?/y;
const MAY_BEGIN_SEQUENCE = /^\x1b[[\]OP_]?$/;

function matchSticky(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

function createMouseEvent(code: number, col: number, row: number, released: boolean): MouseEvent | undefined {
  const button = (code & MOUSE_WHEEL ? WHEEL_BUTTONS : MOUSE_BUTTONS)[code & 3];
  if (!button || code > 127) return undefined;
  const action = code & MOUSE_MOVE ? 'move' : released ? 'release' : 'press';
  return { type: 'mouse', action, button, col: col - 1, row: row - 1, ...decodeModifiers((code >> 2) & 7) };
}

function decodeCsi(params: string, final: string): DecodedInput | undefined {
  if (/^<\d+;\d+;\d+[Mm]$/.test(params + final)) {
    const [code = 0, col = 1, row = 1] = params.slice(1).split(';').map(Number);
    return createMouseEvent(code, col, row, final === 'm');
  }
  if (params === '' && (final === 'I' || final === 'O')) return { type: 'focus', focused: final === 'I' };
  return decodeSequence(params, final) ?? { type: 'report', text: `[${params}${final}` };
}

/** Terminals without SGR mouse reports send three characters, and never say which button was released. */
function decodeLegacyMouse(report: string): MouseEvent | undefined {
  const [code = 0, col = 1, row = 1] = [...report].map((char) => char.charCodeAt(0) - 32);
  const released = (code & (MOUSE_MOVE | MOUSE_WHEEL | 3)) === 3;
  return createMouseEvent(released ? code & ~3 : code, col, row, released);
}

function consumeCharacter(text: string, offset: number, bits = 0): DecodeResult {
  const code = text.codePointAt(offset) as number;
  return { length: code > 0xffff ? 2 : 1, event: decodeCharacter(code, bits) };
}

/** Whether the rest of the input is a whole key that could also be the start of a sequence. */
export function isAmbiguous(rest: string): boolean {
  return MAY_BEGIN_SEQUENCE.test(rest);
}

/** Decodes the sequence at `offset`. Returns undefined if it is incomplete, unless `isLast` is set. */
export function decodeNextEvent(text: string, offset: number, isLast: boolean): DecodeResult | undefined {
  if (text.charCodeAt(offset) !== ESCAPE) return consumeCharacter(text, offset);
  const remainingLength = text.length - offset;
  if (!isLast && remainingLength <= 2 && isAmbiguous(text.slice(offset))) return undefined;
  if (remainingLength === 1) return consumeCharacter(text, offset);
  const unfinished = isLast ? { length: remainingLength } : undefined;

  if (text.startsWith('\x1b[M', offset)) {
    return remainingLength < 6
      ? unfinished
      : { length: 6, event: decodeLegacyMouse(text.slice(offset + 3, offset + 6)) };
  }
  const sequence = matchSticky(CSI, text, offset) ?? matchSticky(SS3, text, offset);
  if (sequence && sequence[0].length > 2) {
    const [{ length }, params = '', final] = sequence;
    if (!final) return length === remainingLength ? unfinished : { length };
    if (text[offset + 1] === '[') return { length, event: decodeCsi(params, final) };
    return { length, event: decodeSequence(`;${params}`, final) };
  }
  const string = matchSticky(STRING, text, offset);
  if (string) {
    const [{ length }, body = '', end = '\x1b'] = string;
    if (end !== '\x1b') return { length, event: { type: 'report', text: body } };
    return length === remainingLength ? unfinished : { length: length - 1 };
  }
  // Two Escapes are two presses far more often than Alt+Escape.
  if (text.charCodeAt(offset + 1) === ESCAPE) return consumeCharacter(text, offset);
  const { length, event } = consumeCharacter(text, offset + 1, ALT);
  return { length: length + 1, event };
}
