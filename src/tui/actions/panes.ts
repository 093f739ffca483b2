import * as z from 'zod';
import { showToast } from '../store/view';
import { defineViewAction, requireFocusedPane } from './view-action';

export const restartPane = defineViewAction({
  name: 'pane.restart',
  summary: 'Restart the focused pane',
  /** Without `name`, a running pane needs a confirmation first. */
  args: z.object({ name: z.string().optional() }),
  keys: ['r'],
  async run({ paneRegistry, paneSupervisor, view }, { name }) {
    const pane =
      name === undefined ? requireFocusedPane({ paneRegistry, view }) : paneRegistry.requireByName(name);
    if (pane.run && name === undefined)
      return view.setState({ overlay: { name: 'restart', subject: pane.id } });
    await paneSupervisor.restartPane(pane);
    showToast(view, `Restarted @${pane.name}.`);
  },
});
