import { ACTIONS } from '../../actions';
import { demoActions } from '../../demo/actions';
import { focusActions } from './focus';
import { historyActions } from './history';
import { layoutActions } from './layout';
import { openLink } from './links';
import { overlayActions } from './overlays';
import { restartPane } from './panes';
import { defineOverlayAction, type TuiAction } from './view-action';

/** Every action. The help, the palette and the prefix bar list those with keys in this order. */
export const ALL_ACTIONS: readonly TuiAction[] = [
  ...overlayActions,
  restartPane,
  ...focusActions,
  ...layoutActions,
  ...historyActions,
  openLink,
  defineOverlayAction({
    name: 'workspace.switch',
    summary: 'Switch to another workspace',
    keys: ['w'],
    hint: 'workspace',
    overlay: 'workspaces',
  }),
  defineOverlayAction({ name: 'theme', summary: 'Choose a theme', keys: [], overlay: 'themes' }),
  ...ACTIONS,
  ...demoActions,
];
