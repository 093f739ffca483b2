/** Alternate screen, focus, paste, theme changes, and the mouse with every move, in SGR encoding. */
const MODES = [1049, 1004, 2004, 2031, 1000, 1002, 1003, 1006];

/** Sets up the user's terminal. Wrapping is off, so that no cell can scroll the screen. */
export const TERMINAL_SETUP = [
  '\x1b[22;0t',
  ...MODES.map((mode) => `\x1b[?${mode}h`),
  '\x1b[?7l',
  '\x1b[>4;2m', // modifyOtherKeys
  '\x1b[>5u', // kitty keys: unambiguous, with their shifted and base-layout forms
].join('');

/** Undoes `ENTER` and whatever a frame may have left on, even one cut off halfway. */
export const TERMINAL_RESTORE = [
  '\x18\x1b[?2026l\x1b]8;;\x1b\\\x1b[0m',
  '\x1b[<u\x1b[>4m',
  '\x1b[?7h\x1b[0 q\x1b[?25h',
  // After a resize, tmux would spill the last frame into the shell's screen.
  '\x1b[H\x1b[J',
  ...MODES.toReversed().map((mode) => `\x1b[?${mode}l`),
  '\x1b[23;0t',
].join('');
