import * as z from 'zod';
import { defineAction, NO_ARGS, SCREEN_ONLY } from './action';
import { MessageIdSchema } from './messages';

const MessageIdArgs = z.object({ id: MessageIdSchema });

export const releaseMessage = defineAction({
  name: 'message.release',
  summary: 'Release a held message',
  callers: SCREEN_ONLY,
  args: MessageIdArgs,
  run: ({ inboxService }, { id }) => inboxService.releaseMessage(id),
});

export const retryMessage = defineAction({
  name: 'message.retry',
  summary: 'Send a failed message again',
  callers: SCREEN_ONLY,
  args: MessageIdArgs,
  run: ({ inboxService }, { id }) => inboxService.retryMessage(id),
});

export const redirectMessage = defineAction({
  name: 'message.redirect',
  summary: 'Send a message to another pane instead',
  callers: SCREEN_ONLY,
  args: MessageIdArgs.extend({ to: z.string() }),
  run: ({ inboxService }, { id, to }) => inboxService.redirectMessage(id, to),
});

export const declineMessage = defineAction({
  name: 'message.decline',
  summary: 'Decline a waiting message',
  callers: SCREEN_ONLY,
  args: MessageIdArgs.extend({ note: z.string().optional() }),
  run: ({ inboxService }, { id, note }) => inboxService.declineMessage(id, note),
});

export const dismissMessage = defineAction({
  name: 'message.dismiss',
  summary: 'Take a message out of the counts',
  callers: SCREEN_ONLY,
  args: MessageIdArgs,
  run: ({ inboxService }, { id }) => inboxService.dismissMessage(id),
});

/** Called by the inbox for the selected message, including while no terminal has the focus. */
export const viewMessage = defineAction({
  name: 'message.view',
  summary: 'Read a message',
  callers: SCREEN_ONLY,
  args: MessageIdArgs,
  run: ({ inboxService }, { id }) => inboxService.viewMessage(id),
});

export const dismissAllFailed = defineAction({
  name: 'message.dismiss-all',
  summary: 'Dismiss every undelivered and declined message',
  callers: SCREEN_ONLY,
  args: NO_ARGS,
  keys: [],
  run: ({ inboxService }) => inboxService.dismissFailedMessages(),
});

export const inboxActions = [
  releaseMessage,
  retryMessage,
  redirectMessage,
  declineMessage,
  dismissMessage,
  dismissAllFailed,
  viewMessage,
];
