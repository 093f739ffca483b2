import type { UiContext } from '../hooks/ui-context';
import type { DialogHost } from '../host/dialog-host';
import type { InkSurface } from '../host/ink-surface';
import type { PaneViewport } from '../renderer/sources';
import type { CopyMode } from './copy-mode';

/** Everything on screen that an input event can be routed to. */
export type InputTargets = {
  readonly ui: UiContext;
  /** By pane id. */
  readonly viewports: ReadonlyMap<string, PaneViewport>;
  readonly dialogHost: DialogHost;
  readonly statusBar: InkSurface | undefined;
  readonly copyMode: CopyMode | undefined;
};
