import {
  type BufferPosition,
  type BufferRange,
  getLineRange,
  getWordRange,
  normalizeRange,
} from '../../terminal/buffer-range';
import type { Emulator } from '../../terminal/emulator';
import type { MouseEvent } from '../../terminal/input/input-event';
import { openLink } from '../actions/links';
import type { TuiServices } from '../actions/view-action';
import { arrangeTiles, type Border, dragBorder, findBorder, type OverflowList } from '../layout';
import { containsPoint, type Rect } from '../renderer/geometry';
import type { PaneViewport } from '../renderer/sources';
import { getInnerRect, getTilingInput } from '../store/tiling';
import { focusPane } from '../store/view';
import { copyRange } from './copy-mode';
import type { InputTargets } from './input-targets';

const WHEEL_ROWS: Partial<Record<MouseEvent['button'], number>> = { 'wheel-up': -3, 'wheel-down': 3 };
const DOUBLE_CLICK_MS = 400;

/** The range that a single, double and triple click selects. */
const SELECTION_UNITS: readonly ((emulator: Emulator, point: BufferPosition) => BufferRange)[] = [
  (_, point) => ({ from: point, to: point }),
  getWordRange,
  getLineRange,
];

/** Receives the move and release events that follow a press, at any position. */
type DragHandler = (event: MouseEvent) => void;

type PaneTarget = { readonly id: string; readonly innerRect: Rect; readonly viewport: PaneViewport };

function translateEvent(rect: Rect, event: MouseEvent): MouseEvent {
  return { ...event, col: event.col - rect.col, row: event.row - rect.row };
}

function findListedPaneId({ ids, columns, rect }: OverflowList, event: MouseEvent): string | undefined {
  const column = Math.floor((event.col - rect.col) / Math.floor(rect.cols / columns));
  return containsPoint(rect, event) && column < columns
    ? ids[(event.row - rect.row) * columns + column]
    : undefined;
}

/** Routes mouse events to the status bar, an overlay, a border, a pane's scrollback or its program. */
export class MouseHandler {
  #drag: DragHandler | undefined;
  #lastClick = { clickedAt: 0, col: -1, row: -1, count: 0 };

  constructor(private readonly services: Pick<TuiServices, 'paneRegistry' | 'view'>) {}

  handleEvent(targets: InputTargets, event: MouseEvent): void {
    const { ui, dialogHost, statusBar } = targets;
    const drag = this.#drag;
    // A release outside the window is never reported, so a move with no button ends a drag too.
    const continuesDrag = event.action === 'move' && event.button !== 'none';
    if (!continuesDrag && !event.button.startsWith('wheel')) this.#drag = undefined;
    if (drag && (continuesDrag || event.action === 'release')) drag(event);
    else if (event.row === ui.view.getState().size.rows - 1) statusBar?.dispatchInput({ ...event, row: 0 });
    else if (dialogHost.isOpen) dialogHost.dispatchInput(event);
    else this.#handleTileEvent(targets, event);
  }

