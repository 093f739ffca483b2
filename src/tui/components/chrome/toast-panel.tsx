import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { formatMessageSummary } from '../../../features/messages/message-report';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { useSnapshot, useTheme, useView } from '../../hooks/ui-context';
import type { TextSpan } from '../../text/spans';
import { wrapPlainText } from '../../text/wrap';
import { GLYPHS } from '../../theme/glyphs';
import { MESSAGE_STATE_COLORS } from '../labels';

const MAX_ROW_COUNT = 5;
const MAX_NOTE_LENGTH = 1000;

/** The view's toast, and the live state of each message that it is about. */
export function ToastPanel({ maxWidth }: { maxWidth: number }): ReactElement {
  const { colors } = useTheme();
  const toast = useView((view) => view.toast);
  const messages = useSnapshot(({ toastMessages }) => toastMessages);
  const notes: TextSpan[] = messages.map((message) => ({
    text: `${GLYPHS[message.state]} ${formatMessageSummary(message)}`,
    role: MESSAGE_STATE_COLORS[message.state],
  }));
  if (toast?.text)
    notes.unshift(
      toast.isError ? { text: `${GLYPHS.warning} ${toast.text}`, role: 'failure' } : { text: toast.text },
    );
  const rows = notes
    .flatMap(({ text, role }) =>
      wrapPlainText(formatSingleLine(text, MAX_NOTE_LENGTH), maxWidth - 2).map((row) => ({ row, role })),
    )
    .slice(0, MAX_ROW_COUNT);
  return (
    <Box flexDirection="column" paddingX={1}>
      {rows.map(({ row, role }, index) => (
        <Text key={index} color={role && colors[role]} wrap="truncate">
          {row}
        </Text>
      ))}
    </Box>
  );
}
