import type { Colors } from '../../workspace/config/theme';
import { DEFAULT_FOREGROUND, formatColorSequence } from '../theme/apply-theme';
import type { TextSpan } from './spans';

type SgrAttribute = { readonly open: string; readonly close: string };

const BOLD: SgrAttribute = { open: '\x1b[1m', close: '\x1b[22m' };

/**
 * Styles `spans` with the fewest SGR sequences. Ink parses a row, writes it in this minimal form, and parses
 * it again unless the two are equal, so chalk's longer form would double the cost of each row.
 */
export function encodeSpans(spans: readonly TextSpan[], colors: Colors): string {
  let active: SgrAttribute[] = [];
  let output = '';
  for (const { text, role, bold } of [...spans.filter(({ text }) => text !== ''), { text: '' }]) {
    const next = [
      ...(bold ? [BOLD] : []),
      ...(role ? [{ open: formatColorSequence(38, colors[role]), close: DEFAULT_FOREGROUND }] : []),
    ];
    const closed = active.filter(({ close }) => !next.some((attribute) => attribute.close === close));
    const kept = active.filter(({ open }) => next.some((attribute) => attribute.open === open));
    const opened = next.filter(({ open }) => !kept.some((attribute) => attribute.open === open));
    output += [...closed.map(({ close }) => close).reverse(), ...opened.map(({ open }) => open), text].join(
      '',
    );
    active = [...kept, ...opened];
  }
  return output;
}
