import { parsePatch, type StructuredPatch } from 'diff';
import { MAX_BLOCK_LENGTH } from './plain-document';
import { splitByLength } from './span-layout';

export type DiffLine = {
  readonly kind: 'added' | 'removed' | 'context' | 'hunk' | 'file' | 'note';
  readonly text: string;
  /** In the new file or, for a removed line, in the old one. */
  readonly number?: number;
  /** The file that the line belongs to, if the diff names it. */
  readonly path?: string;
};

const KIND_BY_SIGN: Readonly<Record<string, DiffLine['kind']>> = {
  '+': 'added',
  '-': 'removed',
  ' ': 'context',
  '': 'context',
};
const METADATA = /^(?:$|@@ |Index: |={10,}$|diff --git |index \w+\.\.|--- |\+\+\+ )/;

function formatFileHeader({ oldFileName, newFileName }: StructuredPatch): string | undefined {
  const names = new Set([oldFileName, newFileName].filter((name) => name && name !== '/dev/null'));
  return names.size > 0 ? [...names].join(' → ') : undefined;
}

function countContentLines(lines: readonly string[]): number {
  return lines.reduce((count, line) => count + Number(!METADATA.test(line)), 0);
}

/** Undefined unless the patch accounts for every line of content, since the parser skips what it does not know. */
function parseNumberedLines(diff: string, sourceLines: readonly string[]): DiffLine[] | undefined {
  const hunkHeaders = sourceLines.filter((line) => line.startsWith('@@ '));
  const lines: DiffLine[] = [];
  let [hunkCount, contentCount] = [0, 0];
  for (const file of parsePatch(diff)) {
    const path = formatFileHeader(file);
    if (path) lines.push({ kind: 'file', text: path });
    for (const hunk of file.hunks) {
      let [oldNumber, newNumber] = [hunk.oldStart, hunk.newStart];
      contentCount += countContentLines(hunk.lines);
      lines.push({ kind: 'hunk', text: hunkHeaders[hunkCount++] ?? '@@' });
      for (const line of hunk.lines) {
        const kind = KIND_BY_SIGN[line.charAt(0)];
        if (!kind) lines.push({ kind: 'note', text: line });
        else
          lines.push({ kind, text: line.slice(1), number: kind === 'removed' ? oldNumber : newNumber, path });
        if (kind && kind !== 'added') oldNumber++;
        if (kind && kind !== 'removed') newNumber++;
      }
    }
  }
  return hunkCount === hunkHeaders.length && contentCount === countContentLines(sourceLines)
    ? lines
    : undefined;
}

function classifyLine(line: string): DiffLine {
  const kind = KIND_BY_SIGN[line.charAt(0)];
  return kind ? { kind, text: line.slice(1) } : { kind: line.startsWith('@@') ? 'hunk' : 'note', text: line };
}

/** Parses a unified diff. A text that is no valid patch keeps every line, classified by its sign and unnumbered. */
export function parseDiff(source: string): DiffLine[] {
  const diff = source.replace(/\r(?=\n|$)/g, '').replace(/\n$/, '');
  const sourceLines = diff.split('\n');
  let lines: DiffLine[] | undefined;
  try {
    lines = parseNumberedLines(diff, sourceLines);
  } catch {
    // A hunk's line counts are wrong.
  }
  lines ??= sourceLines.map(classifyLine);
  if (lines.every(({ text }) => text.length <= MAX_BLOCK_LENGTH)) return lines;
  return lines.flatMap((line) =>
    splitByLength(line.text, MAX_BLOCK_LENGTH).map((text) => ({ ...line, text })),
  );
}
