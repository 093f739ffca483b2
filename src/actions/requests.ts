import * as z from 'zod';
import { ALL_CALLERS, defineAction, getUserName, NO_ARGS, SCREEN_ONLY } from './action';
import { canReadQueueEntry } from './authorization';

export const RequestIdSchema = z
  .string()
  .regex(/^r?\d{1,15}$/i, 'expected a request id such as r3')
  .transform((label) => Number(label.replace(/^r/i, '')));

const listRequests = defineAction({
  name: 'request.list',
  summary: 'List what waits for the human',
  callers: ALL_CALLERS,
  args: NO_ARGS,
  run: ({ approvalService }, _args, { caller }) =>
    approvalService.listPendingItems().filter((entry) => canReadQueueEntry(caller, entry)),
});

export const approveRequest = defineAction({
  name: 'request.approve',
  summary: 'Approve a request',
  callers: SCREEN_ONLY,
  args: z.object({
    id: RequestIdSchema,
    choices: z.array(z.string()).min(1, 'expected at least one choice id'),
  }),
  run: ({ approvalService }, { id, choices }, { caller }) =>
    approvalService.approveRequest(id, choices, getUserName(caller.terminal)),
});

export const replyToRequest = defineAction({
  name: 'request.reply',
  summary: 'Answer a question',
  callers: SCREEN_ONLY,
  args: z.object({ id: RequestIdSchema, text: z.string().trim().min(1, 'expected a non-empty answer') }),
  run: ({ approvalService }, { id, text }, { caller }) =>
    approvalService.replyToRequest(id, text, getUserName(caller.terminal)),
});

export const rejectRequest = defineAction({
  name: 'request.reject',
  summary: 'Reject a request',
  callers: SCREEN_ONLY,
  args: z.object({ id: RequestIdSchema, note: z.string().trim().default('') }),
  run: ({ approvalService }, { id, note }, { caller }) =>
    approvalService.rejectRequest(id, note, getUserName(caller.terminal)),
});

export const requestActions = [listRequests, approveRequest, replyToRequest, rejectRequest];
