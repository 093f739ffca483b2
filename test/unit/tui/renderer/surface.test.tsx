import { Box, Text } from 'ink';
import { render } from 'ink-testing-library';
import { expect, test } from 'vitest';
import { Screen } from '../../../../src/tui/renderer/screen';
import { markCaret, Surface } from '../../../../src/tui/renderer/sources';
import { OuterTerminal, waitForAssertion } from '../../../support/outer-terminal';

function renderFrame(frame: string, size = { cols: 10, rows: 3 }): OuterTerminal {
  const screen = new Screen();
  const surface = new Surface(size);
  surface.draw(frame);
  screen.setScene({ layers: [{ rect: { col: 1, row: 0, ...size }, source: surface }], cursor: surface });
  return new OuterTerminal(screen, { cols: 20, rows: 5 });
}

test('the real cursor sits at the caret of a wrapped Ink text', async () => {
  const { lastFrame } = render(
    <Box width={10}>
      <Text>hello there 端{markCaret(' ')}</Text>
    </Box>,
  );
  const outer = renderFrame(lastFrame() ?? '');
  await waitForAssertion(() => expect(outer.text).toBe(' hello\n there 端'));
  expect(outer.emulator.cursor).toEqual({ col: 9, row: 1 });
  expect(outer.emulator.cursorShape).toBe(5);
  expect(outer.received).not.toContain('53m');
});

test('a frame is clipped, and never wraps or scrolls', async () => {
  const outer = renderFrame('abcdefgh\nabc端\nthird', { cols: 4, rows: 2 });
  await waitForAssertion(() => expect(outer.text).toBe(' abcd\n abc'));
  expect(outer.emulator.cursorShape).toBeUndefined();
});

test('control sequences in a frame do nothing', async () => {
  const outer = renderFrame('a\x1b[2Jb\r\x1b]0;\n\x1b[1mnext');
  await waitForAssertion(() => expect(outer.text).toBe(' a[2Jb]0;\n next'));
});
