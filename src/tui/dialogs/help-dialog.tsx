import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { clamp } from '../../lib/clamp';
import { formatChord } from '../../lib/text/format-chord';
import type { Settings } from '../../workspace/config/settings';
import { getActionBindings } from '../actions/bindings';
import { Dialog } from '../components/dialog';
import { listHelpEntries } from '../components/help-entries';
import { ScrollView } from '../components/scroll-view';
import { useContentWidth } from '../hooks/dialog-area';
import { useSettings, useTheme, useUi } from '../hooks/ui-context';
import { createStepHint } from '../hooks/use-navigation-keys';
import { truncateText } from '../text/truncate';

const KEY_WIDTH = 14;
const MIN_COLUMN_WIDTH = 62;
const DIALOG_WIDTHS = [80, 150];

/** Keys and their description, or a heading. */
type HelpLine = readonly [keys: string, description: string] | string;

const MOUSE_LINES: readonly HelpLine[] = [
  ['Click', 'Focus a pane, or open a count in the status bar'],
  ['Drag', 'Move a border, or select text and copy it'],
  ['Double click', 'Copy a word; a third click copies the line'],
  ['Wheel', 'Scroll back; typing returns to the live screen'],
];

function listHelpLines(settings: Settings): HelpLine[] {
  const entries = listHelpEntries(getActionBindings(settings));
  const listKeyLines = (kind: 'keys' | 'directKeys'): HelpLine[] =>
    entries.flatMap(({ [kind]: keys, summary }): HelpLine[] => {
      const allKeys = keys.join(' ');
      return keys[0] ? [[allKeys.length < KEY_WIDTH ? allKeys : keys[0], summary]] : [];
    });
  return [...listKeyLines('keys'), '', 'Without the prefix', ...listKeyLines('directKeys'), ...MOUSE_LINES];
}

function HelpCell({ line, width }: { line: HelpLine; width: number }): ReactElement {
  const { colors } = useTheme();
  return (
    <Box width={width}>
      {typeof line === 'string' ? (
        <Text bold wrap="truncate">
          {line}
        </Text>
      ) : (
        <Text wrap="truncate">
          <Text color={colors.accent} bold>
            {`${line[0]} `.padEnd(KEY_WIDTH)}
          </Text>
          {truncateText(line[1], width - KEY_WIDTH - 1)}
        </Text>
      )}
    </Box>
  );
}

export function HelpDialog(): ReactElement {
  const ui = useUi();
  const settings = useSettings();
  const columnCount = clamp(
    Math.floor(useContentWidth(Infinity) / MIN_COLUMN_WIDTH),
    1,
    DIALOG_WIDTHS.length,
  );
  const dialogWidth = DIALOG_WIDTHS[columnCount - 1] ?? 0;
  const columnWidth = Math.floor(useContentWidth(dialogWidth) / columnCount);
  const lines = listHelpLines(settings);
  const rowCount = Math.ceil(lines.length / columnCount);
  const rows = Array.from({ length: rowCount }, (_, row) =>
    lines
      .filter((_line, index) => index % rowCount === row)
      .map((line, column) => <HelpCell key={column} line={line} width={columnWidth} />),
  );
  return (
    <Dialog
      title={`Keys: press ${settings.prefix.map(formatChord).join(' or ')}, then`}
      subtitle="twice sends it to the pane"
      width={dialogWidth}
      bodyHeight={rowCount}
      keys={[
        createStepHint('scroll'),
        { keys: ['space'], label: 'more' },
        {
          keys: ['/', ':'],
          label: 'find an action',
          run: () => ui.view.setState({ overlay: { name: 'palette' } }),
        },
        { keys: ['q'], run: ui.closeDialog },
      ]}
    >
      <ScrollView lines={rows} />
    </Dialog>
  );
}
