import type { ComponentType } from 'react';
import type { DialogComponentProps } from '../components/dialog';
import { ChangesDialog } from './changes/changes-dialog';
import { ClaimsDialog } from './claims/claims-dialog';
import { ComposerDialog } from './composer/composer-dialog';
import { ClosePaneDialog, QuitDialog, RestartPaneDialog } from './confirmations';
import { HelpDialog } from './help-dialog';
import { InboxDialog } from './inbox/inbox-dialog';
import { LauncherDialog } from './launcher/launcher-dialog';
import { PaletteDialog } from './palette-dialog';
import { RenamePaneDialog } from './rename-pane-dialog';
import { ForwardTextDialog } from './requests/forward-text-dialog';
import { ForwardPlanDialog, RequestsDialog } from './requests/requests-dialog';
import { SearchDialog } from './search-dialog';
import { TasksDialog } from './tasks/tasks-dialog';
import { ThemesDialog } from './themes-dialog';
import { UsageDialog } from './usage/usage-dialog';
import { WorkspacesDialog } from './workspaces-dialog';

/** Keyed by the name that an action puts in the view's `overlay`. */
export const DIALOGS: Readonly<Record<string, ComponentType<DialogComponentProps>>> = {
  changes: ChangesDialog,
  claims: ClaimsDialog,
  close: ClosePaneDialog,
  composer: ComposerDialog,
  'forward-plan': ForwardPlanDialog,
  'forward-text': ForwardTextDialog,
  help: HelpDialog,
  inbox: InboxDialog,
  launcher: LauncherDialog,
  palette: PaletteDialog,
  quit: QuitDialog,
  rename: RenamePaneDialog,
  requests: RequestsDialog,
  restart: RestartPaneDialog,
  search: SearchDialog,
  tasks: TasksDialog,
  themes: ThemesDialog,
  usage: UsageDialog,
  workspaces: WorkspacesDialog,
};
