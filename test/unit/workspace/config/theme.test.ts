import { expect, test } from 'vitest';
import * as z from 'zod';
import { splitChannels } from '../../../../src/terminal/model/colors';
import { THEMES, ThemeFile } from '../../../../src/workspace/config/theme';

/** Relative luminance, as WCAG 2 defines it. */
function getLuminance(hex) {
  const [red, green, blue] = splitChannels(Number.parseInt(hex.slice(1), 16))
    .map((value) => value / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function getContrastRatio(a, b) {
  const [low, high] = [getLuminance(a), getLuminance(b)].sort((x, y) => x - y);
  return (high + 0.05) / (low + 0.05);
}

test.each(Object.entries(THEMES))(
  'every role of %s has enough contrast on every background',
  (name, theme) => {
    const { surface, selection, border, ...textColors } = ThemeFile.parse(theme).colors;
    const terminalBackgrounds = theme.dark ? ['#000000', '#1e1e1e'] : ['#ffffff', '#fdf6e3'];
    const [minTextContrast, minBorderContrast] = name.startsWith('contrast') ? [7, 4.5] : [4.5, 2];
    expect(Object.keys(textColors)).toHaveLength(8);
    for (const background of [surface, selection, ...terminalBackgrounds]) {
      for (const [role, color] of Object.entries(textColors))
        expect
          .soft(getContrastRatio(color, background), `${role} on ${background}`)
          .toBeGreaterThanOrEqual(minTextContrast);
    }
    for (const background of [surface, ...terminalBackgrounds])
      expect
        .soft(getContrastRatio(border, background), `border on ${background}`)
        .toBeGreaterThanOrEqual(minBorderContrast);
  },
);

test('the schema for editors is the one that huddle checks', async () => {
  const { default: published } = await import('../../../../themes/theme.schema.json');
  expect(published).toEqual(z.toJSONSchema(ThemeFile));
});
