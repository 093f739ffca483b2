import type { RowRange } from './compositor';

const FRAME_MS = 16;
const FLOOD_FRAME_MS = 33;
/** A frame this large has rewritten a pane or more. */
const FLOOD_BYTES = 2000;

/** Decides when to paint. It holds a timer only while a paint is pending. */
export class FrameScheduler {
  readonly #paint: (rowRange?: RowRange) => number;
  #pendingPaint: 'nothing' | 'soon' | 'now' = 'nothing';
  #timer: NodeJS.Timeout | undefined;
  #nextFrameTime = 0;
  #isFlooding = false;
  /** The rows to paint immediately. */
  #urgentRows: RowRange | undefined;

  /** `paint` returns the size of the change. */
  constructor(paint: (rowRange?: RowRange) => number) {
    this.#paint = paint;
  }

  /** Paints with the next frame. */
  scheduleFrame(): void {
    if (this.#pendingPaint !== 'nothing') return;
    this.#pendingPaint = 'soon';
    const delayMs = this.#nextFrameTime - performance.now();
    if (delayMs > 0) this.#timer = setTimeout(this.#runPendingPaint, Math.ceil(delayMs));
    else setImmediate(this.#runPendingPaint);
  }

  /** Paints on the next tick. During a flood only `rowRange` is painted, and the other rows wait for their frame. */
  scheduleImmediatePaint(rowRange: RowRange): void {
    const { first, last } = this.#urgentRows ?? rowRange;
    this.#urgentRows = { first: Math.min(first, rowRange.first), last: Math.max(last, rowRange.last) };
    if (this.#pendingPaint === 'now') return;
    this.#pendingPaint = 'now';
    process.nextTick(this.#runPendingPaint);
  }

  /** Makes the next paint cover every row, since a partial paint would mix two scenes. */
  requestFullPaint(): void {
    this.#isFlooding = false;
  }

  readonly #runPendingPaint = (): void => {
    if (this.#pendingPaint === 'nothing') return;
    this.#pendingPaint = 'nothing';
    clearTimeout(this.#timer);
    const startTime = performance.now();
    const urgentRows = this.#urgentRows;
    this.#urgentRows = undefined;
    if (urgentRows && this.#isFlooding && startTime < this.#nextFrameTime) {
      this.#paint(urgentRows);
      this.scheduleFrame();
      return;
    }
    this.#isFlooding = this.#paint() > FLOOD_BYTES;
    this.#nextFrameTime = startTime + (this.#isFlooding ? FLOOD_FRAME_MS : FRAME_MS);
  };
}
