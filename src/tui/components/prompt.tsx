import { Box, Text } from 'ink';
import { type ReactElement, useState } from 'react';
import type { KeyBinding } from '../hooks/input-dispatcher';
import { useTheme } from '../hooks/ui-context';
import { useKeyBindings } from '../hooks/use-input-events';
import { completeName, findMatchingNames } from '../text/name-completion';
import { createTextBuffer, getBufferText, type TextBuffer } from '../text/text-buffer';
import { KeyHints } from './key-hints';
import { Spans } from './spans';
import { TextInput } from './text-input';

export type PromptProps = {
  readonly label: string;
  /** What Enter does, for the hints. */
  readonly submitLabel: string;
  readonly initialText?: string;
  /** Pane names that Tab and the arrows complete. */
  readonly names?: readonly string[];
  onChange?(text: string): void;
  onSubmit(text: string): unknown;
  onCancel(): void;
};

/** A one-line question, for a `Dialog`'s `prompt`. */
export function Prompt(props: PromptProps): ReactElement {
  const { label, submitLabel, initialText = '', names, onChange, onSubmit, onCancel } = props;
  const { colors } = useTheme();
  const [buffer, setBuffer] = useState(() => createTextBuffer(initialText));

  function updateBuffer(next: TextBuffer): void {
    setBuffer(next);
    if (getBufferText(next) !== getBufferText(buffer)) onChange?.(getBufferText(next));
  }

  const completionKeys: KeyBinding[] = names
    ? [
        {
          keys: ['tab', 'down', 'wheel-down'],
          label: 'pick a name',
          run: () => updateBuffer(completeName(buffer, names)),
        },
        { keys: ['shift+tab', 'up', 'wheel-up'], run: () => updateBuffer(completeName(buffer, names, -1)) },
      ]
    : [];
  const keys: KeyBinding[] = [
    { keys: ['enter'], label: submitLabel, run: () => onSubmit(getBufferText(buffer)) },
    ...completionKeys,
    { keys: ['escape', 'ctrl+c'], label: 'back', run: onCancel },
  ];
  useKeyBindings(keys);

  const matchingNames = findMatchingNames(buffer, names ?? []);
  return (
    <Box flexDirection="column" flexShrink={0}>
      <Box columnGap={1}>
        <Box flexShrink={0}>
          <Text color={colors.attention} bold wrap="truncate">
            {label}
          </Text>
        </Box>
        <TextInput value={buffer} onChange={updateBuffer} />
      </Box>
      {names && (
        <Spans
          spans={names.map((name) => ({
            text: `@${name}  `,
            role: matchingNames.includes(name) ? 'text' : 'muted',
          }))}
        />
      )}
      <KeyHints hints={keys} />
    </Box>
  );
}
