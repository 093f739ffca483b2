import getTextWidth from '../../terminal/model/text-width';
import { convertToAscii } from './ascii';
import type { ResolvedTheme } from './resolved-theme';

/** `terminal` leaves the terminal's own background, unless the theme is opaque. */
export type SurfaceBackground = 'surface' | 'selection' | 'terminal';

export const DEFAULT_FOREGROUND = '\x1b[39m';
const DEFAULT_BACKGROUND = '\x1b[49m';

export function formatColorSequence(parameter: 38 | 48, hexColor: string): string {
  return `\x1b[${parameter};2;${Uint8Array.fromHex(hexColor.slice(1)).join(';')}m`;
}

/**
 * Makes the theme's colours the default colours of `frame`, as a terminal's profile would. A `backgroundColor`
 * on the outer `Box` would have Ink style every blank cell, which costs 40% more for each frame.
 */
export function applyTheme(
  frame: string,
  theme: ResolvedTheme,
  background: SurfaceBackground,
  width: number,
): string {
  const { colors, isAscii, isOpaque } = theme;
  const foregroundSequence = formatColorSequence(38, colors.text);
  const backgroundSequence =
    background === 'terminal' && !isOpaque
      ? DEFAULT_BACKGROUND
      : formatColorSequence(48, colors[background === 'terminal' ? 'surface' : background]);
  return (isAscii ? convertToAscii(frame) : frame)
    .replaceAll(DEFAULT_FOREGROUND, foregroundSequence)
    .replaceAll(DEFAULT_BACKGROUND, backgroundSequence)
    .split('\n')
    .map(
      (line) =>
        foregroundSequence + backgroundSequence + line + ' '.repeat(Math.max(0, width - getTextWidth(line))),
    )
    .join('\n');
}
