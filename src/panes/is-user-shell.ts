import type { Pane } from './pane';

/** Whether the pane is a writable plain command with no role, so that its commands and edits are the user's own. */
export function isUserShell({ capabilities, record: { spec } }: Pane): boolean {
  return !capabilities.isAutonomous && !spec.role && !spec.readOnly;
}
