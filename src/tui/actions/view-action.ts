import type * as z from 'zod';
import type { StoreApi } from 'zustand/vanilla';
import { type Action, type ActionDefinition, NO_ARGS, SCREEN_ONLY } from '../../actions/action';
import type { DemoServices } from '../../demo/actions';
import { UserError } from '../../lib/errors';
import type { Pane } from '../../panes/pane';
import type { ViewStore } from '../store/view';

/** The services of every action, and the state that only the TUI uses. */
export type TuiServices = DemoServices & {
  readonly view: ViewStore;
  /** Increments whenever a service's data changes. */
  readonly revision: StoreApi<number>;
  /** Appends to the log file. `line` must hold no secret and no message text. */
  log(line: string): void;
};

export type TuiAction = Action<string, z.ZodObject, unknown, TuiServices>;

/** An action that reads or changes the view. Only a key can run it. */
export function defineViewAction<Name extends string, Args extends z.ZodObject, Result>(
  action: Omit<ActionDefinition<Name, Args, Result, 'screen', TuiServices>, 'callers'>,
): Action<Name, Args, Result, TuiServices> {
  // `runAction` admits only the declared callers.
  return { ...action, callers: SCREEN_ONLY } as unknown as Action<Name, Args, Result, TuiServices>;
}

type OverlayActionSpec<Name extends string> = Pick<Action<Name>, 'name' | 'summary' | 'keys' | 'hint'> & {
  readonly overlay: string;
  /** Returns the overlay's `subject`. Throws if the overlay cannot open. */
  getSubject?(services: TuiServices): string | undefined;
};

/** An action whose only effect is to open `overlay`. */
export function defineOverlayAction<Name extends string>({
  overlay,
  getSubject,
  ...action
}: OverlayActionSpec<Name>) {
  return defineViewAction({
    ...action,
    args: NO_ARGS,
    run: (services) =>
      services.view.setState({ overlay: { name: overlay, subject: getSubject?.(services) } }),
  });
}

export function requireFocusedPane({ paneRegistry, view }: Pick<TuiServices, 'paneRegistry' | 'view'>): Pane {
  const pane = paneRegistry.findById(view.getState().focus);
  if (!pane) throw new UserError('There is no pane yet: open one first.');
  return pane;
}

export function requireFocusedPaneId(services: Pick<TuiServices, 'paneRegistry' | 'view'>): string {
  return requireFocusedPane(services).id;
}
