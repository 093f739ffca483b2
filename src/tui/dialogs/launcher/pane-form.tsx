import { resolve } from 'node:path';
import { Box, Text } from 'ink';
import { type ReactElement, useState } from 'react';
import { openMember } from '../../../actions/team';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import getTextWidth from '../../../terminal/model/text-width';
import { generateUniqueName } from '../../../workspace/pane-names';
import { Dialog } from '../../components/dialog';
import { Paragraph } from '../../components/paragraph';
import { TextInput } from '../../components/text-input';
import type { KeyBinding } from '../../hooks/input-dispatcher';
import { useSnapshot, useTheme, useUi } from '../../hooks/ui-context';
import { createTextBuffer, EMPTY_TEXT_BUFFER, getBufferText, type TextBuffer } from '../../text/text-buffer';

const FIELD_NAMES = ['name', 'run', 'role', 'cwd', 'worktree'] as const;
const MIN_LABEL_WIDTH = 18;

type FieldName = (typeof FIELD_NAMES)[number];

type PaneFormProps = {
  /** The default name is this, or the role, made unique. */
  readonly baseName: string;
  readonly command: string;
  readonly roles: readonly string[];
  onBack(): void;
};

/** The details of a new pane. Every field has a default, so Enter alone opens it. */
export function PaneForm({ baseName, command, roles, onBack }: PaneFormProps): ReactElement {
  const ui = useUi();
  const { colors } = useTheme();
  const [buffers, setBuffers] = useState<Partial<Record<FieldName, TextBuffer>>>({
    run: createTextBuffer(command),
  });
  const [focusedField, setFocusedField] = useState<FieldName>('name');
  const [isOpening, setIsOpening] = useState(false);
  const getBuffer = (field: FieldName): TextBuffer => buffers[field] ?? EMPTY_TEXT_BUFFER;
  const getValue = (field: FieldName): string | undefined =>
    getBufferText(getBuffer(field)).trim() || undefined;
  const defaultName = useSnapshot(({ panes }) =>
    generateUniqueName(
      getValue('role') ?? baseName,
      panes.map(({ name }) => name),
    ),
  );
  const { cwd } = ui.getTerminal();

  async function openPane(): Promise<void> {
    if (isOpening) return;
    setIsOpening(true);
    try {
      await ui.call(openMember, {
        name: getValue('name') ?? defaultName,
        run: getValue('run') ?? '',
        role: getValue('role'),
        cwd: resolve(cwd, getValue('cwd') ?? ''),
        worktree: getValue('worktree'),
      });
      ui.closeDialog();
    } finally {
      setIsOpening(false);
    }
  }

  function moveFocus(direction: 1 | -1): void {
    setFocusedField(
      FIELD_NAMES.at((FIELD_NAMES.indexOf(focusedField) + direction) % FIELD_NAMES.length) ?? 'name',
    );
  }

  function cycleRole(key: string): void {
    const choices = ['', ...roles];
    const index = Math.max(0, choices.indexOf(getValue('role') ?? '')) + (key === 'left' ? -1 : 1);
    setBuffers({ ...buffers, role: createTextBuffer(choices.at(index % choices.length) ?? '') });
  }

  const fields: Record<FieldName, { label: string; placeholder?: string; help: string }> = {
    name: { label: `Name (${formatSingleLine(defaultName, 32)})`, help: 'Its address in messages.' },
    run: { label: 'Command', help: 'With any flags of its own.' },
    role: { label: 'Role', placeholder: 'none', help: `One of ${roles.join(', ')}.` },
    cwd: { label: 'Folder', placeholder: 'this one', help: `From ${cwd}.` },
    worktree: {
      label: 'Worktree',
      placeholder: 'none',
      help: 'A branch name gives it a git worktree of its own.',
    },
  };
  const labelWidth = Math.max(MIN_LABEL_WIDTH, getTextWidth(fields.name.label) + 1);
  const roleKeys: KeyBinding[] =
    focusedField === 'role' ? [{ keys: ['right', 'left'], label: 'pick', run: cycleRole }] : [];
  return (
    <Dialog
      title="New pane"
      width={68}
      keys={[
        { keys: ['enter'], label: 'open', run: openPane },
        { keys: ['tab', 'down'], label: 'next field', run: () => moveFocus(1) },
        { keys: ['shift+tab', 'up'], run: () => moveFocus(-1) },
        ...roleKeys,
        { keys: ['escape'], label: 'back', run: onBack },
      ]}
    >
      {FIELD_NAMES.map((field) => (
        <Box key={field} flexShrink={0}>
          <Box width={labelWidth} flexShrink={0}>
            <Text bold color={field === focusedField ? colors.attention : undefined}>
              {fields[field].label}
            </Text>
          </Box>
          <TextInput
            value={getBuffer(field)}
            onChange={(buffer) => setBuffers({ ...buffers, [field]: buffer })}
            placeholder={fields[field].placeholder}
            isFocused={field === focusedField}
          />
        </Box>
      ))}
      <Box marginTop={1} minHeight={2} flexShrink={0}>
        <Paragraph color="muted">{fields[focusedField].help}</Paragraph>
      </Box>
    </Dialog>
  );
}
