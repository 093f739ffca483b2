import * as z from 'zod';

const HexColor = z.string().regex(/^#[\da-f]{6}$/);

/** `terminal-colors.json`. It is validated, since servers of any version share it. */
export const StoredTerminalColors = z.object({
  foreground: HexColor,
  background: HexColor,
  dark: z.boolean(),
  palette: z.array(HexColor.nullable().transform((color) => color ?? undefined)),
});

export type StoredTerminalColors = z.infer<typeof StoredTerminalColors>;
