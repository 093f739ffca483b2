import { type ReactElement, useMemo, useState } from 'react';
import { findForwardableText, forwardText } from '../../../actions/forwarding';
import type { ForwardableText } from '../../../features/requests/forwarding-service';
import { formatMentions } from '../../../lib/text/format';
import { Dialog, type DialogComponentProps } from '../../components/dialog';
import { DocumentView, measureDocument } from '../../components/document-view';
import { Paragraph } from '../../components/paragraph';
import { joinDocuments } from '../../document/text-document';
import { useContentWidth, useDialogArea } from '../../hooks/dialog-area';
import { useUi } from '../../hooks/ui-context';
import { useActionResult } from '../../hooks/use-action-result';
import { useDocumentNavigation } from '../../hooks/use-document-navigation';
import { createStepHint } from '../../hooks/use-navigation-keys';
import { showMessageToast } from '../../store/view';
import { GLYPHS } from '../../theme/glyphs';
import { createForwardKeys, type ForwardArguments, ForwardPrompt } from './forward-prompt';
import { createReviewDocument, createTextDocument, REQUEST_DIALOG_WIDTH } from './request-document';
import { type DraftOwner, deleteRequestDrafts } from './request-prompt';

type ForwardStep =
  | { readonly name: 'prompt'; readonly isImmediate: boolean }
  | { readonly name: 'reading' }
  | { readonly name: 'sent'; readonly to: readonly string[] };

function ForwardTextView({ forwardable }: { forwardable: ForwardableText }): ReactElement {
  const ui = useUi();
  const { id, pane, text } = forwardable;
  const width = useContentWidth(REQUEST_DIALOG_WIDTH);
  const screenHeight = useDialogArea().size.rows;
  const [step, setStep] = useState<ForwardStep>({ name: 'prompt', isImmediate: false });
  const [owner] = useState<DraftOwner>(() => ({
    id: 'reply',
    kind: 'plan',
    paneId: ui.snapshot.getState().panes.find(({ name }) => name === pane)?.id,
  }));
  const document = useMemo(
    () => joinDocuments([createReviewDocument(text, width), createTextDocument(text, 'markdown', width)]),
    [text, width],
  );
  const navigation = useDocumentNavigation(document);
  const [isSending, setIsSending] = useState(false);

  async function forward(forwardArguments: ForwardArguments): Promise<void> {
    if (isSending) return;
    setIsSending(true);
    try {
      const messages = await ui.call(forwardText, { ...forwardable, ...forwardArguments });
      await deleteRequestDrafts(ui, owner);
      showMessageToast(ui.view, messages, 'Approved and forwarded.');
      setStep({ name: 'sent', to: messages.map(({ to }) => to) });
    } finally {
      setIsSending(false);
    }
  }

  // It stays open after sending, because a second Enter would otherwise reach a pane.
  const forwardKeys =
    step.name === 'sent' ? [] : createForwardKeys((isImmediate) => setStep({ name: 'prompt', isImmediate }));
  return (
    <Dialog
      title={`@${pane} ${GLYPHS.separator} ${id ? `plan ${id}` : 'last reply, as a plan to build'}`}
      width={REQUEST_DIALOG_WIDTH}
      bodyHeight={measureDocument(document, screenHeight)}
      keys={[...forwardKeys, createStepHint('scroll')]}
      footer={
        step.name === 'sent' && (
          <Paragraph color="good">{`${GLYPHS.delivered} Approved for ${formatMentions(step.to)} to build.`}</Paragraph>
        )
      }
      prompt={
        step.name === 'prompt' && (
          <ForwardPrompt
            owner={owner}
            isImmediate={step.isImmediate}
            onSubmit={forward}
            onCancel={() => setStep({ name: 'reading' })}
          />
        )
      }
    >
      <DocumentView document={document} navigation={navigation} />
    </Dialog>
  );
}

/** Forwards what is not in the queue: the last reply of the pane named `subject`, or its answered plan. */
export function ForwardTextDialog({ subject = '' }: DialogComponentProps): ReactElement {
  // Loaded once, so that exactly the text on screen is forwarded.
  const { data, isLoading } = useActionResult(findForwardableText, { pane: subject }, { isLive: false });
  if (data) return <ForwardTextView forwardable={data} />;
  return (
    <Dialog title={`@${subject}`} width={64}>
      <Paragraph color="muted">
        {isLoading ? `Reading${GLYPHS.ellipsis}` : 'There is nothing to forward.'}
      </Paragraph>
    </Dialog>
  );
}
