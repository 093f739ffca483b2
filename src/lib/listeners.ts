import type { EventEmitter } from 'node:events';

/** Calls `listener`. An exception becomes an uncaught one on a later tick, so the caller continues. */
export function callIsolated(listener: () => void): void {
  try {
    listener();
  } catch (error) {
    setImmediate(() => {
      throw error;
    });
  }
}

/** Like `emitter.emit`, except that a listener that throws does not skip the later ones. */
export function emitIsolated(
  emitter: Pick<EventEmitter, 'rawListeners'>,
  eventName: string,
  ...args: unknown[]
): void {
  for (const listener of emitter.rawListeners(eventName)) callIsolated(() => listener.apply(emitter, args));
}
