import headless from '@xterm/headless';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Emulator } from '../../../../src/terminal/emulator';
import type { TerminalEnvironment } from '../../../../src/terminal/pty/environment';
import { searchText } from '../../../../src/terminal/search-text';
import { Screen } from '../../../../src/tui/renderer/screen';
import { createFillSource, PaneViewport } from '../../../../src/tui/renderer/sources';
import { OuterTerminal, waitForAssertion } from '../../../support/outer-terminal';

const SIZE = { cols: 12, rows: 3 };

function createScreenWithPane(env?: TerminalEnvironment) {
  const screen = new Screen();
  const pane = new Emulator({ cols: 10, rows: 3 });
  const view = new PaneViewport(pane);
  const layers = [
    { rect: { col: 0, row: 0, cols: 10, rows: 3 }, source: view },
    { rect: { col: 10, row: 0, cols: 1, rows: 3 }, source: createFillSource('|') },
  ];
  screen.setScene({ layers, cursor: view });
  return { screen, pane, view, outer: new OuterTerminal(screen, SIZE, env) };
}

function waitForRows(outer: OuterTerminal, ...rows: string[]): Promise<void> {
  return waitForAssertion(() =>
    expect(outer.text).toBe([0, 1, 2].map((row) => `${(rows[row] ?? '').padEnd(10)}|`).join('\n')),
  );
}

describe('painting', () => {
  test.for([
    [{ COLORTERM: 'truecolor' }, '\x1b[1;38;2;255;135;0mx'],
    [{ TERM: 'xterm-256color' }, '\x1b[1;38;5;208mx'],
    [{ TERM: 'xterm' }, '\x1b[1;93mx'],
    [{ COLORTERM: 'truecolor', NO_COLOR: '1' }, '\x1b[1mx'],
  ] as const)('the colour depth matches %o', async ([env, expected]) => {
    const { pane, outer } = createScreenWithPane(env);
    pane.write('\x1b[1;38;2;255;135;0mx');
    await waitForRows(outer, 'x');
    expect(outer.received).toContain(expected);
  });

  test("the cursor has the pane's position and shape", async () => {
    const { pane, outer } = createScreenWithPane();
    pane.write('\nab\x1b[3 q');
    await waitForRows(outer, '', 'ab');
    expect([outer.emulator.cursor, outer.emulator.cursorShape]).toEqual([{ col: 2, row: 1 }, 3]);
    pane.write('\x1b[?25l');
    await waitForAssertion(() => expect(outer.emulator.cursorShape).toBeUndefined());
  });

  test('a border keeps its column on a terminal with other emoji widths', async () => {
    const { pane, outer } = createScreenWithPane();
    pane.write('❤️🚀👩‍👩‍👧abcd');
    await waitForAssertion(() => expect(outer.text).toContain('abcd|'));
    const unpatchedTerminal = new headless.Terminal({ ...SIZE, allowProposedApi: true });
    await new Promise<void>((done) => unpatchedTerminal.write(outer.received, done));
    expect(unpatchedTerminal.buffer.active.getLine(0)?.translateToString(true, 6, 11)).toBe('abcd|');
  });

  test('beside a flood an echo is painted first, but never as one row of a new scene', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const screen = new Screen();
    const [typed, flood] = [1, 30].map((rows) => new PaneViewport(new Emulator({ cols: 100, rows })));
    const layers = [typed, flood].map((source, row) => ({
      rect: { col: 0, row, ...source.emulator.size },
      source,
    }));
    screen.setScene({ layers, cursor: typed });
    const outer = new OuterTerminal(screen, { cols: 100, rows: 31 });
    const advanceAndGetText = async (milliseconds) => {
      vi.advanceTimersByTime(milliseconds);
      for (const _ of [1, 2]) await new Promise(setImmediate);
      return outer.text;
    };
    await advanceAndGetText(0);
    flood.emulator.write('a'.repeat(3000));
    await advanceAndGetText(20);
    flood.emulator.write('b'.repeat(3000));
    screen.expectEcho(typed);
    typed.emulator.write('k');
    expect(await advanceAndGetText(0)).toMatch(/^k[a\s]+$/);
    expect(await advanceAndGetText(40)).toMatch(/^k[b\s]+$/);

    screen.setScene({ layers: [layers[0], { ...layers[1], source: createFillSource('c') }], cursor: typed });
    screen.expectEcho(typed);
    typed.emulator.write('l');
    expect(await advanceAndGetText(0)).toMatch(/^kl[c\s]+$/);
  });

  test('an echo needs no timer, and an idle or detached screen has no timer', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const { screen, pane, view, outer } = createScreenWithPane();
    screen.expectEcho(view);
    pane.write('k');
    await new Promise(setImmediate);
    expect(outer.text).toMatch(/^k/);
    vi.runAllTimers();
    outer.connection.detach();
    pane.write('unseen');
    expect(vi.getTimerCount()).toBe(0);
  });
});

