import { useRef, useState } from 'react';
import { forwardPlan } from '../../../actions/forwarding';
import { declineMessage, releaseMessage } from '../../../actions/inbox';
import { sendLine } from '../../../actions/messages';
import { discardPlan, editPlan } from '../../../actions/plans';
import { approveRequest, rejectRequest, replyToRequest } from '../../../actions/requests';
import { raiseBudget } from '../../../actions/usage';
import { type PendingItem, RAISE_BUDGET_CHOICE } from '../../../features/requests/pending-item';
import { UserError } from '../../../lib/errors';
import { useUi } from '../../hooks/ui-context';
import { focusPane, showMessageToast, showToast } from '../../store/view';
import type { ForwardArguments } from './forward-prompt';
import { deleteRequestDrafts } from './request-prompt';
import type { RequestQueue } from './use-request-queue';

export const REQUEST_CLOSED_MESSAGE = 'This request is no longer open: nothing was answered.';

/** The messages that an answer sent or changed. */
type AffectedMessages = { readonly id: string } | readonly { readonly id: string }[];

export type RequestActions = ReturnType<typeof useRequestActions>;

/** Everything that the human can do with `request`. Each rejects with the error to show. */
export function useRequestActions(request: PendingItem, queue: RequestQueue) {
  const ui = useUi();
  const { id, kind, pane } = request;
  const [isAnswering, setIsAnswering] = useState(false);
  const isAnsweringRef = useRef(false);

  /** Runs `send` unless an answer is already on its way, shows `toastText`, and moves to the next request. */
  async function complete(toastText: string, send: () => Promise<AffectedMessages>): Promise<void> {
    if (isAnsweringRef.current) return;
    isAnsweringRef.current = true;
    setIsAnswering(true);
    try {
      const messages = await send();
      await deleteRequestDrafts(ui, request);
      // A toast also brings the snapshot up to date.
      showMessageToast(ui.view, [messages ?? []].flat(), toastText);
      queue.showNextAfterAnswer(id);
    } finally {
      isAnsweringRef.current = false;
      setIsAnswering(false);
    }
  }

  function answer(toastText: string, send: () => Promise<AffectedMessages>): Promise<void> {
    return complete(toastText, () => {
      if (!ui.snapshot.getState().pending.some((item) => item.id === id))
        throw new UserError(REQUEST_CLOSED_MESSAGE);
      return send();
    });
  }

  return {
    isAnswering,
    approve(choiceIds: readonly string[]): Promise<void> {
      if (kind !== 'message') {
        const toastText = kind === 'question' ? 'Answered.' : `Approved for @${pane}.`;
        return answer(toastText, () => ui.call(approveRequest, { id, choices: [...choiceIds] }));
      }
      return choiceIds.includes(RAISE_BUDGET_CHOICE.id)
        ? answer('Raised the budget.', () => ui.call(raiseBudget, { name: pane }).then(() => []))
        : answer('Released.', () => ui.call(releaseMessage, { id }));
    },
    reject: (note: string) =>
      kind === 'message'
        ? answer('Declined.', () => ui.call(declineMessage, { id, note }))
        : answer('Rejected.', () => ui.call(rejectRequest, { id, note })),
    reply: (text: string) => answer('Answered.', () => ui.call(replyToRequest, { id, text })),
    forward: (forwardArguments: ForwardArguments) =>
      answer('Approved and forwarded.', () => ui.call(forwardPlan, { id, ...forwardArguments })),
    discard: () => answer('Discarded.', () => ui.call(discardPlan, { id }).then(() => [])),
    sendMessage: (body: string) => complete('', () => ui.call(sendLine, { line: `@${pane}`, body })),
    async edit(): Promise<void> {
      const text = await ui.getTerminal().editText(request.text);
      if (!text?.trim()) throw new UserError('The editor failed or left nothing, so the plan is unchanged.');
      if (text.trimEnd() === request.text.trimEnd()) return showToast(ui.view, 'The plan is unchanged.');
      const editedId = await ui.call(editPlan, { id, text });
      showToast(ui.view, 'Your edit is kept. Nothing is approved yet.');
      queue.showRequest(editedId);
    },
    goToPane(): void {
      if (!ui.snapshot.getState().panes.some((summary) => summary.id === request.paneId))
        throw new UserError(`@${pane} is closed.`);
      focusPane(ui.view, request.paneId);
      ui.closeDialog();
    },
  };
}
