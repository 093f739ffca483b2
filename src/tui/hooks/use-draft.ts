import { useCallback } from 'react';
import { loadDraft, saveDraft } from '../../actions/drafts';
import { useUi } from './ui-context';
import { useActionResult } from './use-action-result';

/**
 * The draft stored under `key`. `initialText` is undefined until it has loaded, which is before the next key.
 * Call `save` on every change: the service batches the writes. An empty text deletes the draft.
 */
export function useDraft(key: string): { initialText: string | undefined; save(text: string): void } {
  const ui = useUi();
  const { data = '', isLoading } = useActionResult(loadDraft, { key }, { isLive: false });
  const save = useCallback(
    (text: string) => void ui.call(saveDraft, { key, text }).catch(ui.showError),
    [ui, key],
  );
  return { initialText: isLoading ? undefined : data, save };
}
