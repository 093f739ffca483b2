/** The colours of the attached terminal, each as `#rrggbb`. */
export type TerminalColors = {
  readonly foreground: string;
  readonly background: string;
  readonly dark: boolean;
  /** The first 16 colours. Undefined where the terminal reported none. */
  readonly palette: readonly (string | undefined)[];
};

export const DEFAULT_TERMINAL_COLORS: TerminalColors = {
  foreground: '#e5e5e5',
  background: '#000000',
  dark: true,
  palette: [],
};

const ANSI_COLORS = [
  0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000,
  0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];

/** xterm's colour for an index from 0 to 255, as 0xrrggbb. */
export function getPaletteColor(index: number): number {
  if (index < 16) return ANSI_COLORS[index] as number;
  if (index >= 232) return (8 + 10 * (index - 232)) * 0x010101;
  const getChannelLevel = (unit: number) => {
    const step = Math.floor((index - 16) / unit) % 6;
    return step === 0 ? 0 : 55 + 40 * step;
  };
  return (getChannelLevel(36) << 16) | (getChannelLevel(6) << 8) | getChannelLevel(1);
}

export function splitChannels(rgb: number): [number, number, number] {
  return [(rgb >> 16) & 0xff, (rgb >> 8) & 0xff, rgb & 0xff];
}

export function formatHexColor(rgb: number): string {
  return `#${rgb.toString(16).padStart(6, '0')}`;
}

export function isDark(hex: string): boolean {
  const [red, green, blue] = splitChannels(Number.parseInt(hex.slice(1), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue < 128;
}

/** `#12abff` as terminals report it: `rgb:1212/abab/ffff`. */
export function formatColorSpec(hex: string): string {
  return hex.replace(/#(..)(..)(..)/, 'rgb:$1$1/$2$2/$3$3');
}

export function parseColorSpec(spec: string): string | undefined {
  const parts = /^rgba?:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})/i.exec(spec)?.slice(1);
  return parts && `#${parts.map((part) => part.repeat(2).slice(0, 2).toLowerCase()).join('')}`;
}
