// The parts of xterm.js 6.0 that its public API hides. Every private name that huddle uses is declared here.
import headless, { type IFunctionIdentifier, type Terminal } from '@xterm/headless';
import { getClusterWidth, getInitialState, getNextState } from '../model/character-width';
import type { Size } from '../model/terminal-view';

export type XtermAttributes = { fg: number; bg: number };

/** Underline style and colour, and the link. Never changed once a cell has it. */
export type XtermExtendedAttributes = { _ext: number; _urlId: string | 0 };

export type XtermLine = {
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, XtermExtendedAttributes>;
  length: number;
  /** Whether it continues the line above. */
  isWrapped: boolean;
  getWidth(col: number): number;
  copyCellsFrom(source: XtermLine, from: number, to: number, count: number, backwards: boolean): void;
  replaceCells(from: number, to: number, fill: XtermAttributes, sparesProtected: boolean): void;
  resize(cols: number, fill: XtermAttributes): void;
  /** `columns` receives the column of each UTF-16 unit, and then the column after the last. */
  translateToString(trimRight: boolean, from?: number, to?: number, columns?: number[]): string;
};

export type XtermBuffer = {
  x: number;
  y: number;
  /** How many lines lie above the live screen. `ydisp` is the same here. */
  ybase: number;
  ydisp: number;
  savedY: number;
  scrollTop: number;
  scrollBottom: number;
  getNullCell(): XtermAttributes;
  lines: {
    length: number;
    maxLength: number;
    get(index: number): XtermLine;
    set(index: number, line: XtermLine): void;
    splice(start: number, deleteCount: number, ...lines: XtermLine[]): void;
    trimStart(count: number): void;
    /** Moves the first line to the end. */
    recycle(): void;
    shiftElements(start: number, count: number, offset: number): void;
  };
};

export type XtermParams = {
  length: number;
  params: Int32Array;
  reset(): void;
  addParam(value: number): void;
};

/** True ends the search for a handler, which goes from the last to the first. */
export type CsiHandler = (params: XtermParams) => boolean;

export type PrintHandler = (codes: Uint32Array, start: number, end: number) => void;

/** Collects the text of an OSC or a DCS. `reset` abandons it, and also begins each new one. */
type StringParser = { put: PrintHandler; reset(): void };

export type XtermCore = {
  _bufferService: {
    buffers: { _activeBuffer: XtermBuffer; normal: XtermBuffer; alt: XtermBuffer };
    scroll(erase: XtermAttributes, isWrapped?: boolean): void;
  };
  _charsetService: { charset: object | undefined };
  _oscLinkService: object;
  _inputHandler: {
    parse(data: Uint8Array): void;
    carriageReturn(): void;
    lineFeed(): void;
    print: PrintHandler;
    _curAttrData: XtermAttributes;
    _eraseAttrData(): XtermAttributes;
    _utf8Decoder: { interim: Uint8Array };
    _dirtyRowTracker: {
      start: number;
      end: number;
      clearRange(): void;
      markDirty(row: number): void;
      markRangeDirty(first: number, last: number): void;
    };
    _parser: {
      _oscParser: StringParser;
      _dcsParser: StringParser;
      _params: XtermParams;
      _executeHandlers: Record<number, () => void>;
      /** By the sequence's prefix and intermediates, and its final byte. */
      _csiHandlers: Record<number, CsiHandler[]>;
      currentState: number;
      precedingJoinState: number;
      setPrintHandler(print: PrintHandler): void;
      registerCsiHandler(id: IFunctionIdentifier, handler: CsiHandler): void;
    };
  };
  coreService: {
    isCursorHidden: boolean;
    modes: { insertMode: boolean };
    decPrivateModes: { cursorStyle?: 'block' | 'underline' | 'bar'; cursorBlink?: boolean };
  };
  coreMouseService: { activeEncoding: 'DEFAULT' | 'SGR' | 'SGR_PIXELS' };
};

export type Xterm = Terminal & { _core: XtermCore };

/** Sequences that xterm.js repeats as often as they say, which for two billion would stall every pane. */
const MAX_REPEAT_COUNTS = { L: 1000, M: 1000, T: 1000, I: 1000, Z: 1000, b: 4096 };

/** Enough to copy a megabyte. xterm.js would collect ten million characters, at 32 bytes each. */
const MAX_SEQUENCE_LENGTH = 1_500_000;

function limitSequenceLength(parser: StringParser): void {
  const [put, reset] = [parser.put.bind(parser), parser.reset.bind(parser)];
  let length = 0;
  parser.reset = () => {
    length = 0;
    reset();
  };
  parser.put = (codes, start, end) => {
    length += end - start;
    if (length > MAX_SEQUENCE_LENGTH) reset();
    else put(codes, start, end);
  };
}

export function createXterm(size: Size): Xterm {
  const xterm = new headless.Terminal({
    ...size,
    scrollback: 0,
    allowProposedApi: true,
    logLevel: 'off',
    windowOptions: { getWinSizeChars: true, pushTitle: true, popTitle: true },
  }) as Xterm;
  xterm.unicode.register({
    version: 'clusters',
    wcwidth: (code) => getClusterWidth(getInitialState(code)),
    charProperties: getNextState,
  });
  xterm.unicode.activeVersion = 'clusters';
  // A link's address serves as its id, so that it lives as long as its cells and needs no bookkeeping.
  Object.assign(xterm._core._oscLinkService, {
    registerLink: ({ uri }: { uri: string }) => (/^[^\0-\x1f\x7f-\x9f]{1,2048}$/.test(uri) ? uri : 0),
    addLineToLink: () => {},
  });
  for (const [final, maxCount] of Object.entries(MAX_REPEAT_COUNTS)) {
    xterm._core._inputHandler._parser.registerCsiHandler({ final }, ({ params }) => {
      params[0] = Math.min(params[0] as number, maxCount);
      return false;
    });
  }
  limitSequenceLength(xterm._core._inputHandler._parser._oscParser);
  limitSequenceLength(xterm._core._inputHandler._parser._dcsParser);
  return xterm;
}

/** Parses at once, where the public `write` waits on a timer and queues without bound. */
export function parseSync(xterm: Xterm, data: Uint8Array): void {
  const handler = xterm._core._inputHandler;
  const { interim } = handler._utf8Decoder;
  if (interim[0] === 0) {
    handler.parse(data);
    return;
  }
  // xterm.js drops a character that is split after a 0x80 byte, as in "—", so it gets the start again.
  const whole = Buffer.concat([interim.filter(Boolean), data]);
  interim.fill(0);
  handler.parse(whole);
}

/** xterm.js does not export the class of its lines. */
export const BufferLine = createXterm({ cols: 2, rows: 1 })._core._bufferService.buffers.normal.lines.get(0)
  .constructor as { new (cols: number): XtermLine; prototype: XtermLine };
