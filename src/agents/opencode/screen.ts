import type { TerminalView } from '../../terminal/model/terminal-view';
import type { AgentHost, ReportedState } from '../contract';

const BOX_BOTTOM = /^( *)╹(▀+)/;
const PLACEHOLDER = /^Ask anything(…|\.\.\.)/;
const DIALOG = /^ *┃.*(△ (Permission required|Always allow|Reject permission)|esc dismiss)/;
const INTERRUPT_HINT = /\besc (again to )?interrupt|\[retrying|[■⬝]{8}/;

/**
 * The input box is the block of rows with a left border, above `BOX_BOTTOM`: a blank row, the text, a blank row,
 * and the agent and model names.
 */
export function readInputBox(screen: TerminalView): string | undefined {
  const rows = screen.rows().map(({ text }) => text);
  const bottomRow = rows.findLastIndex((row) => BOX_BOTTOM.test(row));
  const [, margin = '', edge = ''] = BOX_BOTTOM.exec(rows[bottomRow] ?? '') ?? [];
  const topRow = rows.findLastIndex((row, index) => index < bottomRow && !row.startsWith(`${margin}┃`)) + 1;
  const { row, col } = screen.cursor;
  // An open menu moves the cursor and the keyboard focus out of the box.
  if (row <= topRow || row >= bottomRow - 2) return undefined;
  const leftColumn = margin.length + 1;
  const lines = rows
    .slice(topRow, bottomRow)
    .map((text) => text.slice(leftColumn, leftColumn + edge.length).trim());
  const lastBlankIndex = lines.lastIndexOf('');
  // In shell mode, Enter would run the text.
  if (lastBlankIndex < 2 || /^Shell\b/.test(lines[lastBlankIndex + 1] ?? '')) return undefined;
  const text = lines.slice(1, lastBlankIndex).join('\n');
  const isAtStart = row === topRow + 1 && col === leftColumn + 2;
  if (isAtStart && PLACEHOLDER.test(text)) return '';
  return text || (isAtStart ? '' : ' ');
}

/** Returns undefined while the screen is blank between two views. */
export function readScreenState(screen: TerminalView): ReportedState | undefined {
  const rows = screen.rows().map(({ text }) => text);
  const bottomRow = rows.findLastIndex((row) => BOX_BOTTOM.test(row));
  if (bottomRow < 0) return rows.some((row) => DIALOG.test(row)) ? 'blocked' : undefined;
  return rows.slice(bottomRow + 1).some((row) => INTERRUPT_HINT.test(row)) ? 'working' : 'idle';
}

/** Reports the state from the screen, for use without the server. */
export function reportScreenState(host: AgentHost): void {
  const state = readScreenState(host.screen);
  if (state) host.setState('server', state);
}
