import type { ReactElement } from 'react';
import { formatMentions } from '../../../lib/text/format';
import { Dialog, type DialogComponentProps } from '../../components/dialog';
import { Paragraph } from '../../components/paragraph';
import { useSnapshot, useUi } from '../../hooks/ui-context';
import { isBlockedInPane } from '../../store/snapshot';
import { focusPane } from '../../store/view';
import type { RequestPromptKind } from './answer-keys';
import { RequestView } from './request-view';
import { useRequestQueue } from './use-request-queue';

/** An agent's own dialog, such as one about trust, raises no request but also waits for the human. */
function EmptyQueue({ hasAnswered }: { hasAnswered: boolean }): ReactElement {
  const ui = useUi();
  const blockedPanes = useSnapshot(({ panes }) => panes).filter(isBlockedInPane);
  const [firstPane] = blockedPanes;
  const emptyText = hasAnswered ? 'That was the last request.' : 'Nothing needs you.';

  function goToPane(): void {
    focusPane(ui.view, firstPane?.id);
    ui.closeDialog();
  }

  return (
    <Dialog
      title="Requests"
      width={64}
      keys={firstPane ? [{ keys: ['p'], label: 'go to the pane', run: goToPane }] : []}
    >
      <Paragraph>
        {firstPane ? `At a dialog: ${formatMentions(blockedPanes.map(({ name }) => name))}.` : emptyText}
      </Paragraph>
      <Paragraph color="muted">
        {firstPane
          ? "An agent's own dialog is answered in its pane."
          : 'Plans, permissions, questions and held messages wait here.'}
      </Paragraph>
    </Dialog>
  );
}

/** The queue never closes by itself, because the next key would then reach a pane. `subject` is a request's id. */
export function RequestsDialog(
  props: DialogComponentProps & { initialPromptKind?: RequestPromptKind },
): ReactElement {
  const queue = useRequestQueue(props.subject);
  const { shownRequest, generation } = queue;
  if (!shownRequest) return <EmptyQueue hasAnswered={generation > 0} />;
  return (
    <RequestView
      key={generation}
      request={shownRequest}
      queue={queue}
      initialPromptKind={generation === 0 ? props.initialPromptKind : undefined}
    />
  );
}

/** The queue, already asking where the plan `subject` should go. */
export function ForwardPlanDialog({ subject }: DialogComponentProps): ReactElement {
  return <RequestsDialog subject={subject} initialPromptKind="forward" />;
}
