import type { SignOffService } from '../../features/claims/sign-off-service';
import type { SourceWatcher } from '../../features/claims/source-watcher';
import { describeError } from '../../lib/errors';
import { showToast, type ViewStore } from '../store/view';

export function showClaimEvents(
  sourceWatcher: SourceWatcher,
  signOffService: SignOffService,
  view: ViewStore,
): void {
  sourceWatcher.on('failure', (error) =>
    showToast(view, `The job's files cannot be watched: ${describeError(error)}`, true),
  );
  signOffService.on('userRequest', (subject) => view.setState({ overlay: { name: 'requests', subject } }));
}
