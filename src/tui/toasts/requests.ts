import { formatRequestId } from '../../features/requests/request';
import type { RequestService } from '../../features/requests/request-service';
import { showToast, type ViewStore } from '../store/view';

export function showRequestEvents(requestService: RequestService, view: ViewStore): void {
  requestService.on('repeat', ({ id, pane }) =>
    showToast(view, `@${pane.name} repeats plan ${formatRequestId(id)} unchanged: answer it in the pane.`),
  );
}
