import type { CellSource, PaneViewport } from './sources';

/** Room for the edge of an input box. */
const ROWS_BELOW_CURSOR = 1;

/** The rows down to just below the cursor. To make them fit, blank rows go first, and then the oldest. */
function selectVisibleRows({ emulator, top }: PaneViewport, count: number): number[] {
  const { cursor, size } = emulator;
  const end = Math.min(size.rows, Math.max(count, cursor.row + ROWS_BELOW_CURSOR + 1));
  const rows = Array.from({ length: end }, (_, row) => row);
  const isBlank = (row: number): boolean =>
    row !== cursor.row &&
    !emulator
      .getLine(top + row)
      ?.translateToString(true)
      .trim();
  const dropped = rows
    .filter(isBlank)
    .reverse()
    .slice(0, end - count);
  return rows.filter((row) => !dropped.includes(row)).slice(-count);
}

/** Crops a pane whose terminal is taller than its tile to `count` rows. */
export function createCroppedViewport(view: PaneViewport, count: number): CellSource {
  if (view.emulator.size.rows <= count) return view;
  let visibleRows: number[] | undefined;
  return {
    cursor: undefined,
    copyRow(row, target, targetCol, cols) {
      visibleRows ??= selectVisibleRows(view, count);
      view.copyRow(visibleRows[row] ?? row, target, targetCol, cols);
    },
    subscribe: (listener) =>
      view.subscribe(() => {
        visibleRows = undefined;
        listener(0, count - 1);
      }),
  };
}
