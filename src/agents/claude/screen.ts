import type { ScreenRow, TerminalView } from '../../terminal/model/terminal-view';
import { PLAN_MODE } from '../shared/metadata-values';

/** In a narrow pane, the session's title can replace all but the rule's last dash. */
const HORIZONTAL_RULE = /^─.*─$|^ \S.* ─$/;
const TITLED_RULE = / ─$/;
const SCROLL_INDICATOR = /↑ \d+ more/;
const ADDRESSED_RULE = / @\S+ ─+$/;
const PROMPT_MARKER = '❯';
const TEXT_COLUMN = 2;

const MODE_LABELS: Readonly<Record<string, string>> = {
  plan: PLAN_MODE,
  acceptEdits: 'accept edits',
  auto: 'auto mode',
  dontAsk: "don't ask",
  bypassPermissions: 'bypass permissions',
};

const MODE_BY_LABEL = new Map(
  Object.entries({ ...MODE_LABELS, default: 'manual mode' }).map(([mode, label]) => [label, mode]),
);

/** The cursor is drawn over the placeholder's first character, which is then not dim. */
function isPlaceholder({ text, undimmed }: ScreenRow, cursorColumn: number): boolean {
  return (
    cursorColumn === TEXT_COLUMN &&
    undimmed.trimEnd().length <= TEXT_COLUMN + 1 &&
    text.length > TEXT_COLUMN + 1
  );
}

/**
 * The input box is a horizontal rule with the prompt marker below it, and contains the cursor. In a short pane it
 * scrolls and has no lower rule. Returns undefined while it addresses a subagent or teammate.
 */
export function readInputBox(rows: readonly ScreenRow[], cursor: TerminalView['cursor']): string | undefined {
  const topIndex = rows.slice(0, cursor.row).findLastIndex(({ text }) => HORIZONTAL_RULE.test(text));
  const [rule, firstRow, ...rowsBelow] = topIndex < 0 ? [] : rows.slice(topIndex);
  if (!rule || !firstRow || ADDRESSED_RULE.test(rule.text)) return undefined;
  const isScrolled =
    SCROLL_INDICATOR.test(rule.text) || (TITLED_RULE.test(rule.text) && /^ {2}\S/.test(firstRow.text));
  if (!isScrolled && !firstRow.text.startsWith(PROMPT_MARKER)) return undefined;
  const bottomIndex = rowsBelow.findIndex(({ text }) => HORIZONTAL_RULE.test(text));
  const continuationRows = rowsBelow.slice(0, bottomIndex < 0 ? undefined : bottomIndex);
  const hasPlaceholder = isPlaceholder(firstRow, cursor.col);
  if (hasPlaceholder && firstRow.text.startsWith('Message @', TEXT_COLUMN)) return undefined;
  const lines = (hasPlaceholder ? continuationRows : [firstRow, ...continuationRows]).map(({ undimmed }) =>
    undimmed.slice(TEXT_COLUMN),
  );
  return lines.join('\n').trim() || (isScrolled ? '\n' : '');
}

/** Returns undefined for manual mode, which needs no label. */
export function getModeLabel(mode: string | undefined): string | undefined {
  return MODE_LABELS[mode ?? ''];
}

/** Reads the permission mode from the footer, since Shift+Tab fires no hook. */
export function readPermissionMode(rows: readonly ScreenRow[]): string | undefined {
  const footer = rows.slice(rows.findLastIndex(({ text }) => HORIZONTAL_RULE.test(text)) + 1);
  // The label's symbol differs between versions.
  const labels = footer.map(({ text }) => /^\s*\p{S}+ (.+?) on\b/u.exec(text)?.[1]);
  return labels.map((label) => MODE_BY_LABEL.get(label ?? '')).findLast(Boolean);
}
