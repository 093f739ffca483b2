import type { InputModes } from '../input/input-modes';
import type { Xterm } from './xterm';

const ALTERNATE_SCROLL = 1007;
const PIXEL_MOUSE = 1016;
const BRACKETED_PASTE = 2004;
const GRAPHEME_CLUSTERS = 2027;
const THEME_REPORTS = 2031;
const KITTY_FLAGS = 0b11111;
const MAX_KITTY_STACK = 16;

/** DECRQM's "permanently set" and "not recognised". A pane has no pixels to report the mouse in. */
const FIXED_MODES = new Map([
  [GRAPHEME_CLUSTERS, 3],
  [PIXEL_MOUSE, 0],
]);

function createInitialState() {
  return {
    kitty: { normal: [0], alternate: [0] },
    modifyOtherKeys: 0,
    switches: new Map([
      [ALTERNATE_SCROLL, true],
      [THEME_REPORTS, false],
    ]),
  };
}

/** Tracks the modes that xterm.js does not, and returns a reader for all of them. */
export function trackModes(xterm: Xterm, onBracketedPaste: (isEnabled: boolean) => void): () => InputModes {
  let state = createInitialState();
  const { buffers } = xterm._core._bufferService;
  const isAlternateScreen = () => buffers._activeBuffer === buffers.alt;
  const getKittyStack = () => (isAlternateScreen() ? state.kitty.alternate : state.kitty.normal);
  const getKittyFlags = () => getKittyStack().at(-1) ?? 0;
  const sendResponse = (text: string) => xterm.input(text, false);
  /** xterm.js sees the sequence too, unless `handle` returns true. */
  const registerCsiHandler = (name: string, handle: (params: number[]) => unknown) =>
    xterm.parser.registerCsiHandler(
      { prefix: name.slice(0, 1), intermediates: name.slice(1, -1), final: name.slice(-1) },
      (params) => handle(params as number[]) === true,
    );
  const setSwitches = (isEnabled: boolean) => (modes: number[]) => {
    if (modes.includes(BRACKETED_PASTE)) onBracketedPaste(isEnabled);
    for (const mode of modes) if (state.switches.has(mode)) state.switches.set(mode, isEnabled);
  };

  registerCsiHandler('?u', () => sendResponse(`\x1b[?${getKittyFlags()}u`));
  registerCsiHandler('>u', ([flags = 0]) => {
    if (getKittyStack().push(flags & KITTY_FLAGS) > MAX_KITTY_STACK) getKittyStack().shift();
  });
  registerCsiHandler('<u', ([count]) => getKittyStack().splice(-(count || 1)));
  registerCsiHandler('=u', ([flags = 0, updateMode]) => {
    const next =
      updateMode === 2 ? getKittyFlags() | flags : updateMode === 3 ? getKittyFlags() & ~flags : flags;
    getKittyStack().splice(-1, 1, next & KITTY_FLAGS);
  });
  registerCsiHandler('>m', ([resource, level = 0]) => {
    if (resource === 4 || resource === 0) state.modifyOtherKeys = level;
  });
  registerCsiHandler(
    '?m',
    ([resource]) => resource === 4 && sendResponse(`\x1b[>4;${state.modifyOtherKeys}m`),
  );
  registerCsiHandler('?h', setSwitches(true));
  registerCsiHandler('?l', setSwitches(false));
  registerCsiHandler('?$p', ([mode = 0]) => {
    const isEnabled = state.switches.get(mode);
    const status = isEnabled === undefined ? FIXED_MODES.get(mode) : isEnabled ? 1 : 2;
    if (status !== undefined) sendResponse(`\x1b[?${mode};${status}$y`);
    return status !== undefined;
  });
  xterm.buffer.onBufferChange(() => {
    state.kitty.alternate = [0];
  });
  xterm.parser.registerEscHandler({ final: 'c' }, () => {
    state = createInitialState();
    return false;
  });

  return () => {
    const { modes } = xterm;
    return {
      kittyFlags: getKittyFlags(),
      modifyOtherKeys: state.modifyOtherKeys,
      applicationCursor: modes.applicationCursorKeysMode,
      bracketedPaste: modes.bracketedPasteMode,
      focus: modes.sendFocusMode,
      mouse: modes.mouseTrackingMode,
      sgrMouse: xterm._core.coreMouseService.activeEncoding !== 'DEFAULT',
      wheelAsArrows: isAlternateScreen() && state.switches.get(ALTERNATE_SCROLL) === true,
      themeReports: state.switches.get(THEME_REPORTS) === true,
    };
  };
}
