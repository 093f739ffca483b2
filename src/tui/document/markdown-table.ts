import type { Tokens } from 'marked';
import { measureSpans } from '../text/spans';
import { GLYPHS } from '../theme/glyphs';
import { convertInlineTokens } from './markdown-inline';
import { wrapSpans } from './span-layout';
import type { DocumentSpan } from './text-document';

type Cell = readonly DocumentSpan[];
type SpanRow = DocumentSpan[];

/** A table whose columns would be wrapped narrower than this is shown as one record for each row. */
const MIN_COLUMN_WIDTH = 8;
/** A border and a space on each side. */
const CELL_OVERHEAD = 3;

function createBorder(text: string): DocumentSpan {
  return { text, role: 'border' };
}

/** The parser drops the cells beyond the header's count, so they are appended to the last one. */
function getBodyCells({ header, rows, raw }: Tokens.Table): Cell[][] {
  const sourceLines = raw.split('\n').slice(2);
  return rows.map((row, rowIndex) => {
    const sourceCells = (sourceLines[rowIndex] ?? '')
      .trim()
      .replace(/^\|/, '')
      .split(/(?<=(?<!\\)(?:\\\\)*)\|/);
    const excess = sourceCells.slice(header.length).join('|').replace(/\|$/, '').trim();
    const cells = row.map(({ tokens }) => convertInlineTokens(tokens));
    if (excess) cells.at(-1)?.push({ text: ` | ${excess}` });
    return cells;
  });
}

/** Narrow columns keep their natural width, and the others share the rest of `totalWidth` equally. */
function distributeWidth(naturalWidths: readonly number[], totalWidth: number): number[] {
  const widths = [...naturalWidths];
  const narrowestFirst = [...naturalWidths.entries()].sort(([, a], [, b]) => a - b);
  let remainingWidth = totalWidth;
  for (const [rank, [columnIndex, naturalWidth]] of narrowestFirst.entries()) {
    const width = Math.min(naturalWidth, Math.floor(remainingWidth / (widths.length - rank)));
    widths[columnIndex] = width;
    remainingWidth -= width;
  }
  return widths;
}

function alignCell(
  spans: Cell,
  width: number,
  alignment: Tokens.Table['align'][number] | undefined,
): SpanRow {
  const padding = Math.max(0, width - measureSpans(spans));
  const left = alignment === 'right' ? padding : alignment === 'center' ? padding >> 1 : 0;
  return [{ text: ' '.repeat(left + 1) }, ...spans, { text: ' '.repeat(padding - left + 1) }];
}

function layOutRecords(header: readonly Cell[], body: readonly Cell[][], width: number): SpanRow[] {
  const rule = [createBorder(GLYPHS.horizontal.repeat(Math.min(width, 40)))];
  return (body.length > 0 ? body : [[]])
    .flatMap((cells) => [
      rule,
      ...header.flatMap((name, index) =>
        wrapSpans([...name, { text: ': ' }, ...(cells[index] ?? [])], width, 'words'),
      ),
    ])
    .slice(1);
}

/** Draws `table` in at most `width` cells, wrapping the text of its cells. */
export function layOutTable(table: Tokens.Table, width: number): SpanRow[] {
  const header = table.header.map(({ tokens }) => convertInlineTokens(tokens, { bold: true }));
  const body = getBodyCells(table);
  const allRows = [header, ...body];
  const naturalWidths = header.map((_, index) =>
    Math.max(
      1,
      ...allRows.flatMap((cells) => wrapSpans(cells[index] ?? [], Infinity, 'cells').map(measureSpans)),
    ),
  );
  const widths = distributeWidth(naturalWidths, width - 1 - CELL_OVERHEAD * header.length);
  if (
    widths.some((columnWidth, index) => columnWidth < Math.min(MIN_COLUMN_WIDTH, naturalWidths[index] ?? 0))
  )
    return layOutRecords(header, body, width);

  const createRule = ([left, middle, right]: string): SpanRow => [
    createBorder(left + widths.map((each) => GLYPHS.horizontal.repeat(each + 2)).join(middle) + right),
  ];
  const vertical = createBorder(GLYPHS.vertical);
  const groups = allRows.map((cells) => {
    const wrapped = widths.map((columnWidth, index) => wrapSpans(cells[index] ?? [], columnWidth, 'words'));
    return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, lineIndex) => [
      vertical,
      ...widths.flatMap((columnWidth, index) => [
        ...alignCell(wrapped[index]?.[lineIndex] ?? [], columnWidth, table.align[index]),
        vertical,
      ]),
    ]);
  });
  // Rules between the body's rows are needed only to tell wrapped rows apart.
  const isWrapped = groups.slice(1).some(({ length }) => length > 1);
  return [
    createRule('┌┬┐'),
    ...groups.flatMap((rows, index) =>
      index === 1 || (index > 1 && isWrapped) ? [createRule('├┼┤'), ...rows] : rows,
    ),
    createRule('└┴┘'),
  ];
}
