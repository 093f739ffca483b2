import { type Pane, STOPPED_EXIT } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';

/** Calls `listener` when a pane exits by itself or is closed, but not for a restart. `description` follows the pane's name. */
export function onPaneDeparture(
  paneRegistry: PaneRegistry,
  listener: (pane: Pane, description: string) => void,
): void {
  paneRegistry.on('state', (pane, state) => {
    if (state === 'exited' && pane.exitInfo !== STOPPED_EXIT)
      listener(pane, `has exited (${pane.exitInfo?.summary})`);
  });
  paneRegistry.on('remove', (pane) => {
    if (pane.exitInfo === STOPPED_EXIT) listener(pane, 'was closed');
  });
}
