import { getKeyChord, type InputEvent } from '../../terminal/input/input-event';

/** An entry of a dialog's key legend. */
export type KeyHint = {
  /** Chords, such as `y`, `enter` or `ctrl+g`. */
  readonly keys: readonly string[];
  /** Without a label, the key is not listed. */
  readonly label?: string;
  /** How the keys are displayed. Defaults to the name of the first. */
  readonly keyLabel?: string;
};

/** One table of these both handles the keys and lists them. A rejected promise is shown as an error. */
export type KeyBinding = KeyHint & { run(key: string): unknown };

/** Handlers are offered each event in this order, so a text input takes `j` before a list does. */
const PRIORITIES = ['binding', 'text', 'navigation', 'fallback'] as const;

export type InputPriority = (typeof PRIORITIES)[number];

/** Returns whether it consumed `event`. */
export type InputHandler = (event: InputEvent) => boolean;

/** Returns the chord of a key or the name of a wheel direction. A paste or a click is never a key. */
function getEventKey(event: InputEvent): string | undefined {
  if (event.type === 'key') return getKeyChord(event);
  return event.type === 'mouse' && event.button.startsWith('wheel') ? event.button : undefined;
}

/** Runs the first of `bindings` that lists the key of `event`, and returns whether there was one. */
export function runKeyBinding(
  bindings: readonly KeyBinding[],
  event: InputEvent,
  onError: (error: unknown) => void,
): boolean {
  const key = getEventKey(event) ?? '';
  const binding = bindings.find(({ keys }) => keys.includes(key));
  if (binding) Promise.try(() => binding.run(key)).catch(onError);
  return binding !== undefined;
}

/**
 * Delivers decoded events to the components of one Ink tree. Ink's `useInput` parses raw bytes again,
 * has no mouse, and cannot stop an event's propagation.
 */
export class InputDispatcher {
  readonly #handlers = new Set<{ readonly priority: InputPriority; readonly handler: InputHandler }>();

  subscribe(priority: InputPriority, handler: InputHandler): () => void {
    const entry = { priority, handler };
    this.#handlers.add(entry);
    return () => this.#handlers.delete(entry);
  }

  dispatch(event: InputEvent): boolean {
    const entries = [...this.#handlers];
    return PRIORITIES.some((priority) =>
      entries.some((entry) => entry.priority === priority && entry.handler(event)),
    );
  }
}
