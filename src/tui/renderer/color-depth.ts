import { COLOR_MODE, PALETTE_16, PALETTE_256, RGB } from '../../terminal/model/cell-row';
import { getPaletteColor, splitChannels } from '../../terminal/model/colors';
import type { TerminalEnvironment } from '../../terminal/pty/environment';

export type ColorDepth = 'none' | '16' | '256' | 'true';

export function detectColorDepth({
  NO_COLOR,
  COLORTERM = '',
  TERM = '',
  WT_SESSION,
}: TerminalEnvironment): ColorDepth {
  if (NO_COLOR || /^(dumb|vt\d+)$/.test(TERM)) return 'none';
  // SSH passes TERM along, but seldom COLORTERM.
  const isTrueColorTerminal = /direct|truecolor|kitty|ghostty|alacritty|wezterm|foot|contour/.test(TERM);
  if (isTrueColorTerminal || WT_SESSION || /^(truecolor|24bit)$/.test(COLORTERM)) return 'true';
  return TERM.includes('256') ? '256' : '16';
}

function findNearestIndex(rgb: number, indexes: readonly number[]): number {
  const targetChannels = splitChannels(rgb);
  const distances = indexes.map((index) =>
    splitChannels(getPaletteColor(index)).reduce(
      (sum, value, channel) => sum + (value - (targetChannels[channel] as number)) ** 2,
      0,
    ),
  );
  return indexes[distances.indexOf(Math.min(...distances))] as number;
}

function convertTo256Colors(rgb: number): number {
  const [red, green, blue] = splitChannels(rgb);
  const getCubeStep = (value: number) => (value < 48 ? 0 : Math.max(1, Math.round((value - 55) / 40)));
  const grey = Math.min(23, Math.max(0, Math.round(((red + green + blue) / 3 - 8) / 10)));
  return findNearestIndex(rgb, [
    16 + 36 * getCubeStep(red) + 6 * getCubeStep(green) + getCubeStep(blue),
    232 + grey,
  ]);
}

/** By hue, since plain distance turns every pastel grey. */
function convertTo16Colors(rgb: number): number {
  const values = splitChannels(rgb);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (high - low < 48) return findNearestIndex(rgb, [0, 8, 7, 15]);
  const hue = values.reduce(
    (bits, value, channel) => bits | (value > (low + high) / 2 ? 1 << channel : 0),
    0,
  );
  return high > 215 ? hue + 8 : hue;
}

/** A cell's colour as the terminal can show it. 0 is the default colour. */
export function reduceColor(color: number, depth: ColorDepth): number {
  const mode = color & COLOR_MODE;
  if (mode === 0 || depth === 'none') return 0;
  if (mode === RGB) {
    if (depth === 'true') return color;
    return depth === '256' ? PALETTE_256 | convertTo256Colors(color) : PALETTE_16 | convertTo16Colors(color);
  }
  const index = color & 0xff;
  if (depth !== '16') return mode | index;
  return PALETTE_16 | (index < 16 ? index : convertTo16Colors(getPaletteColor(index)));
}
