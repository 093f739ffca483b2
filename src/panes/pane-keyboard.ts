import { EventEmitter } from 'node:events';
import type { InputEvent, KeyEvent } from '../terminal/input/input-event';

const ENTER: KeyEvent = { type: 'key', key: 'enter', ctrl: false, alt: false, shift: false, super: false };

function isEnter(event: InputEvent): boolean {
  return event.type === 'key' && event.key === 'enter' && !event.ctrl && !event.alt && !event.shift;
}

/** Writes input while the input lock holds back the user's keys. */
export type InputWriter = { paste(text: string): void; pressEnter(): void };

/** Serialises a pane's input from the user and from huddle, so that the two never interleave. */
export class PaneKeyboard extends EventEmitter<{ enter: []; prompt: []; typed: []; suspend: [] }> {
  /** A `performance.now()` timestamp. */
  lastKeyAt = Number.NEGATIVE_INFINITY;
  hasTypedSinceEnter = false;
  hasEntered = false;
  #queuedEvents: InputEvent[] | undefined;
  #lockReleased: Promise<unknown> = Promise.resolve();

  constructor(private readonly send: (event: InputEvent) => void) {
    super();
  }

  get isLocked(): boolean {
    return this.#queuedEvents !== undefined;
  }

  /** Sends the user's input, or queues it while the input lock is held. */
  sendUserInput(event: InputEvent): void {
    if (this.#queuedEvents) {
      this.#queuedEvents.push(event);
      return;
    }
    const submitsPrompt = isEnter(event) && this.hasTypedSinceEnter;
    this.#sendEvent(event);
    if (event.type !== 'key' && event.type !== 'paste') return;
    this.lastKeyAt = performance.now();
    if (submitsPrompt) this.emit('prompt');
    if (event.type === 'key' && event.ctrl && event.key === 'z') this.emit('suspend');
    this.emit('typed');
  }

  /** Queues the user's input until `write` settles, then sends it in order. */
  withInputLock<Result>(write: (writer: InputWriter) => Promise<Result>): Promise<Result> {
    const queuedEvents: InputEvent[] = [];
    this.#queuedEvents = queuedEvents;
    const result = write({
      paste: (text) => this.#sendEvent({ type: 'paste', text }),
      pressEnter: () => this.#sendEvent(ENTER),
    }).finally(() => {
      this.#queuedEvents = undefined;
      for (const event of queuedEvents) this.sendUserInput(event);
    });
    this.#lockReleased = result.catch(() => {});
    return result;
  }

  /** Sends one key for huddle, without marking the input box as holding a draft. */
  pressKey(chord: string): void {
    const key = chord.replace(/^shift\+/, '');
    this.send({ ...ENTER, key, shift: key !== chord, text: key.length === 1 ? key : undefined });
  }

  async waitForUnlock(): Promise<void> {
    await this.#lockReleased;
  }

  #sendEvent(event: InputEvent): void {
    this.send(event);
    if (isEnter(event)) {
      this.hasTypedSinceEnter = false;
      this.hasEntered = true;
      this.emit('enter');
    } else if (event.type === 'key' || event.type === 'paste') {
      this.hasTypedSinceEnter = true;
    }
  }
}
