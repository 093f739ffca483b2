import { formatChord } from '../lib/text/format-chord';
import type { TuiServices } from './actions/view-action';

/** Keeps the banner's hint at the demo's current step. */
export function syncDemoHint({
  demoService,
  view,
  revision,
  settings,
}: Pick<TuiServices, 'demoService' | 'view' | 'revision' | 'settings'>): void {
  const overlayOpenTimes = new Map<string, number>();

  function updateHint(): void {
    const overlay = view.getState().overlay?.name;
    if (overlay) overlayOpenTimes.set(overlay, Date.now());
    const hint = demoService.getHint(
      { overlay, overlayOpenTimes },
      formatChord(settings.getState().prefix[0] ?? ''),
    );
    if (hint !== view.getState().hint) view.setState({ hint });
  }

  revision.subscribe(updateHint);
  view.subscribe(({ overlay }, previous) => overlay !== previous.overlay && updateHint());
}
