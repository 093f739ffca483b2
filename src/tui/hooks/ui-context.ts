import { createContext, use } from 'react';
import type * as z from 'zod';
import { useStore } from 'zustand';
import type { StoreApi } from 'zustand/vanilla';
import type { Action, AttachedTerminal } from '../../actions/action';
import type { Settings } from '../../workspace/config/settings';
import type { WorkspaceSnapshot } from '../store/snapshot';
import type { ViewState, ViewStore } from '../store/view';
import type { ResolvedTheme } from '../theme/resolved-theme';

/** The components' only access to the workspace: they read these stores and call actions. */
export type UiContext = {
  readonly view: ViewStore;
  readonly snapshot: StoreApi<WorkspaceSnapshot>;
  readonly settings: StoreApi<Settings>;
  readonly theme: StoreApi<ResolvedTheme>;
  /** Returns the terminal that sent the last input. */
  getTerminal(): AttachedTerminal;
  /** Runs `action` as the human at that terminal. */
  call<Args extends z.ZodObject, Result>(
    action: Action<string, Args, Result>,
    args: z.input<Args>,
  ): Promise<Awaited<Result>>;
  showError(error: unknown): void;
  /** Inside a dialog, closes only that dialog, and does nothing once it is closed. */
  closeDialog(): void;
};

export const UiProvider = createContext<UiContext | undefined>(undefined);

export function useUi(): UiContext {
  const ui = use(UiProvider);
  if (!ui) throw new Error('useUi() requires a UiProvider ancestor.');
  return ui;
}

export function useView<Slice>(selector: (view: ViewState) => Slice): Slice {
  return useStore(useUi().view, selector);
}

export function useSnapshot<Slice>(selector: (snapshot: WorkspaceSnapshot) => Slice): Slice {
  return useStore(useUi().snapshot, selector);
}

export function useSettings(): Settings {
  return useStore(useUi().settings);
}

export function useTheme(): ResolvedTheme {
  return useStore(useUi().theme);
}
