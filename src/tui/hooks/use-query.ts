import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import { useUi } from './ui-context';

/** A refresh waits this multiple of the last load's duration, so a dialog takes at most a fifth of the CPU. */
const COOLDOWN_FACTOR = 4;

export type QueryResult<Data> = {
  /** Undefined until the first load. While a new key loads, it is still the previous key's data. */
  readonly data: Data | undefined;
  /** The present key has not finished loading. */
  readonly isLoading: boolean;
  /** Loads again at once, and resolves when `data` is set. */
  reload(): Promise<void>;
};

/**
 * Loads data when `key` (any JSON value) changes and, if `isLive`, whenever the workspace does.
 * An outdated load's `signal` aborts and its result is dropped. An error is shown as a toast.
 */
export function useQuery<Data>(
  key: unknown,
  load: (signal: AbortSignal) => Data | Promise<Data>,
  { isLive = true } = {},
): QueryResult<Data> {
  const { snapshot, showError } = useUi();
  const serializedKey = JSON.stringify([key]);
  const [state, setState] = useState<{ serializedKey?: string; data?: Data }>({});
  const loadLatest = useEffectEvent(load);
  const reloadRef = useRef(async () => {});

  useEffect(() => {
    let controller = new AbortController();
    let pendingLoad = Promise.resolve();
    let cooldownEndTime = 0;
    let [isRefreshQueued, isDisposed] = [false, false];

    async function runLoad(): Promise<void> {
      if (isDisposed) return;
      controller.abort();
      controller = new AbortController();
      const { signal } = controller;
      const startTime = performance.now();
      try {
        const next = { serializedKey, data: await loadLatest(signal) };
        if (!signal.aborted) setState((previous) => (isDeepStrictEqual(previous, next) ? previous : next));
      } catch (error) {
        if (signal.aborted) return;
        setState((previous) => (previous.serializedKey === serializedKey ? previous : { serializedKey }));
        showError(error);
      }
      cooldownEndTime = performance.now() + COOLDOWN_FACTOR * (performance.now() - startTime);
    }

    function reload(): Promise<void> {
      pendingLoad = runLoad();
      return pendingLoad;
    }

    async function queueRefresh(): Promise<void> {
      if (isRefreshQueued) return;
      isRefreshQueued = true;
      await pendingLoad;
      await delay(Math.max(0, cooldownEndTime - performance.now()));
      isRefreshQueued = false;
      await reload();
    }

    reloadRef.current = reload;
    void reload();
    const unsubscribe = snapshot.subscribe(({ revision }, previous) => {
      if (isLive && revision !== previous.revision) void queueRefresh();
    });
    return () => {
      isDisposed = true;
      controller.abort();
      unsubscribe();
    };
  }, [serializedKey, isLive, snapshot, showError]);

  const reload = useCallback(() => reloadRef.current(), []);
  return { data: state.data, isLoading: state.serializedKey !== serializedKey, reload };
}
