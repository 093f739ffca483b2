import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import * as z from 'zod';
import { NO_ARGS } from '../../actions/action';
import { UserError } from '../../lib/errors';
import type { Pane } from '../../panes/pane';
import { getLineRange, getRangeText } from '../../terminal/buffer-range';
import { searchText } from '../../terminal/search-text';
import type { ViewState } from '../store/view';
import {
  defineOverlayAction,
  defineViewAction,
  requireFocusedPane,
  requireFocusedPaneId,
  type TuiServices,
} from './view-action';

/** The limit of the search dialog's list. In copy mode, `n` reaches older matches. */
export const MAX_MATCHES_PER_PANE = 100;

/** One match with its context. `indexFromNewest` is 0 for the pane's newest match. */
export type HistoryMatch = {
  readonly pane: string;
  readonly name: string;
  readonly indexFromNewest: number;
  readonly before: string;
  readonly match: string;
  readonly after: string;
};

function findPaneMatches({ id, name, terminal: { emulator } }: Pane, query: string): HistoryMatch[] {
  return searchText(emulator, query, MAX_MATCHES_PER_PANE)
    .reverse()
    .map((range, indexFromNewest) => {
      const line = getLineRange(emulator, range.from);
      const from = { col: 0, row: Math.max(line.from.row, range.from.row - 1) };
      const to = { ...line.to, row: Math.min(line.to.row, range.to.row + 2) };
      const text = getRangeText(emulator, { from, to });
      const end = getRangeText(emulator, { from, to: range.to }).length;
      const start = Math.max(0, end - query.trimEnd().length);
      return {
        pane: id,
        name,
        indexFromNewest,
        before: text.slice(0, start),
        match: text.slice(start, end),
        after: text.slice(end),
      };
    });
}

export const findInHistory = defineViewAction({
  name: 'history.find',
  summary: "Find a text in the panes' histories",
  args: z.object({ query: z.string(), pane: z.string() }),
  async run({ paneRegistry }, { query, pane }) {
    // Yields to the event loop between panes, so that output and keys are not stalled.
    await yieldToEventLoop();
    const searchedPane = paneRegistry.findById(pane);
    return searchedPane ? findPaneMatches(searchedPane, query) : [];
  },
});

function requireCopied({ view }: TuiServices): NonNullable<ViewState['copied']> {
  const { copied } = view.getState();
  if (!copied) throw new UserError('Nothing is copied yet: select some text in a pane first.');
  return copied;
}

const startCopyMode = defineViewAction({
  name: 'history.scroll',
  summary: 'Scroll, select and copy',
  args: NO_ARGS,
  keys: ['['],
  hint: 'scroll',
  run: (services) =>
    services.view.setState({ overlay: undefined, copyMode: { paneId: requireFocusedPaneId(services) } }),
});

const pageUp = defineViewAction({
  name: 'history.page',
  summary: 'Scroll back one page',
  args: NO_ARGS,
  keys: ['pageup'],
  run: (services) =>
    services.view.setState({
      overlay: undefined,
      copyMode: { paneId: requireFocusedPaneId(services), pageUp: true },
    }),
});

export const searchHistory = defineOverlayAction({
  name: 'history.search',
  summary: 'Search this pane, or all',
  keys: ['/'],
  hint: 'search',
  overlay: 'search',
  getSubject: requireFocusedPaneId,
});

const searchAll = defineOverlayAction({
  name: 'history.searchAll',
  summary: 'Search all panes',
  keys: [],
  overlay: 'search',
});

const pasteCopiedText = defineViewAction({
  name: 'history.paste',
  summary: 'Paste what was last copied',
  args: NO_ARGS,
  keys: [']'],
  run(services) {
    const { text } = requireCopied(services);
    services.view.setState({ overlay: undefined, copyMode: undefined });
    requireFocusedPane(services).keyboard.sendUserInput({ type: 'paste', text });
  },
});

export const sendSelection = defineOverlayAction({
  name: 'history.send',
  summary: 'Send the selection to a pane',
  keys: ['s'],
  overlay: 'composer',
  getSubject: (services) => formatQuotation(requireCopied(services)),
});

/** The fence is longer than any in the text, so the reader can tell where the user's own words resume. */
function formatQuotation({ text, from }: NonNullable<ViewState['copied']>): string {
  const longestFenceLength = (text.match(/`{3,}/g) ?? []).reduce(
    (maxLength, run) => Math.max(maxLength, run.length),
    2,
  );
  const fence = '`'.repeat(longestFenceLength + 1);
  return `From the screen of ${from}:\n${fence}\n${text}\n${fence}`;
}

export const historyActions = [
  startCopyMode,
  pageUp,
  searchHistory,
  searchAll,
  findInHistory,
  pasteCopiedText,
  sendSelection,
];
