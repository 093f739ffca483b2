import { formatSingleLine } from '../../lib/text/escape-characters';

type CsvCell = string | number | boolean | null;

function formatCell(cell: CsvCell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  // A spreadsheet would evaluate a cell that starts like a formula.
  const text = formatSingleLine(cell, cell.length).replace(/^(?=[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Prints a header line of `fields`, then those fields of each row. Null becomes an empty cell. */
export function printCsv<Field extends string>(
  rows: readonly Readonly<Record<Field, CsvCell | readonly string[]>>[],
  fields: readonly Field[],
): void {
  const cells = rows.map((row) => fields.map((name) => formatCell(flattenCell(row[name]))));
  console.log([fields, ...cells].map((line) => line.join(',')).join('\n'));
}

function flattenCell(cell: CsvCell | readonly string[]): CsvCell {
  return typeof cell === 'object' && cell !== null ? cell.join(' ') : cell;
}
