import { once } from 'es-toolkit';
import { createStore, type StoreApi } from 'zustand/vanilla';
import { type AttachedTerminal, runAction } from '../actions/action';
import { describeError, UserError } from '../lib/errors';
import type { TuiServices } from './actions/view-action';
import { warmUpMarkdownLexer } from './document/markdown-lexer';
import type { UiContext } from './hooks/ui-context';
import { createSnapshotStore } from './snapshot-store';
import type { WorkspaceSnapshot } from './store/snapshot';
import { showToast, type ViewStore } from './store/view';
import { resolveTheme } from './theme/resolved-theme';

const TOAST_DURATION_MS = 4000;
const ERROR_TOAST_DURATION_MS = 8000;

function scheduleToastExpiry(view: ViewStore): void {
  let timer: NodeJS.Timeout | undefined;
  function restartTimer(): void {
    clearTimeout(timer);
    const visibleToast = view.getState().toast;
    if (!visibleToast) return;
    const durationMs = visibleToast.isError ? ERROR_TOAST_DURATION_MS : TOAST_DURATION_MS;
    timer = setTimeout(() => view.setState({ toast: undefined }), durationMs);
  }
  view.subscribe((current, previous) => current.toast !== previous.toast && restartTimer());
  restartTimer();
}

/** Warms the lexer up as soon as a Markdown request is pending, before the human opens it. */
function scheduleMarkdownWarmUp(snapshot: StoreApi<WorkspaceSnapshot>): void {
  const warmUp = once(warmUpMarkdownLexer);
  const warmUpIfNeeded = ({ pending }: WorkspaceSnapshot): void => {
    if (pending.some(({ format }) => format === 'markdown')) void warmUp();
  };
  warmUpIfNeeded(snapshot.getState());
  snapshot.subscribe(warmUpIfNeeded);
}

export function createUiContext(
  services: TuiServices,
  getLastTerminal: () => AttachedTerminal | undefined,
): UiContext {
  const { view, settings } = services;
  const snapshot = createSnapshotStore(services);
  scheduleToastExpiry(view);
  scheduleMarkdownWarmUp(snapshot);

  function getTerminal(): AttachedTerminal {
    const terminal = getLastTerminal();
    if (!terminal) throw new UserError('No terminal is attached.');
    return terminal;
  }

  return {
    view,
    settings,
    snapshot,
    getTerminal,
    theme: createStore(() => resolveTheme(settings.getState(), { isDark: true, term: '' })),
    call(action, args) {
      const caller = { kind: 'screen', terminal: getTerminal() } as const;
      return runAction(services, action, args, { caller, signal: new AbortController().signal, emit() {} });
    },
    showError(error) {
      if (!(error instanceof UserError)) services.log(`fault: ${(error as Error).stack}`);
      showToast(view, describeError(error), true);
    },
    closeDialog: () => view.setState({ overlay: undefined }),
  };
}
