import type { Pane } from '../../panes/pane';
import type { VerificationJob } from './claim';

export function isChecker(pane: Pane): boolean {
  return pane.record.spec.role === 'checker';
}

export function isJobOwner(pane: Pane, job: VerificationJob | undefined): boolean {
  return job?.ownerPaneId === pane.id;
}

/** The role alone qualifies, because an agent lists its tools at startup, when there may be no job yet. */
export function isWriter(pane: Pane, job: VerificationJob | undefined): boolean {
  return pane.record.spec.role === 'writer' || isJobOwner(pane, job);
}
