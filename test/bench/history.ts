// Times search, resize and capture on full scrollback buffers. See docs/performance.md.
import { Emulator } from '../../src/terminal/emulator';
import { searchText } from '../../src/terminal/search-text';
import { generateText } from './text.mjs';

const output = generateText('plain', 1).replaceAll('\n', '\r\n');
const panes = Array.from({ length: 32 }, () => new Emulator({ cols: 98, rows: 23 }));
for (const pane of panes) pane.write(output);

function printDuration(label: string, operation: (pane: Emulator) => unknown): void {
  const startTime = performance.now();
  panes.forEach(operation);
  console.log(`| ${label} | ${Math.round(performance.now() - startTime)} ms |`);
}

console.log('| 32 panes of 10,000 lines | Time |\n| --- | --- |');
printDuration('Search for a rare text', (pane) => searchText(pane, 'retry retry retry'));
printDuration('Search for one letter', (pane) => searchText(pane, 'e'));
printDuration('Resize from 98x23 to 60x40', (pane) => pane.resize({ cols: 60, rows: 40 }));
printDuration('First search after that, which wraps the history', (pane) =>
  searchText(pane, 'retry retry retry'),
);
printDuration('Capture with history', (pane) => pane.getText({ history: true }));
