import * as z from 'zod';
import { defineAction, getUserName, SCREEN_ONLY } from './action';
import { RequestIdSchema } from './requests';

const ForwardOptionsArgs = z.object({
  to: z.array(z.string()).min(1, 'expected at least one pane name'),
  note: z.string().default(''),
  /** If false, the plan is deferred until the builder's turn ends. */
  now: z.boolean().default(false),
});

export const findForwardableText = defineAction({
  name: 'forward.find',
  summary: 'Find what a pane has to forward',
  callers: SCREEN_ONLY,
  args: z.object({ pane: z.string() }),
  run: ({ forwardingService, paneRegistry }, { pane }) =>
    forwardingService.getForwardableText(paneRegistry.requireByName(pane)),
});

export const forwardPlan = defineAction({
  name: 'request.forward',
  summary: 'Approve a plan and hand it to other panes',
  callers: SCREEN_ONLY,
  args: ForwardOptionsArgs.extend({ id: RequestIdSchema }),
  run: ({ forwardingService, requestService }, { id, ...options }, { caller }) =>
    forwardingService.forwardPlan(
      requestService.requireOpenRequest(id),
      options,
      getUserName(caller.terminal),
    ),
});

/** Takes the `text` that was displayed, because the pane may have produced a newer reply since. */
export const forwardText = defineAction({
  name: 'forward.text',
  summary: 'Hand a closed plan, or a reply as a plan, to other panes',
  callers: SCREEN_ONLY,
  args: ForwardOptionsArgs.extend({ id: RequestIdSchema.optional(), pane: z.string(), text: z.string() }),
  run: ({ forwardingService }, { id, pane, text, ...options }, { caller }) =>
    forwardingService.forwardText({ id, pane, text }, options, getUserName(caller.terminal)),
});

export const forwardingActions = [findForwardableText, forwardPlan, forwardText];
