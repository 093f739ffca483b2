import { isDeepStrictEqual } from 'node:util';
import type { PaneRegistry } from '../../panes/pane-registry';
import { openCollection } from '../../storage/collection';
import type { Database } from '../../storage/database';
import { HUDDLE } from '../../workspace/pane-names';
import type { MessageService } from '../messages/delivery/message-service';
import { getPaneAddress } from '../messages/message';
import { findSourceState } from './claim';
import { isChecker, isJobOwner } from './job-roles';
import { createCheckerNotification, createOwnerNotification } from './notifications';
import { claimNotificationCodec } from './verification-codec';
import type { VerificationService } from './verification-service';

/** Sends the checkers and the job's owner each change that concerns them, exactly once. */
export function startClaimNotifier(
  verification: VerificationService,
  database: Database,
  paneRegistry: PaneRegistry,
  messageService: MessageService,
): void {
  const notifiedStates = openCollection(database, 'claims-told', claimNotificationCodec);

  function notifyPanes(): void {
    const { job } = verification;
    const panes = paneRegistry.all.filter(
      (pane) => job && pane.run && (isChecker(pane) || isJobOwner(pane, job)),
    );
    if (panes.length === 0) return;
    const { report, record } = verification;
    // A new job, or a new final file, resets what each pane has been sent.
    const jobKey = `${record.startedAt} ${record.job.final}`;
    for (const pane of panes) {
      const stored = notifiedStates.get(pane.id);
      const notifiedState = stored?.jobKey === jobKey ? stored.notifiedState : { items: [] };
      const previousSources = findSourceState(record, notifiedState.label ?? '');
      const notification = isChecker(pane)
        ? createCheckerNotification(report, pane.name, notifiedState, previousSources)
        : createOwnerNotification(report, notifiedState, previousSources);
      if (isDeepStrictEqual(notification.notifiedState, notifiedState)) continue;
      database.transaction(() => {
        notifiedStates.put(pane.id, { jobKey, notifiedState: notification.notifiedState });
        const kind = notification.startsTurn ? 'plain' : 'notice';
        if (notification.text)
          messageService.sendMessage({
            from: HUDDLE,
            to: [getPaneAddress(pane)],
            text: notification.text,
            kind,
          });
      });
    }
  }

  // A microtask, so that consecutive synchronous changes arrive as one message.
  verification.on('change', () => queueMicrotask(notifyPanes));
  paneRegistry.on('state', (_pane, _state, previousState) => previousState === 'exited' && notifyPanes());
}
