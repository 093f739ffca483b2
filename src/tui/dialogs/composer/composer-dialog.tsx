import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import { listDraftHistory } from '../../../actions/drafts';
import { sendLine } from '../../../actions/messages';
import { describeError } from '../../../lib/errors';
import { EVERYONE } from '../../../workspace/pane-names';
import { Dialog, type DialogComponentProps } from '../../components/dialog';
import { getPaneStateLabel } from '../../components/labels';
import { Paragraph } from '../../components/paragraph';
import { Spans } from '../../components/spans';
import { TextInput } from '../../components/text-input';
import { useSnapshot, useUi } from '../../hooks/ui-context';
import { useActionResult } from '../../hooks/use-action-result';
import { useDraft } from '../../hooks/use-draft';
import { showMessageToast } from '../../store/view';
import type { TextSpan } from '../../text/spans';
import { createTextBuffer, getBufferText, moveCaretByLine, type TextBuffer } from '../../text/text-buffer';
import { GLYPHS } from '../../theme/glyphs';
import { applyMentionCompletion, findMentionCompletion, type MentionCompletion } from './mention-completion';
import { type StoredComposerTexts, useDraftHistory } from './use-draft-history';

/** The number of names that stay visible before the one that Tab selected. */
const LEADING_NAME_COUNT = 2;

type ComposerState = {
  readonly buffer: TextBuffer;
  readonly errorMessage?: string;
  /** Set while Tab cycles through the candidates. */
  readonly cycle?: { readonly completion: MentionCompletion; readonly index: number };
};

function RecipientRow({
  names,
  selectedIndex,
}: {
  names: readonly string[];
  selectedIndex: number;
}): ReactElement {
  const panes = useSnapshot((snapshot) => snapshot.panes);
  const spanGroups = names.map((name, index): TextSpan[] => {
    const pane = panes.find((candidate) => candidate.name === name);
    const style = index === selectedIndex ? ({ role: 'accent', bold: true } as const) : {};
    return [{ text: `@${name} `, ...style }, ...(pane ? [getPaneStateLabel(pane)] : []), { text: '   ' }];
  });
  return <Spans spans={spanGroups.slice(Math.max(0, selectedIndex - LEADING_NAME_COUNT)).flat()} />;
}

function Composer({ stored, quotation }: { stored: StoredComposerTexts; quotation?: string }): ReactElement {
  const ui = useUi();
  const names = [...useSnapshot(({ panes }) => panes).map(({ name }) => name), EVERYONE];
  const { recallText, updateDraft, recordSentText } = useDraftHistory(stored);
  const [{ buffer, errorMessage, cycle }, setState] = useState<ComposerState>({
    buffer: createTextBuffer(stored.draft),
  });
  const completion = cycle?.completion ?? findMentionCompletion(buffer, names);
  const showError = (error: unknown): void =>
    setState((state) => ({ ...state, errorMessage: describeError(error) }));

  function editBuffer(next: TextBuffer, nextCycle?: ComposerState['cycle']): void {
    if (getBufferText(next) !== getBufferText(buffer)) updateDraft(getBufferText(next));
    setState({ buffer: next, cycle: nextCycle });
  }

  // The quotation goes below the draft, and the caret stays where the user's own words go.
  const insertQuotation = useEffectEvent((text: string) => editBuffer({ ...buffer, after: `\n${text}` }));
  useEffect(() => {
    if (quotation !== undefined) insertQuotation(quotation);
  }, [quotation]);

  function cycleMention(direction: 1 | -1): void {
    if (!completion) return;
    const count = completion.candidates.length;
    const index = ((cycle ? cycle.index + direction : Math.min(0, direction)) + count) % count;
    const name = completion.candidates[index];
    if (name) editBuffer(applyMentionCompletion(completion, name), { completion, index });
  }

  function moveCaretOrRecall(direction: 1 | -1): void {
    const moved = moveCaretByLine(buffer, direction);
    const recalled = moved ? undefined : recallText(direction);
    setState({ buffer: moved ?? (recalled === undefined ? buffer : createTextBuffer(recalled)) });
  }

  async function openEditor(): Promise<void> {
    const edited = await ui.getTerminal().editText(getBufferText(buffer));
    if (edited === undefined) showError('The editor failed, so the draft is as it was.');
    else editBuffer(createTextBuffer(edited.trimEnd()));
  }

  async function sendMessage(): Promise<void> {
    const line = getBufferText(buffer);
    const messages = await ui.call(sendLine, { line });
    recordSentText(line);
    ui.closeDialog();
    showMessageToast(ui.view, messages);
  }

  return (
    <Dialog
      title="Message"
      subtitle="@name text, sent as your own words"
      width={120}
      placement="bottom"
      keys={[
        { keys: ['enter'], label: 'send', run: () => sendMessage().catch(showError) },
        { keys: ['tab', 'shift+tab'], label: 'name', run: (key) => cycleMention(key === 'tab' ? 1 : -1) },
        { keys: ['alt+enter'], label: 'new line' },
        {
          keys: ['up', 'down'],
          keyLabel: GLYPHS.upDown,
          label: 'history',
          run: (key) => moveCaretOrRecall(key === 'up' ? -1 : 1),
        },
        { keys: ['ctrl+g'], keyLabel: '^G', label: 'editor', run: () => openEditor().catch(showError) },
        { keys: ['escape'], label: 'keep' },
      ]}
      footer={
        errorMessage ? (
          <Paragraph color="failure">{errorMessage}</Paragraph>
        ) : (
          <RecipientRow
            names={completion?.candidates.length ? completion.candidates : names}
            selectedIndex={cycle?.index ?? -1}
          />
        )
      }
    >
      <TextInput value={buffer} onChange={editBuffer} minHeight={2} maxHeight={12} />
    </Dialog>
  );
}

/** `subject` is a text to quote. */
export function ComposerDialog({ subject }: DialogComponentProps): ReactElement | null {
  const { initialText, save } = useDraft('composer');
  const { data: history = [], isLoading } = useActionResult(listDraftHistory, {}, { isLive: false });
  if (initialText === undefined || isLoading) return null;
  return <Composer stored={{ draft: initialText, history, saveDraft: save }} quotation={subject} />;
}
