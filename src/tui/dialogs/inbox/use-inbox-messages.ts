import { useLayoutEffect, useMemo, useState } from 'react';
import { viewMessage } from '../../../actions/inbox';
import { listMessages } from '../../../actions/messages';
import { parseMessageId } from '../../../features/messages/message';
import type { MessageReport } from '../../../features/messages/message-report';
import { type UiContext, useUi } from '../../hooks/ui-context';
import { useQuery } from '../../hooks/use-query';

export const STATE_FILTERS = ['all', 'undelivered', 'deferred', 'declined', 'unread', 'delivered'] as const;

/** The limit grows by this many messages whenever the selection reaches it. */
const PAGE_SIZE = 100;

export type InboxFilter = {
  readonly state: (typeof STATE_FILTERS)[number];
  readonly search: string;
  readonly thread?: string;
};

/** `groupIndex` is 0 for problems, 1 for unread notes and 2 for the rest. */
type InboxEntry = { readonly message: MessageReport; readonly groupIndex: number };

/** Each group is newest first. A thread is one group, oldest first. */
async function loadEntries(
  ui: UiContext,
  { state, search, thread }: InboxFilter,
  limit: number,
  pinnedGroups: ReadonlyMap<string, number>,
): Promise<InboxEntry[]> {
  const isUnreadOnly = state === 'unread';
  const args = {
    ...{ search, thread, limit },
    state: state === 'all' || isUnreadOnly ? undefined : state,
    unread: state === 'all' ? undefined : isUnreadOnly,
  };
  const attentionGroups = thread ? [] : [false, true].filter((unread) => unread === (args.unread ?? unread));
  const entries = new Map<string, InboxEntry>();
  const addEntry = (message: MessageReport, groupIndex: number) =>
    entries.getOrInsert(message.id, { message, groupIndex: pinnedGroups.get(message.id) ?? groupIndex });

  for (const unread of attentionGroups) {
    for (const message of await ui.call(listMessages, { ...args, unread, attention: true }))
      addEntry(message, Number(unread));
  }
  for (const message of await ui.call(listMessages, args)) addEntry(message, 2);
  for (const [id, groupIndex] of pinnedGroups) {
    if (!entries.has(id)) addEntry(await ui.call(viewMessage, { id }), groupIndex);
  }
  const direction = thread ? 1 : -1;
  return [...entries.values()].sort(
    (a, b) =>
      a.groupIndex - b.groupIndex ||
      direction * (parseMessageId(a.message.id) - parseMessageId(b.message.id)),
  );
}

/**
 * The inbox's list and selection. A message that has been selected keeps its position until the filter changes,
 * even once it is read or resolved. Down therefore visits every message, and a key never acts on another one.
 */
export function useInboxMessages(initialState: InboxFilter['state']) {
  const ui = useUi();
  const createListing = (filter: InboxFilter) => ({
    filter,
    limit: PAGE_SIZE,
    pinnedGroups: new Map<string, number>(),
  });
  const [listing, setListing] = useState(() => createListing({ state: initialState, search: '' }));
  const { filter, limit, pinnedGroups } = listing;
  const [selectedId, setSelectedId] = useState<string>();
  const { data, isLoading, reload } = useQuery([filter, limit], () =>
    loadEntries(ui, filter, limit, pinnedGroups),
  );
  const entries = data ?? [];
  const selectedIndex = Math.max(
    0,
    entries.findIndex(({ message }) => message.id === selectedId),
  );
  const messages = useMemo(() => data?.map(({ message }) => message), [data]);
  const selectedEntry = entries[selectedIndex];

  // A passive effect could run after the next key, and undo its selection.
  useLayoutEffect(() => {
    if (isLoading || !selectedEntry) return;
    pinnedGroups.set(selectedEntry.message.id, selectedEntry.groupIndex);
    setSelectedId(selectedEntry.message.id);
  }, [isLoading, selectedEntry, pinnedGroups]);

  return {
    filter,
    reload,
    selectedIndex,
    /** Undefined until the first load. */
    messages,
    selectMessage: setSelectedId,
    selectIndex(index: number): void {
      setSelectedId(entries[index]?.message.id);
      if (index >= limit - 1) setListing({ ...listing, limit: limit + PAGE_SIZE });
    },
    updateFilter: (changes: Partial<InboxFilter>) => setListing(createListing({ ...filter, ...changes })),
  };
}