describe('a scrolled view', () => {
  test('keeps its position under new output, and follows the output again at the bottom', async () => {
    const { pane, view, outer } = createScreenWithPane();
    pane.write('1\r\n2\r\n3\r\n4\r\n5');
    view.scrollBy(-99);
    pane.write('\r\n6');
    await waitForRows(outer, '1', '2', '3');
    expect([view.scrollOffset, outer.emulator.cursorShape]).toEqual([3, undefined]);
    view.scrollBy(99);
    pane.write('\r\n7');
    await waitForRows(outer, '5', '6', '7');
  });

  test('follows the copy cursor, and shows the selection and the matches', async () => {
    const { pane, view, outer } = createScreenWithPane();
    pane.write('one two\r\n2\r\n3\r\n4');
    const cursor = { col: 2, row: 0 };
    view.setHighlights({
      cursor,
      selection: { from: cursor, to: { col: 1, row: 0 } },
      matches: searchText(pane, 'two'),
    });
    await waitForRows(outer, 'one two', '2', '3');
    expect(outer.received).toContain('o\x1b[7mne');
    expect(outer.received).toContain('33mtwo');
    expect(outer.emulator.cursor).toEqual(cursor);
    view.followOutput();
    await waitForRows(outer, '2', '3', '4');
  });
});

describe('clients', () => {
  test('the size follows the client that last typed, and a smaller one is clipped', async () => {
    const { screen, pane, outer } = createScreenWithPane();
    const small = new OuterTerminal(screen, { cols: 4, rows: 1 });
    expect(screen.size).toEqual({ cols: 4, rows: 1 });
    outer.type('x');
    pane.write('abc端');
    await waitForAssertion(() =>
      expect([screen.size, small.text, outer.text[3]]).toEqual([SIZE, 'abc', '端']),
    );
    outer.resetConnection();
    await waitForAssertion(() => expect(screen.size).toEqual({ cols: 4, rows: 1 }));
  });

  test('a stalled client skips frames, blocks no other, and then gets the latest frame', async () => {
    const { screen, pane, outer } = createScreenWithPane();
    const stalled = new OuterTerminal(screen, SIZE);
    await waitForRows(stalled);
    const resume = stalled.stall();
    for (const text of ['first', 'other', 'final']) {
      pane.write(`\r${text}`);
      await waitForRows(outer, text);
    }
    resume();
    await waitForRows(stalled, 'final');
    expect(stalled.received).not.toContain('other');
  });

  test('a suspended client receives no output, and is repainted on resume', async () => {
    const { screen, pane, outer } = createScreenWithPane();
    const other = new OuterTerminal(screen, SIZE);
    await waitForRows(outer);
    outer.connection.suspend();
    outer.emulator.write('\x1b[2J\x1b[2Heditor');
    pane.write('news');
    await waitForRows(other, 'news');
    expect(outer.text).toBe('\neditor');
    outer.connection.resume();
    await waitForRows(outer, 'news');
  });

  test("the terminal's colours are queried, again when its theme changes, and are never input", async () => {
    const { screen, outer } = createScreenWithPane();
    const [colors, input] = [vi.fn(), vi.fn()];
    screen.on('colors', colors).on('input', input);
    await waitForAssertion(() =>
      expect(colors).toHaveBeenLastCalledWith(expect.objectContaining({ dark: true })),
    );
    const light = { foreground: '#111111', background: '#fafafa', dark: false };
    outer.emulator.setColors({ ...light, palette: [] });
    await waitForAssertion(() => expect(colors).toHaveBeenLastCalledWith(expect.objectContaining(light)));
    expect(input).not.toHaveBeenCalled();
  });

  test('hostile text stays text in a title, a notification and a copy', async () => {
    const { screen, outer } = createScreenWithPane();
    const hostile = 'a\x07\x1b\\\x9c\x1b[2Jb';
    const listener = vi.fn();
    outer.emulator
      .on('title', listener)
      .on('notify', listener)
      .on('clipboard', listener)
      .on('bell', listener);
    screen.setTitle(hostile);
    screen.sendNotification(hostile);
    screen.writeClipboard(hostile);
    await waitForRows(outer);
    expect(listener.mock.calls.flat()).toEqual(['a \\ [2Jb', 'a \\ [2Jb', hostile]);
  });
});
