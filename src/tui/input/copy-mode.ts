import {
  type BufferPosition,
  type BufferRange,
  getLineRange,
  getRangeText,
  normalizeRange,
} from '../../terminal/buffer-range';
import { searchText } from '../../terminal/search-text';
import { searchHistory, sendSelection } from '../actions/history';
import { openLink } from '../actions/links';
import type { KeyBinding } from '../hooks/input-dispatcher';
import type { UiContext } from '../hooks/ui-context';
import type { PaneViewport } from '../renderer/sources';
import { type CopyModeState, showToast } from '../store/view';
import { clampPosition, MOTIONS } from './motions';

const PAGE_KEYS: Readonly<Record<string, number>> = {
  pageup: -1,
  pagedown: 1,
  'ctrl+b': -1,
  'ctrl+f': 1,
  'ctrl+u': -0.5,
  'ctrl+d': 0.5,
};

/** Copies `range` of the pane `paneId`. Returns false if it is blank. */
export function copyRange(
  { view, snapshot }: UiContext,
  paneId: string,
  { emulator }: PaneViewport,
  range: BufferRange,
): boolean {
  const text = getRangeText(emulator, range);
  const from = snapshot.getState().panes.find(({ id }) => id === paneId)?.name ?? '';
  if (text.trim() !== '') view.setState({ copied: { text, from } });
  return text.trim() !== '';
}

function comparePositions(a: BufferPosition, b: BufferPosition): number {
  return a.row - b.row || a.col - b.col;
}

/** A cursor that moves through one pane's history, to select and copy with the keyboard. */
export class CopyMode {
  #cursor: BufferPosition = { col: 0, row: 0 };
  #anchor: { readonly position: BufferPosition; readonly isLinewise: boolean } | undefined;
  #matches: readonly BufferRange[] = [];

  constructor(
    private readonly ui: UiContext,
    readonly state: CopyModeState,
    private readonly viewport: PaneViewport,
  ) {
    viewport.emulator.on('reflow', this.#resetCursor);
    this.#resetCursor();
    if (state.pageUp) this.#scrollPages(-1);
  }

  /** Keeps the scroll position, which the pane's next input resets. */
  dispose(): void {
    this.viewport.emulator.off('reflow', this.#resetCursor);
    this.viewport.setHighlights({});
  }

  get title(): string {
    const index = this.#matches.findIndex(({ from }) => comparePositions(from, this.#cursor) === 0);
    if (this.#anchor) return 'Select';
    return index < 0 ? 'Scroll' : `Match ${this.#matches.length - index}/${this.#matches.length}`;
  }

  getKeyBindings(): KeyBinding[] {
    const { ui, viewport } = this;
    const isSelecting = this.#anchor !== undefined;
    return [
      {
        keys: ['v', 'space'],
        label: isSelecting ? undefined : 'select',
        run: () => this.#toggleSelection(false),
      },
      { keys: ['V'], label: isSelecting ? undefined : 'lines', run: () => this.#toggleSelection(true) },
      { keys: ['y', 'enter'], label: 'copy', run: () => this.#copySelection() },
      {
        keys: ['s', '@'],
        label: 'send',
        run: () => void (this.#copySelection() && ui.call(sendSelection, {}).catch(ui.showError)),
      },
      {
        keys: ['n', 'N'],
        keyLabel: 'n/N',
        label: this.#matches.length > 0 ? 'older/newer' : undefined,
        run: (chord) => this.#moveToNextMatch(chord === 'n' ? -1 : 1),
      },
      {
        keys: ['o'],
        label: isSelecting ? undefined : 'open',
        run: () => void ui.call(openLink, { paneId: this.state.paneId, ...this.#cursor }).catch(ui.showError),
      },
      { keys: ['/', '?'], label: 'search', run: () => void ui.call(searchHistory, {}).catch(ui.showError) },
      { keys: ['q', 'ctrl+c'], label: 'leave', run: () => this.#exitCopyMode() },
      {
        keys: ['escape'],
        run: () => (this.#anchor ? this.#toggleSelection(this.#anchor.isLinewise) : this.#exitCopyMode()),
      },
      { keys: Object.keys(PAGE_KEYS), run: (chord) => this.#scrollPages(PAGE_KEYS[chord] ?? 0) },
      ...MOTIONS.map(([keys, motion]) => ({
        keys,
        run: () => this.moveCursor(motion(viewport.emulator, this.#cursor)),
      })),
    ];
  }

  /** The cursor moves with the viewport. */
  scrollBy(rows: number): void {
    this.viewport.scrollBy(rows);
    this.moveCursor({ ...this.#cursor, row: this.#cursor.row + rows });
  }

  moveCursor(point: BufferPosition): void {
    this.#cursor = clampPosition(this.viewport.emulator, point);
    this.viewport.setHighlights({
      cursor: this.#cursor,
      selection: this.#getSelection(),
      matches: this.#matches,
    });
  }

  /** Also runs after a reflow, which renumbers the rows. */
  readonly #resetCursor = (): void => {
    const { viewport } = this;
    const { match: initialMatch } = this.state;
    const { cursor, size } = viewport.emulator;
    this.#anchor = undefined;
    this.#matches = initialMatch ? searchText(viewport.emulator, initialMatch.query) : [];
    const match = initialMatch && this.#matches.at(-1 - initialMatch.indexFromNewest);
    if (match) this.#centerOnPosition(match.from);
    else
      this.moveCursor(
        viewport.getBufferPosition(viewport.scrollOffset > 0 ? { col: 0, row: size.rows - 1 } : cursor),
      );
  };

  #scrollPages(pages: number): void {
    this.scrollBy(Math.round(pages * Math.max(1, this.viewport.emulator.size.rows - 1)));
  }

  #centerOnPosition(point: BufferPosition): void {
    const { viewport } = this;
    const { rows } = viewport.emulator.size;
    if (point.row < viewport.top || point.row >= viewport.top + rows)
      viewport.scrollBy(point.row - Math.floor(rows / 2) - viewport.top);
    this.moveCursor(point);
  }

  #moveToNextMatch(direction: 1 | -1): void {
    const matches = direction < 0 ? this.#matches.toReversed() : this.#matches;
    const next =
      matches.find(({ from }) => direction * comparePositions(from, this.#cursor) > 0) ?? matches[0];
    if (next) this.#centerOnPosition(next.from);
  }

  #toggleSelection(isLinewise: boolean): void {
    const anchor = this.#anchor;
    this.#anchor =
      anchor?.isLinewise === isLinewise
        ? undefined
        : { position: anchor?.position ?? this.#cursor, isLinewise };
    this.moveCursor(this.#cursor);
  }

  #getSelection(): BufferRange | undefined {
    if (!this.#anchor) return undefined;
    const { emulator } = this.viewport;
    const { from, to } = normalizeRange({ from: this.#anchor.position, to: this.#cursor });
    return this.#anchor.isLinewise
      ? { from: getLineRange(emulator, from).from, to: getLineRange(emulator, to).to }
      : { from, to };
  }

  /** Copies the selection, or else the cursor's line. Returns false if that is blank. */
  #copySelection(): boolean {
    const range = this.#getSelection() ?? getLineRange(this.viewport.emulator, this.#cursor);
    const isCopied = copyRange(this.ui, this.state.paneId, this.viewport, range);
    if (isCopied) this.#exitCopyMode();
    else showToast(this.ui.view, 'There is no text here to copy.');
    return isCopied;
  }

  #exitCopyMode(): void {
    this.ui.view.setState({ copyMode: undefined });
    this.viewport.followOutput();
  }
}
