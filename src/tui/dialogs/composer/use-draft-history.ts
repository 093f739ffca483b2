import { useState } from 'react';
import { addToDraftHistory } from '../../../actions/drafts';
import { useUi } from '../../hooks/ui-context';

export type StoredComposerTexts = {
  readonly draft: string;
  /** Oldest first. */
  readonly history: readonly string[];
  saveDraft(text: string): void;
};

/** The composer's draft and earlier texts. Browsing the history never discards the draft. */
export function useDraftHistory(stored: StoredComposerTexts) {
  const ui = useUi();
  const [draft, setDraft] = useState(stored.draft);
  const [history, setHistory] = useState(stored.history);
  /** The distance back into the history. At 0 the composer shows the draft. */
  const [offset, setOffset] = useState(0);

  function addToHistory(text: string): void {
    setHistory((texts) => [...texts.filter((other) => other !== text), text]);
    ui.call(addToDraftHistory, { text }).catch(ui.showError);
  }

  return {
    /** Returns the older (-1) or newer (1) text, or undefined if there is none. */
    recallText(direction: 1 | -1): string | undefined {
      const nextOffset = offset - direction;
      if (nextOffset < 0 || nextOffset > history.length) return undefined;
      setOffset(nextOffset);
      return nextOffset === 0 ? draft : history.at(-nextOffset);
    },
    /** Editing a recalled text makes it the draft, and moves the previous draft into the history. */
    updateDraft(text: string): void {
      if (offset > 0 && draft.trim() !== '') addToHistory(draft);
      setOffset(0);
      setDraft(text);
      stored.saveDraft(text);
    },
    /** Sending a recalled text leaves the draft in place. */
    recordSentText(text: string): void {
      if (offset === 0) stored.saveDraft('');
      addToHistory(text);
    },
  };
}
