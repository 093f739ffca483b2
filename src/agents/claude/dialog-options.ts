import type { ScreenRow } from '../../terminal/model/terminal-view';

/** One entry of the numbered list in a Claude Code dialog. */
export type ClaudeDialogOption = { readonly number: number; readonly label: string };

const SELECTED_OPTION = /^ *❯ \d\. /;
/** An arrow takes the pointer's column when the list scrolls. */
const OPTION = /^( *[❯↑↓ ] )(\d)\. (.*)/;
const TRAILING_HINT = / (?:·|\(?shift\+tab|\(esc\)).*/;

/**
 * The visible options of the dialog at the bottom of the screen. An option's number is in the same column as the
 * selected option's, so a numbered line inside a wrapped label is part of that label.
 */
export function parseDialogOptions(rows: readonly ScreenRow[]): ClaudeDialogOption[] {
  const lines = rows.map(({ text }) => text);
  const selectedIndex = lines.findLastIndex((line) => SELECTED_OPTION.test(line));
  const numberColumn = OPTION.exec(lines[selectedIndex] ?? '')?.[1]?.length;
  if (numberColumn === undefined) return [];
  const isOption = (line: string): boolean => OPTION.exec(line)?.[1]?.length === numberColumn;
  const isOutsideList = (line: string): boolean => !isOption(line) && line.search(/\S/) <= numberColumn;

  const start = lines.slice(0, selectedIndex).findLastIndex(isOutsideList) + 1;
  const options: { number: number; label: string }[] = [];
  for (const line of lines.slice(start)) {
    if (isOutsideList(line)) break;
    const [, , number, label = ''] = (isOption(line) && OPTION.exec(line)) || [];
    const previous = options.at(-1);
    if (number) options.push({ number: Number(number), label });
    else if (previous) previous.label += ` ${line.trim()}`;
  }
  return options.map(({ number, label }) => ({ number, label: label.replace(TRAILING_HINT, '') }));
}
