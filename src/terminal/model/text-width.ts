import { getClusterWidth, getNextState, isJoinedToPrevious, isOverlong } from './character-width';

/** Styles and links, in the group, and any other control character. */
export const CONTROL_SEQUENCES =
  /(\x1b\[[\d;:]*m|\x1b\]8;[^\0-\x1f\x7f-\x9f]*(?:\x07|\x1b\\))|[\0-\x1f\x7f-\x9f]/g;

/**
 * How many cells the emulator gives a line of chrome. The build has Ink measure by this too, in place of
 * `string-width`, so that layout and cells cannot disagree.
 */
export default function getTextWidth(text: string): number {
  const plainText = text.replace(CONTROL_SEQUENCES, '');
  if (/^[ -~]*$/.test(plainText)) return plainText.length;
  let width = 0;
  let state = 0;
  for (const char of plainText) {
    const next = getNextState(char.codePointAt(0) as number, state);
    if (isOverlong(next)) continue;
    width += getClusterWidth(next) - (isJoinedToPrevious(next) ? getClusterWidth(state) : 0);
    state = next;
  }
  return width;
}
