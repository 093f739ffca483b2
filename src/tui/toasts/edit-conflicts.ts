import type { EditConflictService } from '../../features/edit-conflicts/edit-conflict-service';
import { showToast, type ViewStore } from '../store/view';

export function showEditConflictEvents(editConflictService: EditConflictService, view: ViewStore): void {
  editConflictService.on('conflict', (summary) => showToast(view, summary, true));
}
