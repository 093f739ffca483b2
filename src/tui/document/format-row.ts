import { Chalk } from 'chalk';
import type { Colors } from '../../workspace/config/theme';
import { measureSpans } from '../text/spans';
import { type StyledRange, styleRanges } from './span-layout';
import {
  type BackgroundTint,
  type CodeSnippet,
  type DocumentRow,
  type DocumentSpan,
  getRowText,
} from './text-document';

export type RowFormat = {
  readonly colors: Colors;
  readonly width: number;
  /** Undefined until the row's code is highlighted. */
  readonly syntaxRanges?: WeakMap<CodeSnippet, readonly StyledRange[]>;
  readonly searchPattern?: RegExp;
};

/** The renderer reduces colours to the terminal's depth. */
const chalk = new Chalk({ level: 3 });

/** Each tint is this share of a theme colour, mixed into the dialog's background. */
const TINTS: Readonly<Record<BackgroundTint, readonly [role: keyof Colors, share: number]>> = {
  added: ['good', 0.12],
  removed: ['failure', 0.12],
  addedWord: ['good', 0.28],
  removedWord: ['failure', 0.28],
  match: ['attention', 1],
  selection: ['selection', 1],
};

function getTintColor(tint: BackgroundTint, colors: Colors): string {
  const [role, share] = TINTS[tint];
  const surface = Uint8Array.fromHex(colors.surface.slice(1));
  const mixed = Uint8Array.fromHex(colors[role].slice(1)).map((channel, index) =>
    Math.round(channel * share + (surface[index] ?? 0) * (1 - share)),
  );
  return `#${mixed.toHex()}`;
}

function applySyntax(span: DocumentSpan, { syntaxRanges }: RowFormat): DocumentSpan[] {
  const ranges = span.code && syntaxRanges?.get(span.code.snippet);
  if (!span.code || !ranges) return [span];
  const { offset } = span.code;
  const overlapping = ranges.filter(({ start, end }) => end > offset && start < offset + span.text.length);
  return styleRanges(
    [span],
    overlapping.map(({ start, end, style }) => ({
      start: Math.max(0, start - offset),
      end: end - offset,
      style,
    })),
  );
}

function formatSpan({ text, role, bold, italic, underline, tint }: DocumentSpan, colors: Colors): string {
  let style = role ? chalk.hex(colors[role]) : chalk;
  if (tint) style = style.bgHex(getTintColor(tint, colors));
  if (bold) style = style.bold;
  if (italic) style = style.italic;
  if (underline) style = style.underline;
  return style(text);
}

/** Returns `row` as text with SGR sequences, including its syntax colours and search matches. */
export function formatRow(row: DocumentRow, format: RowFormat): string {
  const { colors, width, searchPattern } = format;
  const matches = searchPattern ? [...getRowText(row).matchAll(searchPattern)] : [];
  const spans = styleRanges(
    row.spans.flatMap((span) => applySyntax(span, format)),
    matches.map(({ index, 0: text }) => ({
      start: index,
      end: index + text.length,
      style: { role: 'surface', tint: 'match' },
    })),
  );
  const text = spans.map((span) => formatSpan(span, colors)).join('');
  if (!row.tint) return text;
  const padding = ' '.repeat(Math.max(0, width - measureSpans(row.spans)));
  return chalk.bgHex(getTintColor(row.tint, colors))(text + padding);
}
