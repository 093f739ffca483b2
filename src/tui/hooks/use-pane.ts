import type { PaneSummary } from '../store/snapshot';
import { useSnapshot } from './ui-context';

/** Undefined once the pane has closed. */
export function usePane(paneId: string | undefined): PaneSummary | undefined {
  return useSnapshot(({ panes }) => panes.find(({ id }) => id === paneId));
}
