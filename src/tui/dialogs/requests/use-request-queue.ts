import { isDeepStrictEqual } from 'node:util';
import { useLayoutEffect, useRef, useState } from 'react';
import type { PendingItem } from '../../../features/requests/pending-item';
import { useSnapshot, useUi } from '../../hooks/ui-context';

/** A key that is pressed this soon after the shown request changed was meant for the previous one. */
const GRACE_PERIOD_MS = 400;

export type RequestQueue = {
  /** It stays after it is withdrawn, so that a late key cannot answer another request. */
  readonly shownRequest: PendingItem | undefined;
  /** Increases whenever another text is shown. It is 0 for the request that the dialog opened on. */
  readonly generation: number;
  /** The index of `shownRequest` among the open requests, or -1. */
  readonly index: number;
  readonly length: number;
  isInGracePeriod(): boolean;
  showRequest(id: string): void;
  showAdjacent(direction: 1 | -1): void;
  showNextAfterAnswer(answeredId: string): void;
};

/** Tracks which of the open requests is on screen, starting with `initialId`. */
export function useRequestQueue(initialId: string | undefined): RequestQueue {
  const { snapshot } = useUi();
  const pending = useSnapshot((state) => state.pending);
  const [state, setState] = useState(() => ({
    request: pending.find(({ id }) => id === initialId),
    generation: 0,
  }));
  const { request, generation } = state;

  const index = pending.findIndex(({ id }) => id === request?.id);
  const liveRequest = request ? pending[index] : pending[0];
  // With the same text, an open prompt stays open. Otherwise the rest of what is being typed would count as keys.
  if (liveRequest && !isDeepStrictEqual(liveRequest, request))
    setState({ request: liveRequest, generation: generation + Number(liveRequest.text !== request?.text) });

  const graceEndTime = useRef(0);
  const initialState = useRef(state);
  useLayoutEffect(() => {
    if (state !== initialState.current) graceEndTime.current = performance.now() + GRACE_PERIOD_MS;
  }, [state]);

  function showMatching(predicate: (item: PendingItem) => boolean): void {
    const next = snapshot.getState().pending.find(predicate);
    setState((previous) => ({ request: next, generation: previous.generation + 1 }));
  }

  return {
    shownRequest: request,
    generation,
    index,
    length: pending.length,
    isInGracePeriod: () => performance.now() < graceEndTime.current,
    showRequest: (id) => showMatching((item) => item.id === id),
    showAdjacent: (direction) =>
      showMatching((item) => item.id === pending.at((index + direction) % pending.length)?.id),
    showNextAfterAnswer: (answeredId) => showMatching((item) => item.id !== answeredId),
  };
}
