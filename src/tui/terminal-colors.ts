import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Pane } from '../panes/pane';
import type { PaneRegistry } from '../panes/pane-registry';
import { createObjectCodec } from '../storage/codec';
import { StoredTerminalColors } from '../storage/schemas/terminal-colors';
import type { TerminalColors } from '../terminal/model/colors';
import type { WorkspacePaths } from '../workspace/paths';
import type { ViewStore } from './store/view';

const colorsCodec = createObjectCodec<TerminalColors, StoredTerminalColors>({
  foreground: 'foreground',
  background: 'background',
  dark: 'dark',
  palette: 'palette',
});

function readStoredColors(file: string): TerminalColors | undefined {
  try {
    return colorsCodec.decode(StoredTerminalColors.parse(JSON.parse(readFileSync(file, 'utf8'))));
  } catch {
    return undefined; // No terminal has reported its colours yet.
  }
}

/**
 * Sets the attached terminal's colours on every pane. Most programs query them once at start-up, so panes that
 * start detached get the last colours that any workspace stored.
 */
export function syncTerminalColors(paths: WorkspacePaths, paneRegistry: PaneRegistry, view: ViewStore): void {
  const file = join(paths.dataDirectory, '../../terminal-colors.json');
  function applyColors(pane: Pane): void {
    const { colors } = view.getState();
    if (colors) pane.terminal.setColors(colors);
  }
  view.setState({ colors: readStoredColors(file) });
  view.subscribe(({ colors }, previous) => {
    if (isDeepStrictEqual(colors, previous.colors)) return;
    paneRegistry.all.forEach(applyColors);
    if (colors) writeFileSync(file, JSON.stringify(colorsCodec.encode(colors)));
  });
  paneRegistry.on('add', applyColors).all.forEach(applyColors);
}
