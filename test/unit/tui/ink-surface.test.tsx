import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { Text } from 'ink';
import { useState } from 'react';
import { expect, onTestFinished, test, vi } from 'vitest';
import { useKeyBindings } from '../../../src/tui/hooks/use-input-events';
import { useQuery } from '../../../src/tui/hooks/use-query';
import { InkSurface } from '../../../src/tui/host/ink-surface';
import { createFakeUi } from '../../support/render-component';

function createInkSurface(options) {
  const ui = createFakeUi();
  const inkSurface = new InkSurface(ui, 'surface', options);
  onTestFinished(() => inkSurface.dispose());
  const draw = vi.spyOn(inkSurface.surface, 'draw');
  const getFrames = () => draw.mock.calls.map(([frame]) => stripVTControlCharacters(frame).trim());
  return { ui, inkSurface, getFrames };
}

test('a render error is reported, and the next element is drawn', async () => {
  function Broken() {
    throw new Error('cannot draw');
  }
  const { ui, inkSurface, getFrames } = createInkSurface({});
  inkSurface.render(<Broken />, 20);
  await expect.poll(() => ui.errors).toContain('cannot draw');
  inkSurface.render(<Text>the next dialog</Text>, 20);
  expect(getFrames().at(-1)).toBe('the next dialog');
});

test("each key sees the previous key's state and query results, and causes one frame", async () => {
  function Counter() {
    const [count, setCount] = useState(1);
    const { data: doubled } = useQuery(count, async () => count * 2);
    const { data: next } = useQuery(doubled, async () => doubled + 1);
    useKeyBindings([{ keys: ['j'], run: () => setCount(next) }]);
    return <Text>{`${count} ${next}`.padEnd(8, '.')}</Text>;
  }
  const { inkSurface, getFrames } = createInkSurface({ coalescesCommits: true });
  inkSurface.render(<Counter />, 20);
  for (let keyCount = 0; keyCount < 3; keyCount++) {
    await nextTurn();
    inkSurface.dispatchInput({ type: 'key', key: 'j', text: 'j' });
  }
  await nextTurn();
  expect(getFrames().filter(Boolean)).toEqual(['1 3.....', '3 7.....', '7 15....', '15 31...']);
});
