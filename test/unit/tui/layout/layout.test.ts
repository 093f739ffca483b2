import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  AUTO_LAYOUT,
  arrangeTiles,
  dragBorder,
  findAdjacentPane,
  findBorder,
  getNextLayout,
  type Layout,
  resizeTile,
  splitTile,
  swapTiles,
  type TilingInput,
} from '../../../../src/tui/layout';

function createTilingInput(
  cols: number,
  rows: number,
  paneCount: number,
  overrides: Partial<TilingInput> = {},
): TilingInput {
  const panes = Array.from({ length: paneCount }, (_, index) => `${index + 1}`);
  return {
    area: { col: 0, row: 0, cols, rows },
    panes,
    focus: '1',
    zoomed: false,
    layout: AUTO_LAYOUT,
    ...overrides,
  };
}

function describeTiles(input: TilingInput, layout = input.layout): string[] {
  return arrangeTiles({ ...input, layout }).tiles.map(
    ({ id, rect }) => `${id} ${rect.cols}x${rect.rows}+${rect.col}+${rect.row}`,
  );
}

test('a large screen gets a grid', () => {
  expect(describeTiles(createTilingInput(200, 49, 3))).toEqual([
    '1 100x49+0+0',
    '2 100x25+100+0',
    '3 100x24+100+25',
  ]);
  expect(describeTiles(createTilingInput(200, 49, 4))).toEqual([
    '1 100x25+0+0',
    '2 100x25+100+0',
    '3 100x24+0+25',
    '4 100x24+100+25',
  ]);
  expect(describeTiles(createTilingInput(200, 49, 9)).at(-1)).toBe('9 67x16+133+33');
});

test('where grid tiles would be too small, the focused pane gets the main tile', () => {
  expect(describeTiles(createTilingInput(80, 23, 3, { focus: '2' }))).toEqual([
    '2 48x23+0+0',
    '1 32x12+48+0',
    '3 32x11+48+12',
  ]);
  expect(describeTiles(createTilingInput(160, 42, 6, { focus: '4' }))[0]).toBe('4 96x42+0+0');
});

test('a zoom follows the focus', () => {
  expect(describeTiles(createTilingInput(80, 23, 3, { focus: '3', zoomed: true }))).toEqual(['3 80x23+0+0']);
});

test('32 panes at 80x24 are all in view', () => {
  const { tiles: tiled, list } = arrangeTiles(createTilingInput(80, 23, 32, { focus: '20' }));
  expect(tiled[0]).toMatchObject({ id: '20', rect: { rows: 13 } });
  expect(list).toMatchObject({ columns: 3, rect: { rows: 10 }, ids: { length: 30 } });
});

test('the layout presets cycle', () => {
  let layout = AUTO_LAYOUT;
  const presets = Array.from({ length: 5 }, () => {
    layout = getNextLayout(layout);
    return layout.preset;
  });
  expect(presets).toEqual(['grid', 'main', 'columns', 'rows', 'auto']);
});

test('a split halves the focused tile, and closing the pane restores its size', () => {
  const threePanes = createTilingInput(200, 48, 3, { focus: '2' });
  const layout = splitTile(threePanes, '3', 'right');
  expect(describeTiles(threePanes, layout)).toEqual(['1 100x48+0+0', '2 50x48+100+0', '3 50x48+150+0']);
  expect(describeTiles(createTilingInput(200, 48, 2), layout)).toEqual(['1 100x48+0+0', '2 100x48+100+0']);
});

test('splits made in a large window are ignored in a small one, and apply again when it grows', () => {
  const layout = splitTile(createTilingInput(200, 49, 6, { focus: '5' }), '6', 'down');
  const largeTiles = describeTiles(createTilingInput(200, 49, 6), layout);
  expect(largeTiles).toHaveLength(6);
  expect(describeTiles(createTilingInput(80, 23, 6), layout)).toEqual(
    describeTiles(createTilingInput(80, 23, 6), AUTO_LAYOUT),
  );
  expect(describeTiles(createTilingInput(80, 23, 6), layout)[0]).toMatch(/^1 48x/);
  expect(describeTiles(createTilingInput(120, 40, 6), layout)[0]).toMatch(/^1 40x/);
});

