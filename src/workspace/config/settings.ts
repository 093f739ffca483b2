import * as z from 'zod';
import { Chords, isTypingKey } from './chord';
import { THEMES, type Theme } from './theme';
import { USAGE_SETTINGS } from './usage-settings';

const DirectChords = Chords.refine(
  (chords) => !chords.some(isTypingKey),
  'panes need that key for typing: add ctrl+ or alt+',
);

/** YAML parses a section whose entries are all commented out as null. */
function createKeyMapSchema(chords: typeof Chords) {
  return z.preprocess((entries) => entries ?? {}, z.record(z.string(), chords));
}

/** The user's `config.yaml`. */
export const Settings = z.strictObject({
  prefix: DirectChords.refine((chords) => chords.length > 0, 'name a key').default(['ctrl+\\', 'ctrl+q']),
  keys: createKeyMapSchema(Chords).default({}),
  directKeys: createKeyMapSchema(DirectChords).default({}),
  theme: z
    .union(
      [z.string(), z.strictObject({ dark: z.string().default('dark'), light: z.string().default('light') })],
      'name a theme, or one each for "dark" and "light"',
    )
    .prefault({}),
  /** If unset, it is chosen by the terminal's type. */
  ascii: z.boolean('write true or false').optional(),
  notify: z.enum(['both', 'bell', 'desktop', 'off'], 'write both, bell, desktop or off').default('both'),
  /** The maximum number of consecutive agent-to-agent messages without one from the user. */
  hops: z.int('write a whole number').min(1, 'write 1 or more').default(12),
  ...USAGE_SETTINGS,
});

/** `theme` holds the theme for each kind of background. */
export type Settings = Omit<z.infer<typeof Settings>, 'theme'> & {
  readonly theme: { readonly dark: Theme; readonly light: Theme };
};

export const DEFAULT_SETTINGS: Settings = {
  ...Settings.parse({}),
  theme: { dark: THEMES.dark, light: THEMES.light },
};
