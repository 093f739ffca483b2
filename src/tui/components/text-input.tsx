import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { escapeInvisibleCharacters } from '../../lib/text/escape-characters';
import { useTheme } from '../hooks/ui-context';
import { useBoxSize } from '../hooks/use-box-size';
import { useInputEvents } from '../hooks/use-input-events';
import { editTextBuffer, getBufferText, layOutTextBuffer, type TextBuffer } from '../text/text-buffer';

type TextInputProps = {
  readonly value: TextBuffer;
  /** Also called when only the caret moves. */
  onChange(value: TextBuffer): void;
  /** Above 1, the input takes newlines and grows up to this height. */
  readonly maxHeight?: number;
  readonly minHeight?: number;
  /** Shown, dimmed, while the text is empty. */
  readonly placeholder?: string;
  /** Without the focus, it takes no input and has no caret. */
  readonly isFocused?: boolean;
};

/** A controlled text field with readline's editing keys. It fills its parent's width. */
export function TextInput(props: TextInputProps): ReactElement {
  const { value, onChange, minHeight = 1, maxHeight = 1, placeholder, isFocused = true } = props;
  const { colors } = useTheme();
  const { ref, width, height } = useBoxSize();
  useInputEvents((event) => {
    const edited = isFocused ? editTextBuffer(value, event, maxHeight > 1) : undefined;
    if (edited) onChange(edited);
    return edited !== undefined;
  }, 'text');

  const layOutRows = (rowCount: number): string[] =>
    isFocused
      ? layOutTextBuffer(value, Math.max(2, width), rowCount)
      : escapeInvisibleCharacters(getBufferText(value)).split('\n', rowCount);
  const preferredRows = layOutRows(maxHeight);
  // On a small screen the box is shrunk, and the caret's row must stay among the rows that remain.
  const rows = height > 0 && height < preferredRows.length ? layOutRows(height) : preferredRows;
  const hasPlaceholder = placeholder !== undefined && getBufferText(value) === '';
  return (
    <Box ref={ref} width="100%" height={Math.max(minHeight, preferredRows.length)} minHeight={1}>
      {hasPlaceholder ? (
        <Text color={colors.muted} wrap="truncate">
          {isFocused
            ? layOutTextBuffer({ before: '', after: placeholder }, Math.max(2, width), 1)
            : placeholder}
        </Text>
      ) : (
        <Text wrap="truncate">{rows.join('\n')}</Text>
      )}
    </Box>
  );
}
