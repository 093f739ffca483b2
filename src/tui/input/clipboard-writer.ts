import { throttle } from 'es-toolkit';

/** A write may spawn a process, so a program that copies in a loop gets one write in this interval. */
const PANE_COPY_INTERVAL_MS = 500;

/** Decides which copies reach the user's clipboard. */
export class ClipboardWriter {
  readonly #writeThrottled;

  constructor(
    private readonly write: (text: string) => void,
    private readonly getFocusedPaneId: () => string | undefined,
  ) {
    this.#writeThrottled = throttle(write, PANE_COPY_INTERVAL_MS);
  }

  /** The user's own copy, which a pane's pending one must not overwrite. */
  copySelection(text: string): void {
    this.#writeThrottled.cancel();
    this.write(text);
  }

  /** An OSC 52 write. It is dropped unless `paneId` has the focus; of a burst, the first and the last are written. */
  copyFromPane(paneId: string, text: string): void {
    if (paneId === this.getFocusedPaneId()) this.#writeThrottled(text);
  }
}
