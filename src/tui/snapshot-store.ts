import { isDeepStrictEqual } from 'node:util';
import { createStore, type StoreApi } from 'zustand/vanilla';
import { needsAttention, parseMessageId } from '../features/messages/message';
import { createMessageReport } from '../features/messages/message-report';
import { getUsageReport } from '../features/usage/usage-report';
import type { TuiServices } from './actions/view-action';
import type { PaneSummary, WorkspaceSnapshot } from './store/snapshot';

/** A dialog shows ages in seconds, and a frame in minutes. */
const DIALOG_TICK_MS = 1000;
const FRAME_TICK_MS = 20_000;
/** Coalesces a burst of changes into one snapshot. */
const MIN_REFRESH_INTERVAL_MS = 30;

/** Preserves the identity of an unchanged value, so that its selectors cause no render. */
function reuseIfEqual<Value>(previous: Value | undefined, next: Value): Value {
  return previous !== undefined && isDeepStrictEqual(previous, next) ? previous : next;
}

function takeSnapshot(services: TuiServices, previous?: WorkspaceSnapshot): WorkspaceSnapshot {
  const { paneRegistry, messageRepository, view, revision } = services;
  const pending = services.approvalService.listPendingItems();
  const waitingMessages = messageRepository.table.listUnsettled().filter(needsAttention);
  const latestProblem = messageRepository.table.getLatestProblem();
  const panes = paneRegistry.all.map((pane, index): PaneSummary => {
    const { id, name, agent, state, stateSince, exitInfo, metadata } = pane;
    return reuseIfEqual(previous?.panes[index], {
      ...{ id, name, agent, state, stateSince, exitInfo, metadata },
      number: index + 1,
      capabilities: pane.capabilities,
      command: pane.record.spec.run,
      activity: view.getState().unseenActivity.get(id),
      badges: [...pane.badges.values()],
      usage: getUsageReport(services, pane),
      waitingMessages: waitingMessages.filter(({ to }) => to.paneId === id).length,
      request: pending.find(({ paneId, kind }) => paneId === id && kind !== 'message')?.kind,
    });
  });
  const toastMessages = view
    .getState()
    .toast?.messageIds?.map((label) =>
      createMessageReport(messageRepository.requireMessage(parseMessageId(label))),
    );
  return {
    workspace: services.paths.name,
    revision: revision.getState(),
    now: Date.now(),
    panes: reuseIfEqual(previous?.panes, panes),
    counts: reuseIfEqual(previous?.counts, messageRepository.table.getCounts()),
    problem: reuseIfEqual(previous?.problem, latestProblem && createMessageReport(latestProblem)),
    pending: reuseIfEqual(previous?.pending, pending),
    total: reuseIfEqual(previous?.total, services.usageService.getWorkspaceTotal()),
    toastMessages: reuseIfEqual(previous?.toastMessages, toastMessages ?? []),
  };
}

/** Mirrors the workspace's data. It runs no timer unless the screen shows an age. */
export function createSnapshotStore(services: TuiServices): StoreApi<WorkspaceSnapshot> {
  const { view, revision, paneRegistry } = services;
  const store = createStore(() => takeSnapshot(services));
  let refreshTimer: NodeJS.Timeout | undefined;
  let tickTimer: NodeJS.Timeout | undefined;

  function refreshSnapshot(): void {
    clearTimeout(refreshTimer);
    clearTimeout(tickTimer);
    refreshTimer = undefined;
    store.setState(takeSnapshot(services, store.getState()));
    if (view.getState().overlay) tickTimer = setTimeout(refreshSnapshot, DIALOG_TICK_MS);
    else if (paneRegistry.all.some(({ state }) => state === 'working'))
      tickTimer = setTimeout(refreshSnapshot, FRAME_TICK_MS);
  }

  revision.subscribe(() => {
    refreshTimer ??= setTimeout(
      refreshSnapshot,
      Math.max(0, store.getState().now + MIN_REFRESH_INTERVAL_MS - Date.now()),
    );
  });
  paneRegistry.on('add', refreshSnapshot).on('remove', refreshSnapshot);
  view.subscribe(({ overlay, toast, unseenActivity }, previous) => {
    if (
      overlay !== previous.overlay ||
      toast !== previous.toast ||
      unseenActivity !== previous.unseenActivity
    )
      refreshSnapshot();
  });
  return store;
}
