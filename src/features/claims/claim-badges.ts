import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { VerificationService } from './verification-service';

/** Setting a badge emits `change`, so setting an unchanged text from a `change` listener would recurse. */
function updateBadge(pane: Pane, key: string, text: string | undefined): void {
  if (pane.badges.get(key) !== text) pane.setBadge(key, text);
}

/** Shows a read-only pane's confinement level on its frame, and on a writer's frame that there is no job yet. */
export function maintainClaimBadges(verification: VerificationService, paneRegistry: PaneRegistry): void {
  function updateBadges(pane: Pane): void {
    const { readOnly, role } = pane.record.spec;
    const confinement = pane.metadata.confinement ?? 'not enforced';
    updateBadge(pane, 'read-only', readOnly && pane.session ? `read-only: ${confinement}` : undefined);
    updateBadge(pane, 'claims', role === 'writer' && !verification.job ? 'no job: prefix, v' : undefined);
  }
  paneRegistry.on('change', updateBadges);
  verification.on('change', () => paneRegistry.all.forEach(updateBadges));
}
