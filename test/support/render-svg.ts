const CELL_SIZE = { width: 9, height: 18 };
const ANSI_COLORS =
  '000000 cd3131 0dbc79 c9a400 2472c8 bc3fbc 11a8cd cccccc 666666 f14c4c 23d18b f5f543 3b8eea d670d6 29b8db ffffff'.split(
    ' ',
  );

function getPaletteColor(index) {
  if (index < 16) return `#${ANSI_COLORS[index]}`;
  if (index >= 232) return `rgb(${Array(3).fill(8 + (index - 232) * 10)})`;
  const getChannelLevel = (digit) => (digit === 0 ? 0 : 55 + digit * 40);
  return `rgb(${[36, 6, 1].map((divisor) => getChannelLevel(Math.floor((index - 16) / divisor) % 6))})`;
}

function resolveColor(value, isRgb, isDefault, fallback) {
  if (isDefault) return fallback;
  return isRgb ? `#${value.toString(16).padStart(6, '0')}` : getPaletteColor(value);
}

/** Renders the visible cells of `xterm` as an SVG image. */
export function renderSvg(xterm, { foreground, background }) {
  const buffer = xterm.buffer.active;
  const [backgroundRuns, glyphs] = [[], []];
  for (let row = 0; row < xterm.rows; row++) {
    for (let col = 0; col < xterm.cols; col++) {
      const cell = buffer.getLine(buffer.baseY + row).getCell(col);
      const colors = [
        resolveColor(cell.getFgColor(), cell.isFgRGB(), cell.isFgDefault(), foreground),
        resolveColor(cell.getBgColor(), cell.isBgRGB(), cell.isBgDefault(), background),
      ];
      const [textColor, fill] = cell.isInverse() ? colors.reverse() : colors;
      const [x, y] = [col * CELL_SIZE.width, row * CELL_SIZE.height];
      const lastRun = backgroundRuns.at(-1);
      if (lastRun?.fill === fill && lastRun.y === y && lastRun.x + lastRun.width === x)
        lastRun.width += CELL_SIZE.width;
      else if (fill !== background) backgroundRuns.push({ x, y, width: CELL_SIZE.width, fill });
      const text = cell
        .getChars()
        .trim()
        .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
      const style = [
        cell.isBold() && ' font-weight="bold"',
        cell.isItalic() && ' font-style="italic"',
        cell.isDim() && ' opacity=".6"',
        cell.isUnderline() && ' text-decoration="underline"',
      ];
      if (text)
        glyphs.push(
          `<text x="${x}" y="${y + 14}" fill="${textColor}"${style.filter(Boolean).join('')}>${text}</text>`,
        );
    }
  }
  const rects = backgroundRuns.map(
    ({ x, y, width, fill }) =>
      `<rect x="${x}" y="${y}" width="${width}" height="${CELL_SIZE.height}" fill="${fill}"/>`,
  );
  const size = `width="${xterm.cols * CELL_SIZE.width}" height="${xterm.rows * CELL_SIZE.height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="DejaVu Sans Mono, Menlo, monospace" font-size="15"><rect ${size} fill="${background}"/>${rects.join('')}${glyphs.join('')}</svg>\n`;
}
