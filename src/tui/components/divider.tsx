import { Box } from 'ink';
import type { ReactElement } from 'react';
import { useTheme } from '../hooks/ui-context';

export function Divider(): ReactElement {
  const { colors } = useTheme();
  return (
    <Box
      flexShrink={0}
      borderStyle="single"
      borderColor={colors.border}
      borderBottom={false}
      borderLeft={false}
      borderRight={false}
    />
  );
}
