import { Box } from 'ink';
import type { ReactElement } from 'react';
import { formatChord } from '../../lib/text/format-chord';
import type { KeyHint } from '../hooks/input-dispatcher';
import { Spans } from './spans';

/** The hints that have a label, on as many rows as they need. */
export function KeyHints({ hints }: { hints: readonly KeyHint[] }): ReactElement {
  return (
    <Box flexWrap="wrap" columnGap={2} flexShrink={0} width="100%">
      {hints
        .filter(({ label }) => label)
        .map(({ keys, keyLabel, label }, index) => (
          <Spans
            key={index}
            spans={[
              { text: keyLabel ?? formatChord(keys[0] ?? ''), role: 'accent', bold: true },
              { text: ` ${label}`, role: 'muted' },
            ]}
          />
        ))}
    </Box>
  );
}
