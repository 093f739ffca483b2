import { CellRow } from '../../terminal/model/cell-row';
import type { Size } from '../../terminal/model/terminal-view';
import type { CellSource, CursorState } from './cell-source';
import { containsPoint, type Rect } from './geometry';

/** `top` is the first of the source's rows to show. */
export type Layer = { readonly rect: Rect; readonly source: CellSource; readonly top?: number };

/** Opaque layers from bottom to top, and the source whose cursor is shown. */
export type Scene = { readonly layers: readonly Layer[]; readonly cursor: CellSource | undefined };

/** Rows of the screen, from `first` through `last`. */
export type RowRange = { readonly first: number; readonly last: number };

/** A layer in the scene, and the `#clock` of its source's last change. */
type TrackedLayer = Layer & { changedAt: number };

/** The layers that intersect a row. If none overlap, each can be redrawn without the others. */
type RowLayers = { readonly layers: readonly TrackedLayer[]; readonly hasOverlap: boolean };

type ChangeListener = (source: CellSource, rowRange: RowRange) => void;

/** Stacks a scene's layers into rows of cells. A row is composed when it is asked for, if it has changed. */
export class Compositor {
  #layers: readonly TrackedLayer[] = [];
  #cursorOwner: CellSource | undefined;
  #size: Size = { cols: 0, rows: 0 };
  #rows: CellRow[] = [];
  /** For each row that has been composed since the scene or the size changed. */
  #rowLayers: (RowLayers | undefined)[] = [];
  #blankRow = new CellRow(0);
  /** For each row, the `#clock` of its last change, and of its last composing. */
  #changedAt: number[] = [];
  #composedAt: number[] = [];
  #clock = 0;
  #unsubscribes: (() => void)[] = [];
  readonly #onChange: ChangeListener;

  constructor(size: Size, onChange: ChangeListener) {
    this.#onChange = onChange;
    this.resize(size);
  }

  get size(): Size {
    return this.#size;
  }

  /** In screen coordinates. Undefined when it is clipped or covered. */
  get cursor(): CursorState | undefined {
    const [layers, source] = [this.#layers, this.#cursorOwner];
    const cursor = source?.cursor;
    if (!cursor) return undefined;
    for (const layer of layers) {
      if (layer.source !== source) continue;
      const { rect, top = 0 } = layer;
      const placed = { col: rect.col + cursor.col, row: rect.row + cursor.row - top, shape: cursor.shape };
      if (layers.findLast((candidate) => containsPoint(candidate.rect, placed)) === layer) return placed;
    }
    return undefined;
  }

  resize(size: Size): void {
    this.#size = size;
    this.#rows = Array.from({ length: size.rows }, () => new CellRow(size.cols));
    this.#blankRow = new CellRow(size.cols);
    this.#rowLayers = [];
    this.#changedAt = this.#rows.map(() => 0);
    this.#composedAt = this.#rows.map(() => 0);
    this.#markDirty(0, size.rows - 1);
  }

  setScene(scene: Scene): void {
    for (const unsubscribe of this.#unsubscribes) unsubscribe();
    this.#cursorOwner = scene.cursor;
    this.#rowLayers = [];
    this.#layers = scene.layers.map(({ rect, source, top }) => ({ rect, source, top, changedAt: 0 }));
    this.#unsubscribes = this.#layers.map((layer) =>
      layer.source.subscribe((from, to) => {
        const { rect, source, top = 0 } = layer;
        const first = rect.row + Math.max(0, from - top);
        const last = rect.row + Math.min(rect.rows - 1, to - top);
        this.#markDirty(first, last);
        layer.changedAt = this.#clock;
        this.#onChange(source, { first, last });
      }),
    );
    this.#markDirty(0, this.#size.rows - 1);
  }

  /** Differs from any earlier value once the row may have changed. */
  getRowVersion(row: number): number {
    return this.#changedAt[row] ?? 0;
  }

  getRow(row: number): CellRow | undefined {
    const cells = this.#rows[row];
    if (cells && this.#composedAt[row] !== this.#changedAt[row]) {
      this.#composeRow(row, cells);
      this.#composedAt[row] = this.getRowVersion(row);
    }
    return cells;
  }

  #markDirty(first: number, last: number): void {
    this.#clock++;
    for (let row = Math.max(0, first); row <= Math.min(last, this.#size.rows - 1); row++) {
      this.#changedAt[row] = this.#clock;
    }
  }

  #composeRow(row: number, cells: CellRow): void {
    const cachedLayers = this.#rowLayers[row];
    const since = cachedLayers && !cachedLayers.hasOverlap ? (this.#composedAt[row] as number) : -1;
    if (since < 0) cells.assign(this.#blankRow);
    this.#rowLayers[row] ??= findRowLayers(this.#layers, row);
    for (const { rect, source, top = 0, changedAt } of this.#rowLayers[row].layers) {
      if (changedAt <= since) continue;
      const end = Math.min(rect.col + rect.cols, cells.length);
      if (end <= Math.max(0, rect.col)) continue;
      // Writes left of column 0 fall outside the row's array, and are lost.
      source.copyRow(row - rect.row + top, cells, rect.col, end - rect.col);
      cutWideCell(cells, Math.max(0, rect.col));
      cutWideCell(cells, end);
    }
  }
}

function findRowLayers(all: readonly TrackedLayer[], row: number): RowLayers {
  const layers = all.filter(({ rect }) => row >= rect.row && row < rect.row + rect.rows);
  const spans = layers.map(({ rect }) => rect).sort((a, b) => a.col - b.col);
  return {
    layers,
    hasOverlap: spans.some(({ col, cols }, index) => col + cols > (spans[index + 1]?.col ?? Infinity)),
  };
}

/** Blanks the halves of wide cells that would reach across the edge before `col`. */
function cutWideCell(cells: CellRow, col: number): void {
  if (col > 0 && cells.getWidth(col - 1) === 2) cells.eraseCell(col - 1);
  if (col < cells.length && cells.getWidth(col) === 0) cells.eraseCell(col);
}
