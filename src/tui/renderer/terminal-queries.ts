import {
  DEFAULT_TERMINAL_COLORS,
  isDark,
  parseColorSpec,
  type TerminalColors,
} from '../../terminal/model/colors';

const PALETTE_QUERIES = Array.from({ length: 16 }, (_, index) => `\x1b]4;${index};?\x1b\\`).join('');

/** Every terminal answers the last query (DA1), so its response marks the end of the responses. */
export const STARTUP_QUERIES = `\x1b]10;?\x1b\\\x1b]11;?\x1b\\${PALETTE_QUERIES}\x1b[c`;

export function isLastResponse(report: string): boolean {
  return /^\[\?[\d;]*c$/.test(report);
}

export function isThemeChangeReport(report: string): boolean {
  return /^\[\?997;\dn$/.test(report);
}

/** `colors` with what the report adds to them. */
export function applyColorReport(
  colors: TerminalColors | undefined,
  report: string,
): TerminalColors | undefined {
  const [, id, index, spec = ''] = /^\](10|11|4;(\d|1[0-5]));(.*)$/.exec(report) ?? [];
  const color = parseColorSpec(spec);
  if (!color) return colors;
  const currentColors = colors ?? DEFAULT_TERMINAL_COLORS;
  if (id === '10') return { ...currentColors, foreground: color };
  if (id === '11') return { ...currentColors, background: color, dark: isDark(color) };
  return { ...currentColors, palette: Object.assign([...currentColors.palette], { [Number(index)]: color }) };
}
