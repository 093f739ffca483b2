import type { ReportedState } from '../contract';
import { PLAN_MODE } from '../shared/metadata-values';
import type { OutageReason } from '../shared/outage-tracker';

export type GeminiDialogOption = {
  readonly key: string;
  readonly label: string;
  readonly isSelected: boolean;
};

/** The parsed bottom region of Gemini CLI's screen. */
export type GeminiFooter =
  | {
      readonly kind: 'dialog';
      readonly options: readonly GeminiDialogOption[];
      readonly outage?: OutageReason;
    }
  | {
      readonly kind: 'input';
      /** Undefined where typed text would not be a prompt: in shell mode, a search, or vim's normal mode. */
      readonly draft: string | undefined;
      readonly mode: string | undefined;
      readonly isBusy: boolean;
      readonly isUntrusted: boolean;
    }
  | { readonly kind: 'nothing' };

const DIALOG_BORDER = /^ ?[│╰]/;
const INPUT_BOX_BORDER = /^(▀▀|──)/;
const OPTION_ROW = /^\s*│\s*(●)?\s*(\d)\.\s+([^│]*?)\s*│/;
const PROMPT_ROW = /^ (?:🎤 )?([>*!]|\(r:\))(?: (.*))?$/;
const PLACEHOLDERS = ['  Type your message or @path/to/file', "  Press 'Esc' for NORMAL mode."];
const VIM_NORMAL_PLACEHOLDER = "  Press 'i' for";
/** A narrow pane wraps the placeholder, so a prefix of at least this length matches. */
const MIN_PLACEHOLDER_LENGTH = 11;
/** The rows above the input box that hold its status. */
const STATUS_ROW_COUNT = 7;

const MODE_PATTERNS: readonly (readonly [RegExp, string])[] = [
  [/^ plan\b/, PLAN_MODE],
  [/^ auto-accept edits\b/, 'accept edits'],
  [/^ YOLO\b/, 'yolo'],
];

const OUTAGE_PATTERNS: readonly (readonly [RegExp, OutageReason])[] = [
  [/^ ?│ +Usage limit reached/, 'rate limited'],
  [/^ ?│ +(How would you like to auth|Enter Gemini API Key)/, 'logged out'],
];

function findFirstMatch<Value>(
  table: readonly (readonly [RegExp, Value])[],
  rows: readonly string[],
): Value | undefined {
  return table.find(([pattern]) => rows.some((row) => pattern.test(row)))?.[1];
}

/** Scans bottom-up, so that a numbered list in the dialog's text is not mistaken for its options. */
function parseOptions(rows: readonly string[]): GeminiDialogOption[] {
  const options: GeminiDialogOption[] = [];
  for (const row of rows.toReversed()) {
    const [, selectionMarker, key, label = ''] = OPTION_ROW.exec(row) ?? [];
    if (key) options.unshift({ key, label, isSelected: selectionMarker !== undefined });
    if (key === '1' || (row.includes('╭') && options.length > 0)) break;
  }
  return options.every(({ key }, index) => key === String(index + 1)) ? options : [];
}

function parseDraft(promptMarker: string, text: string, rowsBelow: readonly string[]): string | undefined {
  if ((promptMarker !== '>' && promptMarker !== '*') || text.startsWith(VIM_NORMAL_PLACEHOLDER))
    return undefined;
  if (
    text.length >= MIN_PLACEHOLDER_LENGTH &&
    PLACEHOLDERS.some((placeholder) => placeholder.startsWith(text))
  )
    return '';
  // Without a placeholder the input box is not empty: it contains at least a line break.
  return [text, ...getContinuationRows(rowsBelow)].join('\n') || '\n';
}

/** The leading `rows` that continue a multi-line draft. */
function getContinuationRows(rows: readonly string[]): string[] {
  const end = rows.findIndex((row) => row !== '' && !row.startsWith('   '));
  return rows.slice(0, Math.max(0, end));
}

/** In a short pane, a draft scrolls its first row and the status rows off the screen. */
function parseOverflowingDraft(rows: readonly string[]): GeminiFooter {
  const draft = getContinuationRows(rows);
  if (draft.length === 0 || !INPUT_BOX_BORDER.test(rows[draft.length] ?? '')) return { kind: 'nothing' };
  return {
    kind: 'input',
    draft: `${draft.join('\n')}\n`,
    mode: undefined,
    isBusy: false,
    isUntrusted: false,
  };
}

export function parseFooter(rows: readonly string[]): GeminiFooter {
  const promptIndex = rows.findLastIndex((row) => PROMPT_ROW.test(row));
  // A prompt in the history looks like the input box. If a dialog border follows it, it is history.
  const rowsBelow = rows.slice(promptIndex + 1);
  if (rowsBelow.some((row) => DIALOG_BORDER.test(row))) {
    return {
      kind: 'dialog',
      options: parseOptions(rowsBelow),
      outage: findFirstMatch(OUTAGE_PATTERNS, rowsBelow),
    };
  }
  const [, promptMarker, text = ''] = PROMPT_ROW.exec(rows[promptIndex] ?? '') ?? [];
  if (!promptMarker) return parseOverflowingDraft(rows);
  const rowsAbove = rows.slice(Math.max(0, promptIndex - STATUS_ROW_COUNT), promptIndex);
  const statusRows = rowsAbove.slice(
    rowsAbove.findLastIndex((row, index) => row.startsWith('──') && index < rowsAbove.length - 1) + 1,
  );
  return {
    kind: 'input',
    draft: parseDraft(promptMarker, text, rowsBelow),
    mode: findFirstMatch(MODE_PATTERNS, statusRows),
    isBusy: rowsAbove.some((row) => /^ [\u2800-\u28ff] /.test(row)),
    isUntrusted: rowsBelow.some((row) => /\s\suntrusted\b/.test(row)),
  };
}

/** Returns undefined if the user's settings omit the state from `title`. */
export function getTitleState(title: string): ReportedState | undefined {
  if (title.startsWith('◇')) return 'idle';
  if (title.startsWith('✋')) return 'blocked';
  return /^[✦⏲]/.test(title) ? 'working' : undefined;
}

/**
 * `footer` decides whether a dialog is open: `title` shows Ready at non-tool dialogs such as directory trust, and
 * Action Required at a shell command with no recent output.
 */
export function getScreenState(title: string, footer: GeminiFooter): ReportedState {
  const titleState = getTitleState(title);
  if (footer.kind === 'dialog') return 'blocked';
  if (footer.kind === 'nothing') return titleState && titleState !== 'idle' ? titleState : 'unknown';
  if (titleState) return titleState === 'idle' ? 'idle' : 'working';
  return footer.isBusy ? 'working' : 'idle';
}
