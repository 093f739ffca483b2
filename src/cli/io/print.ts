import { formatSingleLine } from '../../lib/text/escape-characters';

export type PrintOptions = { readonly json?: boolean };

export type TableColumns<Row> = Readonly<Record<string, (row: Row) => string | number | null>>;

export function printJson(value: unknown): void {
  // `JSON.stringify` does not escape DEL or the C1 controls, which a terminal would interpret.
  const escapeControl = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  console.log(JSON.stringify(value).replace(/[\x7f-\x9f]/g, escapeControl));
}

/** Prints `rows` as JSON, or as a table with one line for each. `emptyMessage` replaces an empty table. */
export function printRows<Row>(
  rows: readonly Row[],
  { json }: PrintOptions,
  columns: TableColumns<Row>,
  emptyMessage: string,
): void {
  if (json) {
    printJson(rows);
    return;
  }
  const cells = rows.map((row) =>
    Object.values(columns).map((cell) =>
      formatSingleLine(String(cell(row) ?? '-'), Number.POSITIVE_INFINITY),
    ),
  );
  const table = [Object.keys(columns), ...cells];
  const widths = Object.keys(columns).map((_, column) =>
    table.reduce((widest, line) => Math.max(widest, line[column]?.length ?? 0), 0),
  );
  const lines = table.map((line) =>
    line
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
  console.log(rows.length === 0 ? emptyMessage : lines.join('\n'));
}
