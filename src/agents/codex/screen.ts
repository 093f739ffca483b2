import type { TerminalView } from '../../terminal/model/terminal-view';
import type { TypingProfile } from '../contract';

const PROMPT_MARKER = '›';
const MENU_OPTION = /^› \d+\. /;

/** Reads from the last `PROMPT_MARKER` to the cursor. A menu marks its selection with the same character. */
export function readInputBox(screen: TerminalView): string | undefined {
  const rows = screen.rows();
  const { row } = screen.cursor;
  const topRow = rows.findLastIndex(({ text }) => text.startsWith(PROMPT_MARKER));
  if (topRow < 0 || topRow > row || MENU_OPTION.test(rows[topRow]?.text ?? '')) return undefined;
  // The cursor may be on the first line of a multi-line draft.
  const lines = rows.slice(topRow, row + 2);
  if (lines.slice(1).some(({ text }) => /^ ?\S/.test(text))) return undefined;
  const text = lines.map(({ undimmed }) => undimmed.slice(PROMPT_MARKER.length)).join('\n');
  return text.trim() || (row > topRow ? '\n' : '');
}

/**
 * The open menu from its selected option down, joined into one line. A quoted menu does not match, because the
 * input box follows it.
 */
function readOpenMenu(screen: TerminalView): string {
  const lines = screen.rows().map(({ text }) => text);
  const selectedRow = lines.findLastIndex((line) => line.startsWith(PROMPT_MARKER));
  return MENU_OPTION.test(lines[selectedRow] ?? '')
    ? lines.slice(selectedRow).join(' ').replace(/\s+/g, ' ')
    : '';
}

/** "Implement this plan?" exists only in the TUI: neither the server nor the status reports it. */
export function isPlanDialogVisible(screen: TerminalView): boolean {
  return /^› (1\. Yes, implement|2\. Yes, clear|3\. No, stay in)/.test(readOpenMenu(screen));
}

export function isSubagentDialogVisible(screen: TerminalView): boolean {
  return / to open thread ?$/.test(readOpenMenu(screen));
}

export function createTypingProfile(screen: TerminalView): TypingProfile {
  return {
    readInputBox: () => readInputBox(screen),
    acceptsInputWhileWorking: false,
    enterDelayMs: 150,
    formatInput: ({ text }) => text,
  };
}
