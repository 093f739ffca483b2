import { eastAsianWidth } from 'get-east-asian-width';

// How a character takes part in a cluster. The last describes a cluster so far, never one character.
const PLAIN = 0;
const MARK = 1;
const EMOJI = 2;
const SKIN_TONE = 3;
const FLAG_HALF = 4;
const KEYCAP_BASE = 5;
const EXPECTS_EMOJI = 6;

const JOINER = 0x200d;
const EMOJI_STYLE = 0xfe0f;
const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff\ud7b0-\ud7ff]/u;
const SOFT_HYPHEN = 0xad;
const MAX_MARKS = 30;

/** A cache that is filled on first use, so it costs nothing at start-up. Untouched pages take no memory. */
const stateCache = new Uint8Array(0x110000);

/** The width of each cached character that starts its own cell unless `expectsEmoji`, and 0 for the rest. */
export const PLAIN_WIDTHS = new Uint8Array(0x110000);

/** xterm.js's packing of a cell's state. `isJoined` adds the character to the cell before it. */
function packState(kind: number, width: number, isJoined: boolean): number {
  return (kind << 3) | (width << 1) | (isJoined ? 1 : 0);
}

function classifyCodePoint(code: number): number {
  const char = String.fromCodePoint(code);
  if (code < 0x7f) return packState(/[\d#*]/.test(char) ? KEYCAP_BASE : PLAIN, 1, false);
  if (code !== SOFT_HYPHEN && ZERO_WIDTH.test(char)) return packState(MARK, 0, true);
  if (/\p{Emoji_Modifier}/u.test(char)) return packState(SKIN_TONE, 2, false);
  if (/\p{Regional_Indicator}/u.test(char)) return packState(FLAG_HALF, 1, false);
  return packState(/\p{Extended_Pictographic}/u.test(char) ? EMOJI : PLAIN, eastAsianWidth(code), false);
}

function cacheState(code: number): number {
  const state = classifyCodePoint(code);
  stateCache[code] = state;
  if (code >= 0xa0 && (getClusterKind(state) === PLAIN || getClusterKind(state) === EMOJI))
    PLAIN_WIDTHS[code] = getClusterWidth(state);
  return state;
}

/** The state of a cell that starts with this character. */
export function getInitialState(code: number): number {
  return stateCache[code] || cacheState(code);
}

export function getClusterWidth(state: number): 0 | 1 | 2 {
  return ((state >> 1) & 3) as 0 | 1 | 2;
}

export function isJoinedToPrevious(state: number): boolean {
  return (state & 1) === 1;
}

/** A cluster's state holds its kind, and above that the count of what has joined it. */
function getClusterKind(state: number): number {
  return (state >> 3) & 7;
}

/** Whether an emoji would join the cluster. */
export function expectsEmoji(state: number): boolean {
  return getClusterKind(state) === EXPECTS_EMOJI;
}

/** Whether a cluster is longer than any real one. A program could otherwise grow one cell without end. */
export function isOverlong(state: number): boolean {
  return state >> 6 > MAX_MARKS;
}

/** The state after `code` follows a cell in state `previousState`. Joined emoji take two cells, as agents assume. */
export function getNextState(code: number, previousState: number): number {
  const initialState = getInitialState(code);
  const kind = getClusterKind(initialState);
  if (kind === PLAIN) return initialState;
  const previousKind = getClusterKind(previousState);
  let joined: number;
  if (kind === MARK) {
    const widens = code === EMOJI_STYLE && (previousKind === EMOJI || previousKind === KEYCAP_BASE);
    const awaits = code === JOINER && previousKind === EMOJI;
    joined = packState(
      awaits ? EXPECTS_EMOJI : previousKind,
      widens ? 2 : getClusterWidth(previousState),
      true,
    );
  } else if (kind === FLAG_HALF && previousKind === FLAG_HALF) joined = packState(PLAIN, 2, true);
  else if (kind === SKIN_TONE && previousKind === EMOJI) joined = packState(EMOJI, 2, true);
  else if (kind === EMOJI && previousKind === EXPECTS_EMOJI) joined = packState(EMOJI, 2, true);
  else return initialState;
  return joined | (((previousState >> 6) + 1) << 6);
}

/** Whether terminals disagree on this character's width: emoji, and whatever is newer than they are. */
export function hasUnreliableWidth(code: number): boolean {
  return code > 0xffff || (code > 0x7f && getClusterKind(getInitialState(code)) !== PLAIN);
}
