import { useState } from 'react';
import { UserError } from '../../lib/errors';
import { formatSingleLine } from '../../lib/text/escape-characters';
import {
  DOCUMENT_START,
  type DocumentPosition,
  findLandmark,
  findMatch,
  movePosition,
  type SearchDirection,
} from '../document/document-position';
import type { Landmark, TextDocument } from '../document/text-document';
import type { KeyBinding } from './input-dispatcher';

export type DocumentNavigation = {
  readonly position: DocumentPosition;
  readonly searchQuery: string;
  setPosition(position: DocumentPosition): void;
  /** Returns whether there was a `landmark` in that direction. */
  goToLandmark(landmark: Landmark, direction: SearchDirection): boolean;
  /** An empty `query` ends the search. Throws if nothing matches. */
  search(query: string, direction?: SearchDirection): void;
};

/** The position and the search in `document`. The position returns to the start when `resetKey` changes. */
export function useDocumentNavigation(document: TextDocument, resetKey?: unknown): DocumentNavigation {
  const [state, setState] = useState({ resetKey, position: DOCUMENT_START });
  const [searchQuery, setSearchQuery] = useState('');
  if (state.resetKey !== resetKey) setState({ resetKey, position: DOCUMENT_START });
  const position = movePosition(document, state.resetKey === resetKey ? state.position : DOCUMENT_START, 0);
  const setPosition = (next: DocumentPosition): void => setState({ resetKey, position: next });

  return {
    position,
    searchQuery,
    setPosition,
    goToLandmark(landmark, direction) {
      const target = findLandmark(document, position, landmark, direction);
      if (target) setPosition(target);
      return target !== undefined;
    },
    search(query, direction = 1) {
      setSearchQuery(query);
      if (query === '') return;
      const match = findMatch(document, position, query, direction);
      if (!match) throw new UserError(`No match for "${formatSingleLine(query, 60)}".`);
      setPosition(match);
    },
  };
}

/** The keys for the previous and next hunk and file. They are listed only if `isListed`. */
export function createLandmarkKeys(
  goToLandmark: (landmark: Landmark, direction: SearchDirection) => unknown,
  isListed: boolean,
): KeyBinding[] {
  const createBinding = (landmark: Landmark, previousKey: string, nextKey: string): KeyBinding => ({
    keys: [previousKey, nextKey],
    keyLabel: previousKey + nextKey,
    label: isListed ? landmark : undefined,
    run: (key) => goToLandmark(landmark, key === nextKey ? 1 : -1),
  });
  return [createBinding('hunk', '[', ']'), createBinding('file', '{', '}')];
}
