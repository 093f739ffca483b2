import { type ReactElement, useState } from 'react';
import { useDraft } from '../hooks/use-draft';
import { Prompt, type PromptProps } from './prompt';

export type PromptRequest = Omit<PromptProps, 'onCancel'> & {
  /** Stores the text under this key until `onSubmit` succeeds, so that it survives Escape and a detach. */
  readonly draftKey?: string;
};

export type PromptControls = {
  /** The element for a `Dialog`'s `prompt`. */
  readonly prompt: ReactElement | undefined;
  openPrompt(request: PromptRequest): void;
  closePrompt(): void;
};

function DraftPrompt({
  draftKey,
  onSubmit,
  ...props
}: PromptProps & { draftKey: string }): ReactElement | null {
  const draft = useDraft(draftKey);
  if (draft.initialText === undefined) return null;

  async function submitText(text: string): Promise<void> {
    // The same prompt can open again before `onSubmit` resolves, and must be empty then.
    draft.save('');
    try {
      await onSubmit(text);
    } catch (error) {
      draft.save(text);
      throw error;
    }
  }

  return (
    <Prompt
      {...props}
      initialText={draft.initialText || props.initialText}
      onChange={draft.save}
      onSubmit={submitText}
    />
  );
}

function renderPrompt({ draftKey, ...props }: PromptRequest, onCancel: () => void): ReactElement {
  if (draftKey === undefined) return <Prompt key={props.label} {...props} onCancel={onCancel} />;
  return <DraftPrompt key={draftKey} draftKey={draftKey} {...props} onCancel={onCancel} />;
}

/** A prompt with a new label starts with a fresh field, so one prompt can open the next. */
export function usePrompt(): PromptControls {
  const [request, setRequest] = useState<PromptRequest>();
  const closePrompt = (): void => setRequest(undefined);
  return {
    prompt: request && renderPrompt(request, closePrompt),
    openPrompt: setRequest,
    closePrompt,
  };
}
