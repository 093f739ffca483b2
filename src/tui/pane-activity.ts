import { type Pane, STOPPED_EXIT } from '../panes/pane';
import type { PaneRegistry } from '../panes/pane-registry';
import type { ViewStore } from './store/view';
import { getWatchedPaneId, type PaneActivity } from './store/view';

/** Sends focus events to programs, and marks unseen activity in the panes without the focus. */
export function trackPaneActivity(paneRegistry: PaneRegistry, view: ViewStore): void {
  function markUnseen({ id }: Pane, activity: PaneActivity): void {
    const { unseenActivity } = view.getState();
    if (
      id === getWatchedPaneId(view.getState()) ||
      [activity, 'finished'].includes(unseenActivity.get(id) ?? '')
    )
      return;
    view.setState({ unseenActivity: new Map(unseenActivity).set(id, activity) });
  }

  function clearUnseen({ id }: Pane): void {
    const unseen = new Map(view.getState().unseenActivity);
    if (unseen.delete(id)) view.setState({ unseenActivity: unseen });
  }

  function subscribeToPane(pane: Pane): void {
    pane.terminal.on('bell', () => markUnseen(pane, 'rang')).on('notify', () => markUnseen(pane, 'rang'));
  }

  let watchedPane: Pane | undefined;
  view.subscribe(() => {
    const [previousPane, currentPane] = [
      watchedPane,
      paneRegistry.findById(getWatchedPaneId(view.getState())),
    ];
    if (previousPane === currentPane) return;
    watchedPane = currentPane;
    previousPane?.keyboard.sendUserInput({ type: 'focus', focused: false });
    currentPane?.keyboard.sendUserInput({ type: 'focus', focused: true });
    if (currentPane) clearUnseen(currentPane);
  });
  paneRegistry.all.forEach(subscribeToPane);
  paneRegistry.on('add', subscribeToPane).on('remove', clearUnseen);
  paneRegistry.on('state', (pane, state, previousState) => {
    // A plain program is "working" until its first prompt, and has finished nothing by then.
    const hasWorked =
      previousState === 'working' && (pane.capabilities.reportsState || pane.keyboard.hasEntered);
    if (state === 'exited' ? pane.exitInfo !== STOPPED_EXIT : state === 'idle' && hasWorked)
      markUnseen(pane, 'finished');
    else if (state === 'working' || state === 'starting') clearUnseen(pane);
  });
}
