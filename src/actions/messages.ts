import * as z from 'zod';
import type { MessageSender } from '../features/messages/delivery/message-service';
import { parseMessageId } from '../features/messages/message';
import {
  createMessageReport,
  formatMessageSummary,
  type MessageReport,
} from '../features/messages/message-report';
import { HUMAN, SCRIPT } from '../workspace/pane-names';
import { ALL_CALLERS, type Caller, defineAction } from './action';
import { canReadMessage, isWritable, requireReadableMessage, requireWritable } from './authorization';

export const MessageIdSchema = z
  .string()
  .regex(/^m?\d{1,15}$/i, 'expected a message id such as m12')
  .transform(parseMessageId);

const MessageKindSchema = z.enum(['plain', 'ask', 'fyi']).default('plain');

function getSender(caller: Caller): MessageSender {
  if (caller.kind === 'pane') return caller.pane;
  return caller.kind === 'screen' ? HUMAN : SCRIPT;
}

function formatToolResult(message: MessageReport): string {
  const advice = {
    deferred: ' It goes by itself: do not send it again.',
    undelivered: ' It will not be sent again by itself. The human can see that.',
  }[message.state as string];
  return `${formatMessageSummary(message)}.${advice ?? ''}`;
}

export const sendLine = defineAction({
  name: 'message.send',
  summary: 'Send a message',
  callers: ALL_CALLERS,
  /** `body` is appended to the text of `line`, and is not searched for mentions. */
  args: z.object({ line: z.string(), body: z.string().default(''), kind: MessageKindSchema }),
  run: async ({ messageService }, { line, body, kind }, { caller }) =>
    (await messageService.sendLine(getSender(caller), line, body, kind)).map(createMessageReport),
});

const sendToolMessage = defineAction({
  name: 'message.tell',
  summary: 'Message a colleague',
  callers: ['pane'],
  args: z.object({
    to: z.string().describe('A pane\'s name, several with commas between, "all", or "you" for the human'),
    text: z.string().describe('The whole message. The receiver has none of your context.'),
    kind: MessageKindSchema.describe(
      'ask: their final reply comes back to you. fyi: waits for their next turn, waking nobody.',
    ),
  }),
  tool: {
    name: 'send',
    description:
      "Send a message to another pane of this huddle. Answers with the message's id and true state.",
    isOffered: isWritable,
    formatResult: (reports: MessageReport[]) => reports.map(formatToolResult).join('\n'),
  },
  async run({ messageService }, { to, text, kind }, { caller }) {
    const sendRequest = { from: caller.pane, to: to.split(/[\s,]+/).filter(Boolean), text, kind };
    return (await messageService.sendAndGetStatus(sendRequest, { awaitReceipt: true })).map(
      createMessageReport,
    );
  },
});

const checkMessage = defineAction({
  name: 'message.check',
  summary: 'Check a message',
  callers: ALL_CALLERS,
  args: z.object({ id: MessageIdSchema.describe('As in m12') }),
  tool: {
    name: 'check_message',
    description:
      'The present state of a message that you sent, and its reason. Use it instead of sending again.',
    formatResult: formatToolResult,
  },
  run({ messageRepository }, { id }, { caller }) {
    const message = messageRepository.requireMessage(id);
    requireReadableMessage(caller, message);
    return { ...createMessageReport(message), history: messageRepository.table.getHistory(id) };
  },
});

const declineReceivedMessage = defineAction({
  name: 'message.refuse',
  summary: 'Decline a message that it received',
  callers: ['pane'],
  args: z.object({
    id: MessageIdSchema.describe('As in m12'),
    reason: z.string().trim().min(1).max(2000).describe('Why not, in a sentence'),
  }),
  tool: {
    name: 'decline_message',
    description:
      'Say that you will not act on a message that you received. Its sender and the human see your reason.',
    isOffered: isWritable,
    formatResult: formatMessageSummary,
  },
  run({ messageService }, { id, reason }, { caller }) {
    // `reason` reaches the sender, so declining counts as sending a message.
    requireWritable(caller.pane, 'decline messages');
    return createMessageReport(messageService.declineReceivedMessage(caller.pane, id, reason));
  },
});

export const listMessages = defineAction({
  name: 'message.list',
  summary: 'List the messages',
  callers: ALL_CALLERS,
  args: z.object({
    state: z.enum(['sending', 'deferred', 'delivered', 'declined', 'undelivered']).optional(),
    attention: z.boolean().optional(),
    unread: z.boolean().optional(),
    thread: MessageIdSchema.optional(),
    search: z.string().optional(),
    notices: z.boolean().optional(),
    limit: z.int().min(1).optional(),
  }),
  run: ({ messageRepository }, filter, { caller }) =>
    messageRepository.table
      .list(filter, (message) => canReadMessage(caller, message))
      .map(createMessageReport),
});

const waitForMessages = defineAction({
  name: 'message.wait',
  summary: 'Wait for messages to settle',
  callers: ALL_CALLERS,
  args: z.object({ ids: z.array(MessageIdSchema), seconds: z.number().min(0).max(2_000_000) }),
  async run({ messageRepository, messageService }, { ids, seconds }, { caller, signal }) {
    const readableIds = ids.filter((id) => canReadMessage(caller, messageRepository.requireMessage(id)));
    return (await messageService.waitUntilSettled(readableIds, seconds * 1000, signal)).map(
      createMessageReport,
    );
  },
});

export const messageActions = [
  sendLine,
  sendToolMessage,
  checkMessage,
  declineReceivedMessage,
  listMessages,
  waitForMessages,
];
