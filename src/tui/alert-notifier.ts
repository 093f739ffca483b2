import type { UiContext } from './hooks/ui-context';
import type { Screen } from './renderer/screen';
import { needsUser, type PaneSummary } from './store/snapshot';
import { getWatchedPaneId } from './store/view';

/** A pane's dialog, its request and its own notification arrive within this time, and cause one alert. */
const ALERT_COALESCE_MS = 1000;

function describeActivity(pane: PaneSummary): string | undefined {
  if (needsUser(pane)) return 'needs you';
  if (pane.activity === 'finished') return pane.exitInfo ? `ended with ${pane.exitInfo.summary}` : 'finished';
  return pane.activity && 'rang';
}

/** Rings the bell and sends a desktop notification for activity in an unwatched pane or another workspace. */
export class AlertNotifier {
  readonly #lastAlertTimes = new Map<string, number>();

  constructor(
    private readonly ui: UiContext,
    private readonly screen: Screen,
  ) {
    ui.snapshot.subscribe(({ panes }, previous) => {
      if (panes === previous.panes) return;
      for (const pane of panes) {
        const previousPane = previous.panes.find(({ id }) => id === pane.id);
        const [activity, previousActivity] = [
          describeActivity(pane),
          previousPane && describeActivity(previousPane),
        ];
        // Answering a request reveals the earlier activity, which has already been alerted.
        if (activity && activity !== previousActivity && !(previousPane && needsUser(previousPane)))
          this.notifyActivity(pane, activity);
      }
    });
    ui.view.subscribe(({ peerRequestCount }, previous) => {
      if (peerRequestCount > previous.peerRequestCount)
        this.#sendAlert('A request waits in another workspace');
    });
  }

  notifyActivity({ id, name }: Pick<PaneSummary, 'id' | 'name'>, text: string): void {
    if (id === getWatchedPaneId(this.ui.view.getState())) return;
    if (performance.now() - (this.#lastAlertTimes.get(id) ?? -ALERT_COALESCE_MS) < ALERT_COALESCE_MS) return;
    this.#lastAlertTimes.set(id, performance.now());
    this.#sendAlert(`@${name} ${text}`);
  }

  /** Forwards the bell of the pane `id` if that is the watched pane. */
  forwardBell(id: string): void {
    if (id === getWatchedPaneId(this.ui.view.getState()) && this.#isEnabled('bell')) this.screen.ringBell();
  }

  #isEnabled(kind: 'bell' | 'desktop'): boolean {
    return ['both', kind].includes(this.ui.settings.getState().notify);
  }

  #sendAlert(text: string): void {
    if (this.#isEnabled('bell')) this.screen.ringBell();
    if (this.#isEnabled('desktop'))
      this.screen.sendNotification(`${this.ui.snapshot.getState().workspace}: ${text}`);
  }
}
