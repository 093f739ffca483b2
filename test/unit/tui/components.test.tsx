import { Text } from 'ink';
import { useState } from 'react';
import { describe, expect, test } from 'vitest';
import { Dialog } from '../../../src/tui/components/dialog';
import { List } from '../../../src/tui/components/list';
import { Picker } from '../../../src/tui/components/picker';
import { Prompt } from '../../../src/tui/components/prompt';
import { ScrollView } from '../../../src/tui/components/scroll-view';
import { TextInput } from '../../../src/tui/components/text-input';
import { useUi } from '../../../src/tui/hooks/ui-context';
import { createTextBuffer } from '../../../src/tui/text/text-buffer';
import { KEYS, renderComponent } from '../../support/render-component';

const createLines = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}`);
const renderText = (item) => <Text>{item}</Text>;

describe('Dialog', () => {
  test('shows its title, body and hints, and fits its content', async () => {
    const screen = await renderComponent(
      <Dialog title="Title" subtitle="more" width={30} keys={[{ keys: ['y'], label: 'yes', run() {} }]}>
        <Text>body</Text>
      </Dialog>,
    );
    expect(screen.getLines()).toEqual([
      '╭ Title ─────────────── more ╮',
      '│ body                       │',
      '│ ────────────────────────── │',
      '│ y yes  Esc close           │',
      '╰────────────────────────────╯',
    ]);
    await screen.press(KEYS.escape);
    expect(screen.isOpen()).toBe(false);
  });

  test('runs a binding for a key, never for a paste or a click', async () => {
    const pressed = [];
    const keys = [{ keys: ['y', 'left'], label: 'yes', run: (key) => pressed.push(key) }];
    const screen = await renderComponent(<Dialog title="Title" width={30} keys={keys} />);
    await screen.paste('y');
    await screen.click('y yes');
    expect(pressed).toEqual([]);
    await screen.press('y', KEYS.left);
    expect(pressed).toEqual(['y', 'left']);
  });

  test('shows the error of a binding that rejects', async () => {
    const keys = [{ keys: ['y'], run: () => Promise.reject(new Error('refused')) }];
    const screen = await renderComponent(<Dialog title="Title" width={30} keys={keys} />);
    await screen.press('y');
    expect(screen.ui.errors).toEqual(['refused']);
  });

  test('work that ends after its dialog has closed leaves the next dialog open', async () => {
    const work = Promise.withResolvers();
    function SlowDialog() {
      const { closeDialog } = useUi();
      return (
        <Dialog title="Slow" width={30} keys={[{ keys: ['y'], run: () => work.promise.then(closeDialog) }]} />
      );
    }
    const screen = await renderComponent(<SlowDialog />);
    await screen.press('y');
    screen.ui.view.setState({ overlay: { name: 'next' } });
    work.resolve();
    await work.promise;
    expect(screen.isOpen()).toBe(true);
  });

  test('a prompt takes every key until it is cancelled', async () => {
    const received = [];
    function AskingDialog() {
      const [isAsking, setIsAsking] = useState(true);
      const prompt = isAsking && (
        <Prompt
          label="To"
          submitLabel="send"
          names={['api', 'web']}
          onSubmit={(text) => received.push(text)}
          onCancel={() => setIsAsking(false)}
        />
      );
      return (
        <Dialog
          title="Ask"
          width={60}
          prompt={prompt}
          keys={[{ keys: ['w'], run: () => received.push('key') }]}
        />
      );
    }
    const screen = await renderComponent(<AskingDialog />);
    await screen.press('w', KEYS.tab, KEYS.enter, KEYS.tab, KEYS.enter, KEYS.escape, 'w');
    expect(received).toEqual(['web', 'api', 'key']);
    expect(screen.isOpen()).toBe(true);
  });
});

describe('List', () => {
  function NumberList({ items, renderItem = renderText }) {
    const [index, setIndex] = useState(0);
    return (
      <Dialog title="List" width={40} height={9}>
        <List items={items} selectedIndex={index} onSelect={setIndex} renderItem={renderItem} />
      </Dialog>
    );
  }

  test('renders only the visible items, and follows keys and clicks', async () => {
    const rendered = new Set();
    const renderItem = (item) => rendered.add(item) && renderText(item);
    const screen = await renderComponent(<NumberList items={createLines(100_000)} renderItem={renderItem} />);
    expect([...rendered]).toEqual(createLines(5));
    await screen.press('j', KEYS.down);
    expect(screen.getText()).toContain('❯ line 3');
    await screen.press(KEYS.end);
    expect(screen.getText()).toContain('❯ line 100000');
    await screen.click('line 99997');
    expect(screen.getText()).toContain('❯ line 99997');
  });
});

describe('ScrollView', () => {
  const renderLines = (count) =>
    renderComponent(
      <Dialog title="Text" width={40} bodyHeight={count}>
        <ScrollView lines={createLines(count)} />
      </Dialog>,
      { rows: 10 },
    );

  test('a short text makes a short dialog', async () => {
    const screen = await renderLines(2);
    expect(screen.getLines()).toHaveLength(6);
    expect(screen.getText()).toContain('line 2');
  });

  test('a long text fills the screen, scrolls and counts the lines below', async () => {
    const screen = await renderLines(50);
    expect(screen.getLines()).toHaveLength(10);
    expect(screen.getText()).toMatch(/line 5 .*\n.*45 more lines below/);
    await screen.press(KEYS.pageDown, KEYS.down);
    expect(screen.getLines()[1]).toContain('line 6 ');
    await screen.press(KEYS.end);
    expect(screen.getText()).toMatch(/line 50 .*\n.*\(end\)/);
  });
});

describe('TextInput', () => {
  function Field({ text = '', ...props }) {
    const [value, setValue] = useState(createTextBuffer(text));
    return <TextInput value={value} onChange={setValue} {...props} />;
  }
  const markCaret = (screen) => screen.getFrame().replace('\x1b[53m', '|').replace('\x1b[55m', '').trimEnd();

  test.each([
    ['Left', KEYS.left, 'one two thre|e'],
    ['Home and Right', KEYS.home + KEYS.right, 'o|ne two three'],
    ['Backspace', KEYS.backspace, 'one two thre|'],
    ['Ctrl+W', '\x17', 'one two |'],
    ['Alt+B and Ctrl+K', '\x1bb\x1bb\x0b', 'one |'],
    ['Alt+B and Ctrl+U', '\x1bb\x15', '|three'],
    ['Ctrl+A and Ctrl+D', '\x01\x04', '|ne two three'],
  ])('%s', async (_, keys, expected) => {
    const screen = await renderComponent(<Field text="one two three" />);
    await screen.press(keys);
    expect(markCaret(screen)).toBe(expected);
  });

  test('a paste stays on one line, with its control characters spelled out', async () => {
    const screen = await renderComponent(<Field />);
    await screen.paste('a\r\nb\x1b[31m');
    expect(markCaret(screen)).toBe('a b␛[31m|');
  });

  test('a multi-line input grows to its limit and keeps the caret in view', async () => {
    const screen = await renderComponent(<Field maxHeight={2} />);
    await screen.paste('a\nb');
    await screen.press('\x1b\r', 'c');
    expect(markCaret(screen)).toBe('b\nc|');
  });
});

describe('Picker', () => {
  const renderPicker = (findItems, chosen) =>
    renderComponent(
      <Picker
        title="Pick"
        width={50}
        height={12}
        submitLabel="use"
        findItems={findItems}
        renderItem={renderText}
        getEmptyText={() => 'No match.'}
        onChoose={(item) => chosen.push(item)}
      />,
    );

  test('j is text, and the arrows select', async () => {
    const chosen = [];
    const screen = await renderPicker(
      (query) => ['ajar', 'b', 'jam'].filter((item) => item.includes(query)),
      chosen,
    );
    await screen.press('jj');
    expect(screen.getText()).toContain('No match.');
    await screen.press(KEYS.backspace, KEYS.down, KEYS.enter);
    expect([chosen, screen.isOpen()]).toEqual([['jam'], false]);
  });

  test('Enter waits for the results of what was typed', async () => {
    const [chosen, results] = [[], Promise.withResolvers()];
    const screen = await renderPicker((query) => (query ? results.promise : ['stale']), chosen);
    await screen.press('x', KEYS.enter);
    expect(chosen).toEqual([]);
    results.resolve(['fresh']);
    await expect.poll(() => chosen).toEqual(['fresh']);
  });
});
