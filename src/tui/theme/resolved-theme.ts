import type { Settings } from '../../workspace/config/settings';
import type { Colors } from '../../workspace/config/theme';

export type ColorRole = keyof Colors;

/** The configured theme, resolved for the attached terminal. */
export type ResolvedTheme = {
  readonly colors: Colors;
  /** Glyphs are replaced with ASCII in each rendered frame. */
  readonly isAscii: boolean;
  /** The theme does not match the terminal's background, so pane frames paint their own. */
  readonly isOpaque: boolean;
};

export type TerminalAppearance = { readonly isDark: boolean; readonly term: string };

export function resolveTheme(
  { theme, ascii }: Settings,
  { isDark, term }: TerminalAppearance,
): ResolvedTheme {
  const { colors, dark } = theme[isDark ? 'dark' : 'light'];
  return { colors, isAscii: ascii ?? /^(dumb|linux|vt\d+)$/.test(term), isOpaque: dark !== isDark };
}
