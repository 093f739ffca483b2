import getTextWidth from '../../terminal/model/text-width';
import { GLYPHS } from '../theme/glyphs';

const graphemeSegmenter = new Intl.Segmenter();

/** Matches text in which every code unit is one cell: most Latin, Greek and Cyrillic, and the glyphs. */
export const SINGLE_WIDTH_TEXT = /^[ -~¡-¬®-ɏΑ-ωЀ-џ‐-‧€←-↓─-▟▸◆○◌●■❯✓✕⊘◷★✉≥⎇]*$/;

/** Cuts unstyled `text` to at most `width` cells, ending in an ellipsis if it was cut. */
export function truncateText(text: string, width: number): string {
  if (getTextWidth(text) <= width) return text;
  let remainingWidth = width - 1;
  if (remainingWidth < 0) return '';
  if (SINGLE_WIDTH_TEXT.test(text)) return text.slice(0, remainingWidth) + GLYPHS.ellipsis;
  let prefix = '';
  for (const { segment } of graphemeSegmenter.segment(text)) {
    remainingWidth -= getTextWidth(segment);
    if (remainingWidth < 0) break;
    prefix += segment;
  }
  return prefix + GLYPHS.ellipsis;
}

/** Truncates or pads unstyled `text` to exactly `width` cells. */
export function fitText(text: string, width: number): string {
  const truncated = truncateText(text, width);
  return truncated + ' '.repeat(Math.max(0, width - getTextWidth(truncated)));
}
