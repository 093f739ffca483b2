import { Box, Text } from 'ink';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import type { KeyBinding } from '../hooks/input-dispatcher';
import { useTheme, useUi } from '../hooks/ui-context';
import { createStepHint } from '../hooks/use-navigation-keys';
import { useQuery } from '../hooks/use-query';
import { EMPTY_TEXT_BUFFER, getBufferText, type TextBuffer } from '../text/text-buffer';
import { Dialog } from './dialog';
import { Divider } from './divider';
import { List, type ListProps } from './list';
import { TextInput } from './text-input';

type PickerProps<Item> = Pick<ListProps<Item>, 'renderItem'> & {
  readonly title: string;
  readonly subtitle?: string | ((items: readonly Item[]) => string);
  readonly width: number;
  readonly height: number;
  /** What Enter does, for the hints. */
  readonly submitLabel: string;
  /** `signal` aborts when the query changes. */
  findItems(query: string, signal: AbortSignal): readonly Item[] | Promise<readonly Item[]>;
  /** A JSON value that `findItems` also depends on. */
  readonly queryKey?: unknown;
  getEmptyText(query: string): string;
  /** Called after the dialog has closed. */
  onChoose(item: Item, query: string): unknown;
  readonly keys?: readonly KeyBinding[];
};

/** A dialog with a list that is filtered as the user types. */
export function Picker<Item>(props: PickerProps<Item>): ReactElement {
  const { title, subtitle, width, height, submitLabel, findItems, queryKey, onChoose, keys = [] } = props;
  const ui = useUi();
  const { colors } = useTheme();
  const [buffer, setBuffer] = useState(EMPTY_TEXT_BUFFER);
  const query = getBufferText(buffer);
  const { data, isLoading } = useQuery([query, queryKey], (signal) => findItems(query, signal), {
    isLive: false,
  });
  const items = data ?? [];
  // The selection belongs to one result, so a new result starts at its first item.
  const [selection, setSelection] = useState({ data, index: 0 });
  const selectedIndex = selection.data === data ? selection.index : 0;
  const [isSubmitPending, setIsSubmitPending] = useState(false);

  async function chooseItem(index: number): Promise<void> {
    const item = items[index];
    if (item === undefined) return;
    ui.closeDialog();
    await onChoose(item, query);
  }

  function updateBuffer(next: TextBuffer): void {
    setBuffer(next);
    setIsSubmitPending(false);
  }

  // Enter may precede the results for what was typed.
  const submit = useEffectEvent(() => {
    setIsSubmitPending(false);
    chooseItem(selectedIndex).catch(ui.showError);
  });
  useEffect(() => {
    if (isSubmitPending && !isLoading) submit();
  }, [isSubmitPending, isLoading]);

  return (
    <Dialog
      title={title}
      subtitle={typeof subtitle === 'function' ? subtitle(items) : subtitle}
      width={width}
      height={height}
      keys={[
        {
          keys: ['enter'],
          label: submitLabel,
          run: () => (isLoading ? setIsSubmitPending(true) : chooseItem(selectedIndex)),
        },
        createStepHint('select'),
        ...keys,
      ]}
    >
      <Box flexShrink={0} columnGap={1}>
        <Box flexShrink={0}>
          <Text color={colors.accent} bold>
            {'>'}
          </Text>
        </Box>
        <TextInput value={buffer} onChange={updateBuffer} />
      </Box>
      <Divider />
      <List
        items={items}
        selectedIndex={selectedIndex}
        onSelect={(index) => setSelection({ data, index })}
        onClick={chooseItem}
        renderItem={props.renderItem}
        emptyText={data && props.getEmptyText(query)}
      />
    </Dialog>
  );
}
