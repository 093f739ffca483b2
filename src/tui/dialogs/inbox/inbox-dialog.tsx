import { type ReactElement, useCallback, useMemo } from 'react';
import {
  declineMessage,
  dismissAllFailed,
  dismissMessage,
  redirectMessage,
  releaseMessage,
  retryMessage,
  viewMessage,
} from '../../../actions/inbox';
import type { MessageOperation } from '../../../features/messages/message-operations';
import type { MessageReport } from '../../../features/messages/message-report';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import getTextWidth from '../../../terminal/model/text-width';
import { Dialog, type DialogComponentProps } from '../../components/dialog';
import { Divider } from '../../components/divider';
import { List } from '../../components/list';
import { Paragraph } from '../../components/paragraph';
import { usePrompt } from '../../components/use-prompt';
import { useBodyHeight, useContentWidth } from '../../hooks/dialog-area';
import type { KeyBinding } from '../../hooks/input-dispatcher';
import { useUi, useView } from '../../hooks/ui-context';
import { createPageHint, createStepHint } from '../../hooks/use-navigation-keys';
import { useQuery } from '../../hooks/use-query';
import { GLYPHS } from '../../theme/glyphs';
import { MessageDetail, type ViewedMessage } from './message-detail';
import { formatMessageRoute, MessageRow } from './message-row';
import { type InboxFilter, STATE_FILTERS, useInboxMessages } from './use-inbox-messages';

const DIALOG_WIDTH = 124;
const DIALOG_HEIGHT = 30;
const MAX_ROUTE_WIDTH = 28;

function formatFilter({ state, search, thread }: InboxFilter): string {
  return [
    state !== 'all' && state,
    thread && `thread ${thread}`,
    search && `"${formatSingleLine(search, 30)}"`,
  ]
    .filter(Boolean)
    .join(` ${GLYPHS.separator} `);
}

function measureColumns(messages: readonly MessageReport[]): { idWidth: number; maxRouteWidth: number } {
  const getMaxWidth = (format: (message: MessageReport) => string): number =>
    messages.reduce((maxWidth, message) => Math.max(maxWidth, getTextWidth(format(message))), 0);
  return { idWidth: getMaxWidth(({ id }) => id), maxRouteWidth: getMaxWidth(formatMessageRoute) };
}

/** `subject` is the initial state filter. */
export function InboxDialog({ subject }: DialogComponentProps): ReactElement | null {
  const ui = useUi();
  const width = useContentWidth(DIALOG_WIDTH);
  const bodyHeight = useBodyHeight(DIALOG_HEIGHT);
  const inbox = useInboxMessages(STATE_FILTERS.find((state) => state === subject) ?? 'all');
  const { filter, messages, selectedIndex } = inbox;
  const selectedId = messages?.[selectedIndex]?.id;
  // Viewing marks a note as read only while the window has the focus, so it is repeated when the focus returns.
  const isWatched = useView(({ isWatched }) => isWatched);
  const { data: viewed, reload: reloadViewed } = useQuery([selectedId, isWatched], () =>
    selectedId === undefined ? undefined : ui.call(viewMessage, { id: selectedId }),
  );
  const { prompt, openPrompt, closePrompt } = usePrompt();
  const { idWidth, maxRouteWidth } = useMemo(() => measureColumns(messages ?? []), [messages]);
  const routeWidth = Math.min(MAX_ROUTE_WIDTH, Math.floor(width / 4), maxRouteWidth);
  const renderMessage = useCallback(
    (message: MessageReport, row: { width: number }) => (
      <MessageRow message={message} width={row.width} idWidth={idWidth} routeWidth={routeWidth} />
    ),
    [idWidth, routeWidth],
  );
  if (!messages) return null;

  async function applyOperation(operation: Promise<MessageReport>, nextId?: string): Promise<void> {
    closePrompt();
    const { id } = await operation;
    await Promise.all([inbox.reload(), reloadViewed()]);
    inbox.selectMessage(nextId ?? id);
  }

  function createOperationKeys({ id, remedies }: ViewedMessage): KeyBinding[] {
    const askForRecipient = () =>
      openPrompt({
        label: 'Send it to',
        submitLabel: 'redirect',
        names: ui.snapshot.getState().panes.map(({ name }) => name),
        onSubmit: (to) => applyOperation(ui.call(redirectMessage, { id, to: to.trim() })),
      });
    const bindings: Record<MessageOperation, KeyBinding> = {
      release: { keys: ['r'], run: () => applyOperation(ui.call(releaseMessage, { id })) },
      retry: { keys: ['t'], run: () => applyOperation(ui.call(retryMessage, { id })) },
      redirect: { keys: ['e'], run: askForRecipient },
      decline: { keys: ['d'], run: () => applyOperation(ui.call(declineMessage, { id })) },
      dismiss: {
        keys: ['x'],
        run: () => applyOperation(ui.call(dismissMessage, { id }), messages?.[selectedIndex + 1]?.id),
      },
    };
    return remedies.map((operation) => ({ ...bindings[operation], label: operation }));
  }

  function askForSearch(): void {
    openPrompt({
      label: 'Search',
      submitLabel: 'search',
      initialText: filter.search,
      onSubmit(text) {
        closePrompt();
        inbox.updateFilter({ search: text.trim() });
      },
    });
  }

  const nextState = STATE_FILTERS[(STATE_FILTERS.indexOf(filter.state) + 1) % STATE_FILTERS.length];
  return (
    <Dialog
      title="Inbox"
      subtitle={formatFilter(filter) || 'all messages'}
      width={DIALOG_WIDTH}
      height={DIALOG_HEIGHT}
      prompt={prompt}
      keys={[
        ...(viewed && viewed.id === selectedId ? createOperationKeys(viewed) : []),
        { keys: ['X'], run: () => ui.call(dismissAllFailed, {}) },
        createStepHint('select'),
        {
          keys: ['enter'],
          label: filter.thread ? 'all threads' : 'thread',
          run: () => inbox.updateFilter({ thread: filter.thread ? undefined : viewed?.thread }),
        },
        { keys: ['tab'], label: 'filter', run: () => inbox.updateFilter({ state: nextState }) },
        { keys: ['/'], label: 'search', run: askForSearch },
        createPageHint('read'),
      ]}
    >
      {messages.length === 0 ? (
        <Paragraph color="muted">
          {formatFilter(filter)
            ? 'No message matches. Tab changes the filter, and / the search.'
            : 'No messages yet. Write one in the composer, or with huddle send.'}
        </Paragraph>
      ) : (
        <>
          <List
            items={messages}
            selectedIndex={selectedIndex}
            onSelect={inbox.selectIndex}
            height={Math.max(1, Math.min(messages.length, Math.floor(bodyHeight / 2)))}
            navigationKeys="steps"
            renderItem={renderMessage}
          />
          <Divider />
          {viewed && <MessageDetail key={viewed.id} message={viewed} width={width} />}
        </>
      )}
    </Dialog>
  );
}
