import type { ReactElement } from 'react';
import { loadDraft, saveDraft } from '../../../actions/drafts';
import { parseForwardingInput } from '../../../features/requests/forwarding-input';
import type { PendingItem } from '../../../features/requests/pending-item';
import { Prompt, type PromptProps } from '../../components/prompt';
import type { UiContext } from '../../hooks/ui-context';
import { useDraft } from '../../hooks/use-draft';

const DRAFT_PURPOSES = ['note', 'answer', 'forward'] as const;

export type DraftPurpose = (typeof DRAFT_PURPOSES)[number];
export type DraftOwner = Pick<PendingItem, 'id' | 'paneId' | 'kind'>;

/** Stored as JSON. `request` is the id of the request that `text` was typed for. */
type RequestDraft = { readonly request: string; readonly text: string };

type RequestPromptProps = Omit<PromptProps, 'initialText' | 'onChange'> & {
  readonly owner: DraftOwner;
  readonly purpose: DraftPurpose;
};

/** The key omits the request's id, so a draft for a withdrawn request is offered with the pane's next one. */
function getDraftKey({ paneId, kind }: DraftOwner, purpose: DraftPurpose): string {
  return `${purpose} ${kind} ${paneId}`;
}

function parseDraft(json: string): RequestDraft | undefined {
  return json === '' ? undefined : JSON.parse(json);
}

/** Deletes the drafts that were typed for `owner`, once it is answered. */
export async function deleteRequestDrafts(ui: UiContext, owner: DraftOwner): Promise<void> {
  for (const purpose of DRAFT_PURPOSES) {
    const key = getDraftKey(owner, purpose);
    if (parseDraft(await ui.call(loadDraft, { key }))?.request === owner.id)
      await ui.call(saveDraft, { key, text: '' });
  }
}

/** A prompt whose text survives Escape, a withdrawn request and a restart. */
export function RequestPrompt({ owner, purpose, ...props }: RequestPromptProps): ReactElement | null {
  const draft = useDraft(getDraftKey(owner, purpose));
  if (draft.initialText === undefined) return null;

  function saveText(text: string): void {
    // A partial recipient without a note would only have to be deleted next time.
    const hasContent = (purpose === 'forward' ? parseForwardingInput(text).note : text.trim()) !== '';
    draft.save(hasContent ? JSON.stringify({ request: owner.id, text } satisfies RequestDraft) : '');
  }

  function submitText(text: string): unknown {
    // A draft that was inherited from a withdrawn request now belongs to `owner`.
    saveText(text);
    return props.onSubmit(text);
  }

  return (
    <Prompt
      {...props}
      initialText={parseDraft(draft.initialText)?.text}
      onChange={saveText}
      onSubmit={submitText}
    />
  );
}
