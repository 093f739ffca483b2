import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Emulator } from '../../../../src/terminal/emulator';
import { CellRow } from '../../../../src/terminal/model/cell-row';
import { Compositor, type Layer } from '../../../../src/tui/renderer/compositor';
import { FrameEncoder } from '../../../../src/tui/renderer/frame-encoder';
import { containsPoint, type Rect } from '../../../../src/tui/renderer/geometry';
import { PaneViewport } from '../../../../src/tui/renderer/sources';
import { TERMINAL_SETUP } from '../../../../src/tui/renderer/terminal-modes';
import { describeCell, describeCells, getRowCells, outputArbitrary } from '../../terminal/arbitraries';

const integerBetween = (min: number, max: number) => fc.integer({ min, max });
const pane = integerBetween(0, 2);
const size = fc.record({ cols: integerBetween(2, 30), rows: integerBetween(1, 8) });
const rect = fc.record({
  col: integerBetween(-2, 20),
  row: integerBetween(-1, 5),
  cols: integerBetween(0, 24),
  rows: integerBetween(0, 6),
});
const writeArbitrary = fc.record({ kind: fc.constant('write' as const), pane, output: outputArbitrary });
const stepArbitrary = fc.oneof(
  { arbitrary: writeArbitrary, weight: 6 },
  fc.record({ kind: fc.constant('move' as const), pane, rect }),
  fc.record({ kind: fc.constant('scroll' as const), pane, rows: integerBetween(-3, 3) }),
  fc.record({ kind: fc.constant('resize' as const), size }),
);

type PaneLayer = Layer & { source: PaneViewport };

/** The cell of the topmost layer at `col` and `row`. Half a wide character, or a combining mark without a base, is blank. */
function getExpectedCell(layers: readonly PaneLayer[], screen: Rect, col: number, row: number): string {
  const findTopLayer = (screenCol: number) =>
    containsPoint(screen, { col: screenCol, row })
      ? layers.findLast((layer) => containsPoint(layer.rect, { col: screenCol, row }))
      : undefined;
  const owner = findTopLayer(col);
  if (!owner) return describeCell(new CellRow(1), 0);
  const cells = getRowCells(owner.source.emulator, owner.source.top + row - owner.rect.row, 40);
  const paneCol = col - owner.rect.col;
  const isOrphanMark = (left: number) => /^[\p{M}\p{Cf}]/u.test(cells.getCharacter(left));
  const startsWideCharacter = (left: number) =>
    cells.getWidth(left) === 2 &&
    !isOrphanMark(left) &&
    cells.getContent(left + 1) === 0 &&
    [0, 1].every((half) => findTopLayer(owner.rect.col + left + half) === owner);
  if (startsWideCharacter(paneCol - 1)) return '';
  return describeCell(
    cells,
    paneCol,
    (cells.getWidth(paneCol) === 1 && !isOrphanMark(paneCol)) || startsWideCharacter(paneCol)
      ? cells.getCharacter(paneCol)
      : ' ',
  );
}

test("the outer screen always equals the panes' cells, through resizes and overlays", async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.array(stepArbitrary, { maxLength: 3 }), { maxLength: 25, size: 'max' }),
      (frames) => {
        const viewports = [0, 1, 2].map(() => new PaneViewport(new Emulator({ cols: 12, rows: 4 })));
        let layers = viewports.map((source, index) => ({
          source,
          rect: { col: 7 * index, row: index, cols: 12, rows: 4 },
        }));
        const compositor = new Compositor({ cols: 26, rows: 6 }, () => {});
        const outer = new Emulator(compositor.size, { scrollback: 0 });
        let encoder = new FrameEncoder(compositor.size, 'true');
        outer.write(TERMINAL_SETUP);
        compositor.setScene({ layers, cursor: viewports[0] });
        for (const steps of frames) {
          for (const step of steps) {
            if (step.kind === 'resize') {
              compositor.resize(step.size);
              outer.resize(step.size);
              encoder = new FrameEncoder(step.size, 'true');
              continue;
            }
            const source = viewports[step.pane] as PaneViewport;
            if (step.kind === 'write') source.emulator.write(step.output);
            else if (step.kind === 'scroll') source.scrollBy(step.rows);
            else {
              source.emulator.resize(step.rect);
              layers = [...layers.filter((layer) => layer.source !== source), { source, rect: step.rect }];
              compositor.setScene({ layers, cursor: source });
            }
          }
          outer.write(encoder.encodeFrame(compositor));
          const actualCells = describeCells(outer);
          const screen = { col: 0, row: 0, ...compositor.size };
          expect(actualCells).toEqual(
            actualCells.map((cells, row) => cells.map((_, col) => getExpectedCell(layers, screen, col, row))),
          );
          expect(encoder.encodeFrame(compositor)).toBe('');
        }
      },
    ),
    { seed: 8, numRuns: 150 },
  );
});
