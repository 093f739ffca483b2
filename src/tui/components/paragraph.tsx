import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { useTheme } from '../hooks/ui-context';
import { useBoxSize } from '../hooks/use-box-size';
import { wrapPlainText } from '../text/wrap';
import type { ColorRole } from '../theme/resolved-theme';

type ParagraphProps = {
  /** May be untrusted: control characters are spelled out. */
  readonly children: string;
  readonly color?: ColorRole;
  readonly bold?: boolean;
};

/** Word-wrapped text. Unlike Ink's own wrapping, it starts no row with the space that it broke at. */
export function Paragraph({ children, color, bold }: ParagraphProps): ReactElement {
  const { colors } = useTheme();
  const { ref, width } = useBoxSize();
  return (
    <Box ref={ref} width="100%" flexShrink={0}>
      <Text color={color && colors[color]} bold={bold}>
        {width > 0 && wrapPlainText(children, width).join('\n')}
      </Text>
    </Box>
  );
}
