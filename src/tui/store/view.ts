import { createStore, type StoreApi } from 'zustand/vanilla';
import type { TerminalColors } from '../../terminal/model/colors';
import type { Size } from '../../terminal/model/terminal-view';
import { AUTO_LAYOUT, type Layout } from '../layout';

/** The part of the view that survives a restart. */
export type ViewArrangement = {
  readonly focus: string | undefined;
  readonly zoomed: boolean;
  readonly layout: Layout;
};

/** A transient notice. One with `messageIds` shows those messages' current states. */
export type Toast = {
  readonly text: string;
  readonly isError: boolean;
  readonly messageIds?: readonly string[];
};

/** An event in a pane that the user was not watching. */
export type PaneActivity = 'finished' | 'rang';

/** Copy mode. After a search it starts at a match, indexed from the newest, since a resize renumbers rows. */
export type CopyModeState = {
  readonly paneId: string;
  readonly match?: { readonly query: string; readonly indexFromNewest: number };
  readonly pageUp?: boolean;
};

/** The view state, shared by all attached terminals. */
export type ViewState = ViewArrangement & {
  readonly size: Size;
  /** The colours that a terminal last reported. */
  readonly colors: TerminalColors | undefined;
  readonly lastFocus: string | undefined;
  /** `subject` is the dialog's argument, such as a request id or a pane id. */
  readonly overlay: { readonly name: string; readonly subject?: string } | undefined;
  /** Whether the last key was the prefix. */
  readonly isPrefixed: boolean;
  readonly toast: Toast | undefined;
  /** A line of guidance above the status bar. */
  readonly hint: string | undefined;
  readonly copyMode: CopyModeState | undefined;
  /** The last text that the user copied, and the name of its pane. */
  readonly copied: { readonly text: string; readonly from: string } | undefined;
  /** A terminal is attached, and its window has the focus. */
  readonly isWatched: boolean;
  /** By pane id, oldest first. */
  readonly unseenActivity: ReadonlyMap<string, PaneActivity>;
  /** The count of pending requests in other workspaces. */
  readonly peerRequestCount: number;
  /** The validation error of the config on disk, which is then not in use. */
  readonly configError: string | undefined;
};

export type ViewStore = StoreApi<ViewState>;

/** The size until a terminal attaches: large enough that detached agents' screens stay readable. */
const DETACHED_SIZE: Size = { cols: 200, rows: 50 };

export function createViewStore(stored: ViewArrangement | undefined): ViewStore {
  return createStore<ViewState>(() => ({
    focus: undefined,
    zoomed: false,
    layout: AUTO_LAYOUT,
    ...stored,
    size: DETACHED_SIZE,
    colors: undefined,
    lastFocus: undefined,
    overlay: undefined,
    isPrefixed: false,
    toast: undefined,
    hint: undefined,
    copyMode: undefined,
    copied: undefined,
    isWatched: false,
    unseenActivity: new Map(),
    peerRequestCount: 0,
    configError: undefined,
  }));
}

export function focusPane(view: ViewStore, id: string | undefined): void {
  const { focus } = view.getState();
  if (id !== focus) view.setState({ focus: id, lastFocus: focus });
}

/** The focused pane, while an attached terminal's window has the focus. */
export function getWatchedPaneId({ isWatched, focus }: ViewState): string | undefined {
  return isWatched ? focus : undefined;
}

/** Shows a toast with the live states of `messages`. */
export function showMessageToast(
  view: ViewStore,
  messages: readonly { readonly id: string }[],
  text = '',
): void {
  view.setState({ toast: { text, isError: false, messageIds: messages.map(({ id }) => id) } });
}

export function showToast(view: ViewStore, text: string, isError = false): void {
  view.setState({ toast: { text, isError } });
}
