import { type DOMElement, measureElement } from 'ink';
import { createContext, type RefObject, use, useEffectEvent, useLayoutEffect } from 'react';
import { containsPoint } from '../renderer/geometry';
import {
  type InputDispatcher,
  type InputHandler,
  type InputPriority,
  type KeyBinding,
  runKeyBinding,
} from './input-dispatcher';
import { useUi } from './ui-context';

/** A subtree under the value `undefined` receives no input. */
export const InputProvider = createContext<InputDispatcher | undefined>(undefined);

/** Calls the latest `handler` with each key, paste and mouse event that no higher priority consumed. */
export function useInputEvents(handler: InputHandler, priority: InputPriority): void {
  const dispatcher = use(InputProvider);
  const handleEvent = useEffectEvent(handler);
  // A layout effect subscribes within the commit, so the next key of a burst finds the handler.
  useLayoutEffect(
    () => dispatcher?.subscribe(priority, (event) => handleEvent(event)),
    [dispatcher, priority],
  );
}

/** Runs the first of `bindings` that lists the pressed key. */
export function useKeyBindings(bindings: readonly KeyBinding[], priority: InputPriority = 'binding'): void {
  const { showError } = useUi();
  useInputEvents((event) => runKeyBinding(bindings, event, showError), priority);
}

/** Calls `onClick` for a left press inside the box `ref`, with the position relative to that box. */
export function useClick(
  ref: RefObject<DOMElement | null>,
  onClick: (position: { col: number; row: number }) => unknown,
): void {
  const { showError } = useUi();
  useInputEvents((event) => {
    if (event.type !== 'mouse' || event.action !== 'press' || event.button !== 'left' || !ref.current)
      return false;
    const { x, y, width, height } = measureElement(ref.current);
    if (!containsPoint({ col: x, row: y, cols: width, rows: height }, event)) return false;
    Promise.try(() => onClick({ col: event.col - x, row: event.row - y })).catch(showError);
    return true;
  }, 'binding');
}
