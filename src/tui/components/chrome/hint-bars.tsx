import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { formatActionKeys, getActionBindings } from '../../actions/bindings';
import type { KeyHint } from '../../hooks/input-dispatcher';
import { useSettings, useTheme } from '../../hooks/ui-context';
import { listHelpEntries } from '../help-entries';
import { KeyHints } from '../key-hints';

/** The most used keys that can follow the prefix. */
export function PrefixBar({ width }: { width: number }): ReactElement {
  const hints = listHelpEntries(getActionBindings(useSettings()))
    .filter(({ keys }) => keys.length > 0)
    .map(({ keys, hint }) => ({ keys: [], keyLabel: keys[0], label: hint }));
  return (
    <Box width={width} paddingX={1}>
      <KeyHints hints={hints} />
    </Box>
  );
}

type CopyModeBarProps = {
  readonly title: string;
  readonly hints: readonly KeyHint[];
  readonly width: number;
};

/** One row, so that it covers only the frames' bottom edge. */
export function CopyModeBar({ title, hints, width }: CopyModeBarProps): ReactElement {
  const { colors } = useTheme();
  return (
    <Box width={width} height={1} paddingX={1} columnGap={2} overflowY="hidden">
      <Box flexShrink={0}>
        <Text color={colors.attention} bold>
          {title}
        </Text>
      </Box>
      <Box width={0} flexGrow={1} alignItems="flex-start">
        <KeyHints hints={hints} />
      </Box>
    </Box>
  );
}

export function NoPanesBar({ width }: { width: number }): ReactElement {
  const settings = useSettings();
  const getKeyLabel = (action: string): string => formatActionKeys(settings, action) ?? 'the palette';
  return (
    <Box width={width} paddingX={1}>
      <Text wrap="truncate">
        No panes yet. Use {getKeyLabel('pane.new')} to open one, or {getKeyLabel('quit')} to quit.
      </Text>
    </Box>
  );
}

type BannerProps = { readonly lines: readonly string[]; readonly isError: boolean; readonly width: number };

/** A configuration error or a hint, above the status bar. */
export function Banner({ lines, isError, width }: BannerProps): ReactElement {
  const { colors } = useTheme();
  return (
    <Box width={width} paddingX={1}>
      <Text color={isError ? colors.failure : colors.attention} bold wrap="truncate">
        {lines.join('\n')}
      </Text>
    </Box>
  );
}
