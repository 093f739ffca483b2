import { getRowText, type Landmark, type TextDocument } from './text-document';

/** A row of a document. Unlike a row number, it is known without laying out the blocks before it. */
export type DocumentPosition = { readonly blockIndex: number; readonly rowIndex: number };

export type SearchDirection = 1 | -1;

export const DOCUMENT_START: DocumentPosition = { blockIndex: 0, rowIndex: 0 };

/** Up to this many rows below the viewport are counted exactly. The rest are estimated. */
const EXACT_ROW_COUNT = 30;

/** Moves `position` by `rowDelta`, which may be infinite, and clamps it to `document`. */
export function movePosition(
  document: TextDocument,
  position: DocumentPosition,
  rowDelta: number,
): DocumentPosition {
  const lastIndex = document.blockCount - 1;
  if (lastIndex < 0 || rowDelta === -Infinity) return DOCUMENT_START;
  const getRowCount = (index: number): number => document.getRows(index).length;
  let blockIndex = rowDelta === Infinity ? lastIndex : Math.min(position.blockIndex, lastIndex);
  let rowIndex = Math.min(position.rowIndex, getRowCount(blockIndex) - 1) + rowDelta;
  while (rowIndex < 0 && blockIndex > 0) rowIndex += getRowCount(--blockIndex);
  while (rowIndex >= getRowCount(blockIndex) && blockIndex < lastIndex) rowIndex -= getRowCount(blockIndex++);
  return { blockIndex, rowIndex: Math.max(0, Math.min(rowIndex, getRowCount(blockIndex) - 1)) };
}

/** Returns at most `maxCount` consecutive positions from `start`. */
export function listPositions(
  document: TextDocument,
  start: DocumentPosition,
  maxCount: number,
): DocumentPosition[] {
  const positions: DocumentPosition[] = [];
  let { blockIndex, rowIndex } = start;
  for (; blockIndex < document.blockCount && positions.length < maxCount; blockIndex++, rowIndex = 0) {
    const rowCount = document.getRows(blockIndex).length;
    for (; rowIndex < rowCount && positions.length < maxCount; rowIndex++)
      positions.push({ blockIndex, rowIndex });
  }
  return positions;
}

export function countRowsBelow(document: TextDocument, { blockIndex, rowIndex }: DocumentPosition): number {
  let rowCount = document.getRows(blockIndex).length - rowIndex - 1;
  let index = blockIndex + 1;
  while (index < document.blockCount && rowCount < EXACT_ROW_COUNT)
    rowCount += document.getRows(index++).length;
  return rowCount + document.estimateRowsFrom(index);
}

/** Returns the nearest block after or before `position` that is a `landmark`. */
export function findLandmark(
  document: TextDocument,
  position: DocumentPosition,
  landmark: Landmark,
  direction: SearchDirection,
): DocumentPosition | undefined {
  for (
    let index = position.blockIndex + direction;
    index >= 0 && index < document.blockCount;
    index += direction
  )
    if (document.getLandmark?.(index) === landmark) return { blockIndex: index, rowIndex: 0 };
  return undefined;
}

/** Matches `query` literally, and ignores case unless it has a capital letter. */
export function createSearchPattern(query: string): RegExp {
  return new RegExp(RegExp.escape(query), query === query.toLowerCase() ? 'gi' : 'g');
}

/** Returns the nearest row after or before `position` that contains `query`, wrapping around at the ends. */
export function findMatch(
  document: TextDocument,
  position: DocumentPosition,
  query: string,
  direction: SearchDirection,
): DocumentPosition | undefined {
  const pattern = createSearchPattern(query);
  const { blockCount } = document;
  for (let step = 0; blockCount > 0 && step <= blockCount; step++) {
    const blockIndex = (position.blockIndex + step * direction + blockCount) % blockCount;
    if (document.getText(blockIndex).search(pattern) < 0) continue;
    const matchingRows = document
      .getRows(blockIndex)
      .flatMap((row, rowIndex) => (getRowText(row).search(pattern) >= 0 ? rowIndex : []));
    // A match that wraps is in no single row.
    const candidates = (matchingRows.length > 0 ? matchingRows : [0]).filter(
      (rowIndex) => step > 0 || (rowIndex - position.rowIndex) * direction > 0,
    );
    const rowIndex = candidates.at(direction > 0 ? 0 : -1);
    if (rowIndex !== undefined) return { blockIndex, rowIndex };
  }
  return undefined;
}
