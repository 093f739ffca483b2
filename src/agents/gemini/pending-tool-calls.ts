import { isDeepStrictEqual } from 'node:util';

/**
 * The calls of one tool whose dialogs have not all opened. A dialog's hook has no call id, and parallel calls open
 * their dialogs in any order.
 */
export class PendingToolCalls<Input> {
  #inputs: Input[] = [];
  #openedDialogCount = 0;

  add(input: Input): void {
    if (this.#openedDialogCount >= this.#inputs.length) this.clear();
    this.#inputs.push(input);
  }

  /** Counts one opened dialog, and returns the distinct inputs that it may belong to. */
  takeCandidates(): Input[] {
    this.#openedDialogCount += 1;
    return this.#inputs.filter(
      (input, index) => this.#inputs.findIndex((other) => isDeepStrictEqual(input, other)) === index,
    );
  }

  clear(): void {
    this.#inputs = [];
    this.#openedDialogCount = 0;
  }
}
