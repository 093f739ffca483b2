import type { CleanResult, WorktreeService } from '../../features/worktrees/worktree-service';
import { showToast, type ViewStore } from '../store/view';

function formatCleanResult({ branch, removed, reason, kept }: CleanResult): string {
  if (!removed) return `${branch} stays: ${reason}.`;
  return `Removed the worktree ${branch}.${kept ? ` Its ignored files are in ${kept}.` : ''}`;
}

export function showWorktreeEvents(worktreeService: WorktreeService, view: ViewStore): void {
  worktreeService.on('merge', ({ branch, into }) => showToast(view, `Merged ${branch} into ${into}.`));
  worktreeService.on('interactiveClean', (results) => {
    const hasFailure = results.some(({ removed }) => !removed);
    showToast(
      view,
      results.map(formatCleanResult).join(' ') || 'There is no worktree to remove.',
      hasFailure,
    );
  });
}
