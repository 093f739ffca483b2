import type { Action } from '../../actions/action';
import { formatChord } from '../../lib/text/format-chord';
import { getKeyChord, type KeyEvent } from '../../terminal/input/input-event';
import { getActionBindings } from '../actions/bindings';
import type { UiContext } from '../hooks/ui-context';
import { showToast } from '../store/view';
import { convertToQwertyKey } from './keyboard-layouts';

/** For this time after a resize action, its keys repeat it without the prefix. */
const REPEAT_TIMEOUT_MS = 800;

function isRepeatable({ name }: Action): boolean {
  return name.startsWith('resize.');
}

/** Handles the prefix key, and runs the action that a key is bound to. */
export class KeyBindingHandler {
  #repeatDeadline = 0;

  constructor(private readonly ui: UiContext) {}

  /** Returns whether `event` was consumed. */
  handleKey(event: KeyEvent): boolean {
    const { view, settings } = this.ui;
    const chord = getKeyChord(event);
    const isPrefix = settings.getState().prefix.includes(chord);
    const { isPrefixed } = view.getState();
    const mayRepeat = performance.now() < this.#repeatDeadline;
    this.#repeatDeadline = 0;
    if (isPrefixed || isPrefix) view.setState({ isPrefixed: !isPrefixed });
    if (isPrefix) return !isPrefixed;
    const findBinding = (key: string) =>
      getActionBindings(settings.getState()).find(({ action, keys, directKeys }) =>
        (isPrefixed || (mayRepeat && isRepeatable(action)) ? keys : directKeys).includes(key),
      );
    const binding =
      findBinding(chord) ??
      (isPrefixed ? findBinding(convertToQwertyKey(chord, this.ui.getTerminal().env)) : undefined);
    if (binding) {
      this.ui.call(binding.action, {}).catch(this.ui.showError);
      if (isRepeatable(binding.action) && binding.keys.includes(chord))
        this.#repeatDeadline = performance.now() + REPEAT_TIMEOUT_MS;
    } else if (isPrefixed && chord !== 'escape') {
      showToast(view, `${formatChord(chord)} does nothing after the prefix.`);
    }
    return isPrefixed || binding !== undefined;
  }
}
