import type { TextSpan } from '../text/spans';

/** Source code that is highlighted as one unit. `language` is a name, an alias or a file extension. */
export type CodeSnippet = { readonly text: string; readonly language: string };

export type BackgroundTint = 'added' | 'removed' | 'addedWord' | 'removedWord' | 'match' | 'selection';

export type DocumentSpan = TextSpan & {
  readonly italic?: boolean;
  readonly underline?: boolean;
  readonly tint?: BackgroundTint;
  /** Where `text` starts in its snippet, if it is source code. */
  readonly code?: { readonly snippet: CodeSnippet; readonly offset: number };
};

/** One screen row of sanitized text. `tint` fills its whole width. */
export type DocumentRow = { readonly spans: readonly DocumentSpan[]; readonly tint?: BackgroundTint };

export type Landmark = 'file' | 'hunk';

/** A long text as blocks that are laid out on demand, so that showing it costs only its visible rows. */
export type TextDocument = {
  readonly blockCount: number;
  /** Returns at least one row. */
  getRows(blockIndex: number): readonly DocumentRow[];
  /** Estimates the rows from the block `startIndex` to the end, without laying any out. */
  estimateRowsFrom(startIndex: number): number;
  /** Returns the text that a search looks in. */
  getText(blockIndex: number): string;
  getLandmark?(blockIndex: number): Landmark | undefined;
};

/** Several screens of one-line blocks. */
const MAX_CACHED_BLOCKS = 500;

type DocumentSource = Omit<TextDocument, 'estimateRowsFrom'> & {
  estimateRowCount(blockIndex: number): number;
};

/** Adds a bounded cache of laid-out blocks to `source`, and sums its estimates once. */
export function createLazyDocument({ estimateRowCount, ...source }: DocumentSource): TextDocument {
  const cache = new Map<number, readonly DocumentRow[]>();
  const suffixSums = new Uint32Array(source.blockCount + 1);
  for (let index = source.blockCount - 1; index >= 0; index--)
    suffixSums[index] = estimateRowCount(index) + (suffixSums[index + 1] ?? 0);
  return {
    ...source,
    getRows(blockIndex) {
      if (cache.size > MAX_CACHED_BLOCKS) cache.clear();
      return cache.getOrInsertComputed(blockIndex, source.getRows);
    },
    estimateRowsFrom: (startIndex) => suffixSums[startIndex] ?? 0,
  };
}

export function getRowText({ spans }: DocumentRow): string {
  return spans.map(({ text }) => text).join('');
}

export function createRowsDocument(rows: readonly DocumentRow[]): TextDocument {
  return {
    blockCount: rows.length > 0 ? 1 : 0,
    getRows: () => rows,
    estimateRowsFrom: (startIndex) => (startIndex === 0 ? rows.length : 0),
    getText: () => rows.map(getRowText).join('\n'),
  };
}

export const BLANK_ROW: DocumentRow = { spans: [] };

/** Concatenates `documents`, with a blank row between those that have content. */
export function joinDocuments(documents: readonly TextDocument[]): TextDocument {
  const separator = createRowsDocument([BLANK_ROW]);
  const parts = documents
    .flatMap((document) => (document.blockCount > 0 ? [separator, document] : []))
    .slice(1);
  function delegate<Result>(read: (part: TextDocument, index: number) => Result) {
    return (blockIndex: number): Result => {
      let index = blockIndex;
      for (const part of parts) {
        if (index < part.blockCount) return read(part, index);
        index -= part.blockCount;
      }
      throw new RangeError(`blockIndex ${blockIndex} is beyond the document's last block.`);
    };
  }
  return {
    blockCount: parts.reduce((sum, { blockCount }) => sum + blockCount, 0),
    getRows: delegate((part, index) => part.getRows(index)),
    estimateRowsFrom(startIndex) {
      let [index, rowCount] = [startIndex, 0];
      for (const part of parts) {
        rowCount += part.estimateRowsFrom(Math.max(0, index));
        index -= part.blockCount;
      }
      return rowCount;
    },
    getText: delegate((part, index) => part.getText(index)),
    getLandmark: delegate((part, index) => part.getLandmark?.(index)),
  };
}
