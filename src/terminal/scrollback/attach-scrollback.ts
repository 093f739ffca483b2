// xterm.js keeps only the live screen. Its own scrollback takes five times the memory of a History, and wraps
// every line anew at each resize.

import type { Size } from '../model/terminal-view';
import { clearLine } from '../xterm/line';
import type { Xterm } from '../xterm/xterm';
import type { Scrollback } from './scrollback';

const ERASE_HISTORY = 3;

/** Sends what scrolls off the main screen to `history`, from a scroll region too. */
export function attachScrollback(xterm: Xterm, history: Scrollback): void {
  const { _bufferService: service, _inputHandler: handler } = xterm._core;
  const { buffers } = service;

  service.scroll = ({ bg }, isWrapped = false) => {
    const buffer = buffers._activeBuffer;
    const { lines, scrollTop: top, scrollBottom: bottom } = buffer;
    const line = lines.get(top);
    if (buffer === buffers.normal) history.push(line);
    clearLine(line, bg);
    line.isWrapped = isWrapped;
    if (bottom - top + 1 === lines.length) lines.recycle();
    else {
      lines.shiftElements(top + 1, bottom - top, -1);
      lines.set(bottom, line);
    }
    handler._dirtyRowTracker.markRangeDirty(top, bottom);
  };

  handler._parser.registerCsiHandler({ final: 'S' }, ({ params }) => {
    const { scrollTop, scrollBottom } = buffers._activeBuffer;
    const count = Math.min(params[0] || 1, scrollBottom - scrollTop + 1);
    for (let index = 0; index < count; index++) service.scroll(handler._eraseAttrData());
    return true;
  });
  handler._parser.registerCsiHandler({ final: 'J' }, ({ params }) => {
    if (params[0] === ERASE_HISTORY && buffers._activeBuffer === buffers.normal) history.clear();
    return false;
  });
}

/**
 * Inserts the newest history rows into xterm.js for the resize, so that rows can cross the screen's top edge both
 * ways.
 */
export function resizeWithScrollback(xterm: Xterm, history: Scrollback, size: Size): void {
  const { normal: buffer, alt } = xterm._core._bufferService.buffers;
  const moveTop = (rows: number) => {
    buffer.ybase += rows;
    buffer.ydisp = buffer.ybase;
    buffer.savedY = Math.max(0, buffer.savedY + rows);
  };
  history.resize(size.cols, size.rows * Math.ceil(size.cols / xterm.cols), (tail) => {
    // Room for the worst case, in which wide characters leave a column of each row empty.
    xterm.options.scrollback = (tail.length + xterm.rows) * Math.ceil(xterm.cols / (size.cols - 1));
    buffer.lines.splice(0, 0, ...tail);
    moveTop(tail.length);
    xterm.resize(size.cols, size.rows);
    const overflowLines = Array.from({ length: buffer.ybase }, (_, row) => buffer.lines.get(row));
    buffer.lines.trimStart(overflowLines.length);
    moveTop(-overflowLines.length);
    xterm.options.scrollback = 0;
    return overflowLines;
  });
  // xterm.js never narrows the alternate screen, and shortens it only while it is in use.
  alt.lines.maxLength = size.rows;
  for (let row = 0; row < alt.lines.length; row++) alt.lines.get(row).resize(size.cols, alt.getNullCell());
}
