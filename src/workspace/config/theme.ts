import * as z from 'zod';
import contrastDark from '../../../themes/contrast-dark.json';
import contrastLight from '../../../themes/contrast-light.json';
import dark from '../../../themes/dark.json';
import ember from '../../../themes/ember.json';
import forest from '../../../themes/forest.json';
import light from '../../../themes/light.json';
import paper from '../../../themes/paper.json';

function createColorSchema(description: string) {
  const errorMessage = 'write a colour as "#rrggbb", in quotes';
  return z
    .string(errorMessage)
    .regex(/^#[\da-fA-F]{6}$/, errorMessage)
    .describe(description);
}

const Colors = z.strictObject({
  text: createColorSchema('Ordinary text'),
  muted: createColorSchema('Details and hints'),
  border: createColorSchema('Frames without the focus, and rules'),
  accent: createColorSchema('The focused frame, dialogs and keys'),
  good: createColorSchema('Idle panes and delivered messages'),
  busy: createColorSchema('Working panes'),
  attention: createColorSchema('Whatever waits for you'),
  failure: createColorSchema('Errors and undelivered messages'),
  code: createColorSchema('Code, and declined messages'),
  surface: createColorSchema('The background of dialogs and the status bar'),
  selection: createColorSchema('The background of a selected row'),
});

export type Colors = Readonly<z.infer<typeof Colors>>;

export const ThemeFile = z.strictObject({
  $schema: z.string().optional(),
  dark: z.boolean().describe('Whether it is made for a dark background'),
  colors: Colors.partial().describe('A role that is left out comes from the theme "dark" or "light"'),
});

export type Theme = { readonly dark: boolean; readonly colors: Colors };

export const THEMES = {
  dark,
  light,
  ember,
  forest,
  paper,
  'contrast-dark': contrastDark,
  'contrast-light': contrastLight,
} satisfies Record<string, Theme>;

export function completeTheme(file: z.infer<typeof ThemeFile>): Theme {
  return { dark: file.dark, colors: { ...(file.dark ? dark : light).colors, ...file.colors } };
}
