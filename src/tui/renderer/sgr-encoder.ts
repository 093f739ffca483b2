import {
  BLINK,
  BOLD,
  type CellExtra,
  COLOR,
  COLOR_MODE,
  DIM,
  INVERSE,
  INVISIBLE,
  ITALIC,
  NO_EXTRA,
  OVERLINE,
  PALETTE_16,
  RGB,
  STRIKE,
  UNDERLINE,
} from '../../terminal/model/cell-row';
import { type ColorDepth, reduceColor } from './color-depth';

const FG_FLAGS = [
  [BOLD, 1],
  [UNDERLINE, 4],
  [BLINK, 5],
  [INVERSE, 7],
  [INVISIBLE, 8],
  [STRIKE, 9],
] as const;
const BG_FLAGS = [
  [DIM, 2],
  [ITALIC, 3],
  [OVERLINE, 53],
] as const;
const BG_STYLE = COLOR | DIM | ITALIC | OVERLINE;

/** `base` is 30 for text and 40 for the background. */
function encodeColor(color: number, base: number): string {
  const index = color & 0xff;
  switch (color & COLOR_MODE) {
    case 0:
      return `;${base + 9}`;
    case PALETTE_16:
      return `;${index < 8 ? base + index : base + 52 + index}`;
    case RGB:
      return `;${base + 8};2;${(color >> 16) & 0xff};${(color >> 8) & 0xff};${index}`;
    default:
      return `;${base + 8};5;${index}`;
  }
}

function encodeFlags(word: number, flags: typeof FG_FLAGS | typeof BG_FLAGS): string {
  let codes = '';
  if (word & ~COLOR) for (const [flag, code] of flags) if (word & flag) codes += `;${code}`;
  return codes;
}

function encodeUnderline(underline: number): string {
  const style = underline >> 26;
  const color = underline & COLOR_MODE ? encodeColor(underline, 50).slice(1).replace(';2;', ';2;;') : '';
  return (style > 1 ? `;4:${style}` : '') + (color && `;${color.replaceAll(';', ':')}`);
}

/** Tracks the attached terminal's SGR state, and encodes the shortest transition to the next style. */
export class SgrEncoder {
  readonly #depth: ColorDepth;
  #fg = 0;
  #bg = 0;
  #underline = 0;
  #link = '';

  constructor(depth: ColorDepth) {
    this.#depth = depth;
  }

  encodeTransition(cellFg: number, cellBg: number, extra: CellExtra): string {
    const fg = (cellFg & ~COLOR) | reduceColor(cellFg & COLOR, this.#depth);
    const bg = (cellBg & BG_STYLE & ~COLOR) | reduceColor(cellBg & COLOR, this.#depth);
    // Terminals without truecolor tend to misread the codes for curly and coloured underlines.
    const underline = fg & UNDERLINE && this.#depth === 'true' ? extra.underline : 0;
    let codes = '';
    if (
      (this.#fg & ~fg & ~COLOR) | (this.#bg & ~bg & ~COLOR) ||
      (this.#underline && underline !== this.#underline)
    ) {
      codes = ';0';
      this.#fg = this.#bg = this.#underline = 0;
    }
    codes += encodeFlags(fg & ~this.#fg, FG_FLAGS) + encodeFlags(bg & ~this.#bg, BG_FLAGS);
    if (underline !== this.#underline) codes += encodeUnderline(underline);
    if ((fg ^ this.#fg) & COLOR) codes += encodeColor(fg, 30);
    if ((bg ^ this.#bg) & COLOR) codes += encodeColor(bg, 40);
    const link = extra.link === this.#link ? '' : `\x1b]8;;${extra.link}\x1b\\`;
    this.#fg = fg;
    this.#bg = bg;
    this.#underline = underline;
    this.#link = extra.link;
    return codes ? `${link}\x1b[${codes.slice(1)}m` : link;
  }

  reset(): string {
    return this.encodeTransition(0, 0, NO_EXTRA);
  }
}
