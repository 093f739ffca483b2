import { expect, test } from 'vitest';
import { Emulator } from '../../../src/terminal/emulator';

test('a megabyte can be copied, a longer sequence is dropped whole, and the next one works', () => {
  const emulator = new Emulator({ cols: 10, rows: 2 });
  const copied = [];
  emulator.on('clipboard', (text) => copied.push(text.length));
  for (const length of [1e6, 2e6, 3]) emulator.write(`\x1b]52;c;${btoa('x'.repeat(length))}\x07.`);
  emulator.write(`\x1bP$q${'x'.repeat(2e6)}\x1b\\ok`);
  expect(copied).toEqual([1e6, 3]);
  expect(emulator.getText().trim()).toBe('...ok');
});