  #handleTileEvent(targets: InputTargets, event: MouseEvent): void {
    const tiling = getTilingInput(this.services);
    const { tiles, list } = arrangeTiles(tiling);
    const tile = tiles.find(({ rect }) => containsPoint(rect, event));
    const id = tile?.id ?? (list && findListedPaneId(list, event));
    const viewport = targets.viewports.get(id ?? '');
    if (!id || !viewport) return;
    const innerRect = tile && getInnerRect(tile.rect);
    // A cropped tile's rows do not map to the pane's rows, so it accepts only wheel events.
    const isUsable =
      innerRect && (innerRect.rows === viewport.emulator.size.rows || event.button.startsWith('wheel'));
    if (isUsable && containsPoint(innerRect, event))
      this.#handlePaneEvent(targets, { id, innerRect, viewport }, event);
    else if (event.action === 'press' && event.button === 'left') {
      const border = findBorder(tiling, event);
      if (border) this.#drag = this.#startBorderDrag(border, id);
      else focusPane(this.services.view, id);
    }
  }

  #startBorderDrag(border: Border, id: string): DragHandler {
    const { view } = this.services;
    let hasMoved = false;
    return (event) => {
      hasMoved ||= event.action === 'move';
      if (hasMoved) view.setState({ layout: dragBorder(getTilingInput(this.services), border, event) });
      else focusPane(view, id);
    };
  }

  #handlePaneEvent(targets: InputTargets, target: PaneTarget, event: MouseEvent): void {
    const { id, viewport } = target;
    const { emulator } = viewport;
    const copyMode = targets.copyMode?.state.paneId === id ? targets.copyMode : undefined;
    const isLive =
      this.services.paneRegistry.findById(id)?.terminal.isRunning && !copyMode && viewport.scrollOffset === 0;
    const isForProgram = isLive && !event.shift;
    if (event.button.startsWith('wheel')) {
      if (isForProgram && (emulator.tracksMouse || emulator.alternateScreen))
        this.#sendToProgram(target, event);
      else (copyMode ?? viewport).scrollBy(WHEEL_ROWS[event.button] ?? 0);
    } else if (event.ctrl && event.button === 'left' && event.action === 'press') {
      const position = viewport.getBufferPosition(translateEvent(target.innerRect, event));
      targets.ui.call(openLink, { paneId: id, ...position }).catch(targets.ui.showError);
      this.#drag = () => {};
    } else if (!(isForProgram && emulator.tracksMouse)) {
      if (event.action === 'press' && event.button === 'left')
        this.#drag = this.#startSelectionDrag(targets, target, event);
    } else if (id === this.services.view.getState().focus) {
      this.#sendToProgram(target, event);
      if (event.action === 'press') this.#drag = (dragEvent) => this.#sendToProgram(target, dragEvent);
    } else if (event.action === 'press') {
      // A click that focuses the pane is not forwarded, since it could press a button in the program's dialog.
      focusPane(this.services.view, id);
      this.#drag = () => {};
    }
  }

  #sendToProgram({ id, innerRect }: PaneTarget, event: MouseEvent): void {
    const { col, row } = translateEvent(innerRect, event);
    const clampedEvent = {
      ...event,
      col: Math.min(col, innerRect.cols - 1),
      row: Math.min(row, innerRect.rows - 1),
    };
    this.services.paneRegistry.findById(id)?.keyboard.sendUserInput(clampedEvent);
  }

  #countClicks({ col, row }: MouseEvent): number {
    const last = this.#lastClick;
    const isRepeat =
      performance.now() - last.clickedAt < DOUBLE_CLICK_MS && last.col === col && last.row === row;
    this.#lastClick = {
      clickedAt: performance.now(),
      col,
      row,
      count: isRepeat ? (last.count + 1) % SELECTION_UNITS.length : 0,
    };
    return this.#lastClick.count;
  }

  /** The focus moves only at the end of a plain click, since it may move the tile too. */
  #startSelectionDrag(
    { ui, viewports, copyMode }: InputTargets,
    { id, innerRect, viewport }: PaneTarget,
    press: MouseEvent,
  ): DragHandler {
    const repeatCount = this.#countClicks(press);
    const getSelectionUnit = (event: MouseEvent): BufferRange =>
      (SELECTION_UNITS[repeatCount] ?? getLineRange)(
        viewport.emulator,
        viewport.getBufferPosition(translateEvent(innerRect, event)),
      );
    const first = getSelectionUnit(press);
    let isSelecting = repeatCount > 0;
    for (const otherViewport of viewports.values())
      otherViewport.setHighlights({ ...otherViewport.highlights, selection: undefined });
    return (event) => {
      isSelecting ||= event.col !== press.col || event.row !== press.row;
      if (!isSelecting) {
        if (event.action !== 'release') return;
        if (copyMode?.state.paneId === id) copyMode.moveCursor(first.from);
        focusPane(ui.view, id);
        return;
      }
      const last = getSelectionUnit(event);
      const selection = {
        from: normalizeRange({ from: first.from, to: last.from }).from,
        to: normalizeRange({ from: first.to, to: last.to }).to,
      };
      if (copyMode?.state.paneId === id) ui.view.setState({ copyMode: undefined });
      viewport.setHighlights({ selection });
      if (event.action === 'release') copyRange(ui, id, viewport, selection);
      // Dragging past the pane's edge scrolls it.
      else viewport.revealRow(viewport.getBufferPosition(translateEvent(innerRect, event)).row);
    };
  }
}
