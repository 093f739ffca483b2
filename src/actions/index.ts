import type * as z from 'zod';
import type { Action } from './action';
import { changeActions } from './changes';
import { checkingActions } from './checking';
import { claimActions } from './claims';
import { configActions } from './config';
import { draftActions } from './drafts';
import { forwardingActions } from './forwarding';
import { inboxActions } from './inbox';
import { leadActions } from './lead';
import { messageActions } from './messages';
import { nestedAgentActions } from './nested-agents';
import { paneActions } from './panes';
import { planActions } from './plans';
import { renameActions } from './rename';
import { reportActions } from './reports';
import { requestActions } from './requests';
import { sessionActions } from './session';
import { taskActions } from './tasks';
import { teamActions } from './team';
import { usageActions } from './usage';
import { workspaceActions } from './workspaces';

const DECLARED_ACTIONS = [
  ...messageActions,
  ...inboxActions,
  ...draftActions,
  ...requestActions,
  ...planActions,
  ...forwardingActions,
  ...reportActions,
  ...usageActions,
  ...paneActions,
  ...teamActions,
  ...claimActions,
  ...checkingActions,
  ...renameActions,
  ...nestedAgentActions,
  ...taskActions,
  ...leadActions,
  ...changeActions,
  ...workspaceActions,
  ...configActions,
  ...sessionActions,
];

export type DeclaredAction = (typeof DECLARED_ACTIONS)[number];

/** These types check calls by name, without loading any action's code. */
export type ActionArgs<Name extends Actions['name'], Actions extends Action = DeclaredAction> = z.input<
  Extract<Actions, { name: Name }>['args']
>;
export type ActionResult<Name extends Actions['name'], Actions extends Action = DeclaredAction> = Awaited<
  ReturnType<Extract<Actions, { name: Name }>['run']>
>;

export const ACTIONS: readonly Action[] = DECLARED_ACTIONS;