test('keys and the mouse move a border, but never close a tile', () => {
  const twoPanes = createTilingInput(200, 48, 2);
  expect(describeTiles(twoPanes, resizeTile(twoPanes, 'right'))).toEqual(['1 104x48+0+0', '2 96x48+104+0']);
  expect(findBorder(twoPanes, { col: 50, row: 5 })).toBeUndefined();
  const border = findBorder(twoPanes, { col: 99, row: 5 }) ?? expect.unreachable();
  expect(describeTiles(twoPanes, dragBorder(twoPanes, border, { col: 59, row: 9 }))[0]).toBe('1 60x48+0+0');
  expect(describeTiles(twoPanes, dragBorder(twoPanes, border, { col: -5, row: 9 }))[0]).toBe('1 12x48+0+0');
});

test('a resized main tile still follows the focus', () => {
  const threePanes = createTilingInput(80, 23, 3);
  expect(describeTiles({ ...threePanes, focus: '3' }, resizeTile(threePanes, 'right'))[0]).toBe(
    '3 52x23+0+0',
  );
});

test('panes swap positions, and adjacency follows', () => {
  const fourPanes = createTilingInput(200, 48, 4);
  const swapped = arrangeTiles({ ...fourPanes, layout: swapTiles(fourPanes, '1', '4') }).tiles;
  const adjacentIds = (['left', 'right', 'up', 'down'] as const).map((direction) =>
    findAdjacentPane(swapped, '1', direction),
  );
  expect(adjacentIds).toEqual(['3', undefined, '2', undefined]);
});

test('at any size and after any edits, each pane is shown once and the area is covered exactly', async () => {
  const edits: ((input: TilingInput) => Layout)[] = [
    (input) => getNextLayout(input.layout),
    (input) => splitTile(input, input.panes.at(-1) ?? '', 'down'),
    (input) => splitTile(input, input.panes.at(-1) ?? '', 'right'),
    (input) => swapTiles(input, '1', input.focus),
    ...(['left', 'right', 'up', 'down'] as const).map(
      (direction) => (input: TilingInput) => resizeTile(input, direction),
    ),
  ];
  const integerBetween = (min: number, max: number) => fc.integer({ min, max });
  const step = fc.tuple(
    integerBetween(1, 220),
    integerBetween(1, 60),
    integerBetween(1, 32),
    fc.nat(),
    fc.constantFrom(...edits),
  );
  await fc.assert(
    fc.property(fc.array(step), (steps) => {
      let layout = AUTO_LAYOUT;
      for (const [cols, rows, paneCount, focus, edit] of steps) {
        const input = createTilingInput(cols, rows, paneCount, {
          focus: `${(focus % paneCount) + 1}`,
          layout,
        });
        layout = JSON.parse(JSON.stringify(edit(input)));
        const { tiles: tiled, list } = arrangeTiles({ ...input, layout });
        const ids = tiled.map(({ id }) => id);
        expect(ids).toContain(input.focus);
        expect([...ids, ...(list?.ids ?? [])].sort()).toEqual(input.panes.toSorted());
        if (list && rows > 1) expect(list.columns * list.rect.rows).toBeGreaterThanOrEqual(list.ids.length);
        const covered = new Uint8Array(cols * rows);
        let area = 0;
        for (const { rect } of list ? [...tiled, list] : tiled) {
          area += rect.cols * rect.rows;
          for (let row = rect.row; row < rect.row + rect.rows; row++)
            covered.fill(1, row * cols + rect.col, row * cols + rect.col + rect.cols);
        }
        expect([area, covered.includes(0)]).toEqual([cols * rows, false]);
      }
    }),
    { seed: 9, numRuns: 300 },
  );
});
